// A line of sites, each of some class, where a sample either succeeds or fails.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sim/environment.hpp"
#include "sim/random.hpp"
#include "sim/time.hpp"

namespace sortie {

struct Site {
  std::uint32_t label;    ///< The class as the rover would see it: an index into `classes`.
  std::uint32_t success;  ///< 1 or 0.
};

/// A span of time over which the world does not change.
struct Regime {
  Ticks start{0};
  std::vector<double> success;  ///< The true rate of each class.
};

/// Deals the sites of one mission after another. One thread owns it.
class Transect {
 public:
  /// The most sites that one call may be asked for.
  static constexpr std::size_t longest_stretch = 256;

  struct Stretch {
    Trial trial;
    std::size_t regime;
    std::size_t first;   ///< 0 at a mission's start; later, the first site that it has not met.
    std::size_t wanted;  ///< A hint, from 1 to `longest_stretch`.
  };

  virtual ~Transect() = default;

  /// Some sites from `first` on, valid until the next call; none if the transect ends there. They
  /// must not depend on how the mission's sites are split into stretches.
  virtual std::span<const Site> deal(const Stretch& stretch) = 0;
  /// A hint that the same trials will be asked for again, as at each point of a sweep.
  virtual void expect_repeats() {}

  /// The true success rates, where each trial has its own; else empty. They last for the trial.
  virtual std::span<const double> rates(Trial /*trial*/) { return {}; }
};

class TransectEnvironment : public Environment {
 public:
  static constexpr const char* family = "transect";

  /// The environment must outlive the result.
  virtual std::unique_ptr<Transect> open() const = 0;

  std::vector<std::string> classes;
  std::vector<Regime> regimes;  ///< In order of time; the first starts at 0.
  /// It replays one finite log, so it needs no budget, and a verdict holds for that log only.
  bool is_recorded = false;
  /// Every trial meets the same sites in the same order.
  bool is_one_mission = false;
  /// The mean number of sites between two of the rarest label, in the last regime. Where it is
  /// finite, a mission with no deadline gives up on a policy that has stopped sampling.
  double longest_gap = std::numeric_limits<double>::infinity();
  /// Whether a site's label may differ from its true class.
  bool mislabels = false;
};

}  // namespace sortie
