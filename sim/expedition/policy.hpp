// A rover policy chooses where to drive and what to measure. This is the one header that such a
// policy's file needs.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "sim/expedition/forecast.hpp"
#include "sim/expedition/instrument.hpp"
#include "sim/expedition/memo.hpp"
#include "sim/expedition/rocks.hpp"
#include "sim/expedition/router.hpp"
#include "sim/expedition/terrain.hpp"
#include "sim/numerics/number_map.hpp"
#include "sim/policy.hpp"
#include "sim/random.hpp"

namespace sortie {

/// To a position in the map's coordinates.
struct Drive {
  double x;
  double y;
};

/// At the nearest site, with the instrument at that place in the briefing's list. One for rocks
/// works on that `rock`, or else on the nearest that this rover has not collected.
struct Measure {
  std::size_t instrument = 0;
  std::optional<std::uint32_t> rock = {};
};

/// On Earth, a wait of 0 ends the plan, so that the next can use its readings.
struct Wait {
  double seconds;
};

/// The rover leaves for the finish, if there is one, and its mission ends.
struct Stop {};

using Action = std::variant<Drive, Measure, Wait, Stop>;

class KnownMap;

/// One value. An instrument that reads several layers gives a reading of each.
struct Reading {
  /// The `layer` of a yes/no outcome, whose value is 1 or 0.
  static constexpr std::size_t outcome = ~std::size_t{0};
  /// That of a look at a rock, whose value is the place of the kind reported.
  static constexpr std::size_t rock_kind = outcome - 1;
  /// That of a try to collect one: 1 if it was still there, and 0 if another rover had taken it.
  static constexpr std::size_t collected = outcome - 2;

  std::size_t rover;  ///< That took it, from 0.
  Ticks time;
  std::uint32_t site;
  std::size_t instrument;
  std::size_t layer;
  double value;
  std::optional<std::uint32_t> class_id;  ///< The site's place in the map's classes.
  std::optional<std::uint32_t> rock = {};
  double chance_right = 1;  ///< Of a look at a rock, from where it was taken.
  /// Where the rover stood, if the map's layers are read there and not at the site.
  std::optional<Position> exact_position = {};

  bool is_of_layer() const { return layer < collected; }
  /// Of what was read: the rock, the exact position, or the site.
  Position position(const KnownMap& map) const;
  std::string layer_name(std::span<const MapLayer> layers) const {
    if (is_of_layer()) return layers[layer].name;
    return layer == outcome ? "outcome" : layer == rock_kind ? "rocks" : "collected";
  }
};

/// What every rover knows of the map before it starts.
class KnownMap {
 public:
  virtual ~KnownMap() = default;

  virtual const Sites& sites() const = 0;
  virtual std::span<const MapLayer> layers() const = 0;
  virtual std::span<const std::string> classes() const = 0;

  // By site. Each is empty if it is not known.
  virtual std::span<const double> values(std::size_t layer) const = 0;
  virtual std::span<const double> elevation() const = 0;
  /// A site with no class has `Terrain::unmapped`.
  virtual std::span<const std::uint16_t> class_ids() const = 0;

  virtual std::span<const Rock> rocks() const = 0;

  /// Whether the site has a value for that instrument to read.
  virtual bool can_measure(std::size_t instrument, std::uint32_t site) const = 0;
  /// Unless the classes are known, it knows which are closed but not their speeds.
  virtual const Router& router() const = 0;

  /// Where a position that the scenario gives lies in this trial, whose window may be any.
  virtual Position locate(Position written) const = 0;
  /// Whether closed ground and gaps lie alike in every trial.
  virtual bool is_fixed() const = 0;
};

inline Position Reading::position(const KnownMap& map) const {
  if (rock) return map.rocks()[*rock].position;
  return exact_position ? *exact_position : map.sites().position(site);
}

/// All that it refers to lasts as long as the mission.
struct RoverBriefing {
  const KnownMap& map;
  std::span<const Instrument> instruments;
  std::size_t rover;                 ///< From 0.
  std::span<const Position> starts;  ///< Of all the rovers.
  Ticks time_budget;
  Ticks decision_time;  ///< What each drive is expected to cost on arrival.
  bool must_finish;     ///< Otherwise a finish, if there is one, ends the mission when entered.
  /// Data made after this time, or beyond this share of the relay, are unlikely to reach Earth.
  Ticks last_downlink;
  double downlink_bytes;
  const Rewards& rewards;
  /// How long it usually takes to learn of a reading: 0, unless the policy is on Earth.
  Ticks reading_delay;
  Memo& memo;
  RandomStream random;
};

struct RoverView {
  /// Where another rover was at the last reading of its that this one has heard of.
  struct Sighting {
    std::size_t rover;
    Ticks time;
    Position position;
  };

  struct Pending {
    std::size_t instrument;
    std::uint32_t site;
    std::optional<std::uint32_t> rock;
  };

  Position position;
  std::uint32_t site;  ///< The nearest.
  std::optional<std::uint32_t> class_id;
  Ticks time;
  Ticks time_left;
  double free_storage;                      ///< In bytes, and infinite without a limit.
  std::span<const std::int64_t> uses_left;  ///< By instrument; or `unlimited_samples`.
  std::int64_t samples_left;                ///< Of all instruments together.
  std::span<const Sighting> others;
  Forecast forecast;  ///< From now on. It also has the `charge`.
  /// On Earth, where all the above is a prediction: what has been measured or planned, and not yet
  /// learnt.
  std::span<const Pending> pending = {};
  const NumberSet* rocks_tried = nullptr;  ///< Those that this rover has tried to collect.
};

class RoverPolicy {
 public:
  static constexpr const char* family = "rover";
  using Interface = RoverPolicy;
  using Briefing = RoverBriefing;
  template <class P>
  using Maker = MakerOf<P>;

  virtual ~RoverPolicy() = default;

  /// An action that would pass the deadline ends the rover's mission. One that cannot be done at
  /// all is an error.
  virtual Action act(const RoverView& view) = 0;

  /// A reading may come late, from another rover, or from an instrument that reads by itself.
  virtual void learn(const Reading& /*reading*/) {}
};

}  // namespace sortie
