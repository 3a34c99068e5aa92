// The measurements of a real expedition, taken or pending, as its users tell of them.
#pragma once

#include <map>

#include "scenarios/worlds/given_reading.hpp"
#include "sim/expedition/ground.hpp"

namespace sortie {

/// One use of an instrument.
struct RealMeasurement {
  std::size_t rover = 0;
  std::size_t instrument = 0;
  std::uint32_t site = 0;  ///< The rock's, if there is one.
  std::optional<std::uint32_t> rock = {};
  std::optional<Position> position = {};  ///< Of the rover. A look at a rock may lack it.
  /// By a Reading's `layer`. It has none while it is pending.
  std::map<std::size_t, double> values = {};

  /// What tells it from others, but for repeats.
  auto key() const { return std::tuple(rover, instrument, rock.value_or(site)); }
};

/// What a row tells: one measurement for each instrument that it has values of. Without values, it
/// is a pending one. Throws an InputError.
std::vector<RealMeasurement> read_measurements(const GivenReading& given,
                                               const ExpeditionPlan& plan, const KnownMap& map);

/// The names under which they may be given.
std::vector<std::string> measurement_fields(const ExpeditionPlan& plan);

}  // namespace sortie
