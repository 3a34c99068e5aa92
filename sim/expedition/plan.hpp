// An expedition as its scenario lays it down, checked and in ticks.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include "sim/expedition/instrument.hpp"
#include "sim/expedition/raster_stop.hpp"
#include "sim/expedition/rocks.hpp"
#include "sim/expedition/survey_route.hpp"
#include "sim/expedition/terrain.hpp"
#include "sim/expedition/work_rules.hpp"
#include "sim/kernel/windows.hpp"
#include "sim/numerics/grid_search.hpp"

namespace sortie {

/// In one mission, of all rovers together. Samples and requests stay in memory until it ends.
constexpr std::int64_t most_products = 10'000'000;

/// Who decides.
enum class OperatingMode {
  onboard,  ///< Each rover, from its own samples.
  shared,   ///< Each rover, also from the samples of others that Earth has sent back up.
  ground,   ///< The team on Earth, from all that has reached it.
};

struct RelayPlan {
  double bandwidth = 1;  ///< Bytes per second, shared equally by the rovers that are sending.
  Ticks light_time{0};
  Windows passes;
  /// Of what is sent in time to reach Earth: how long the passes last in all, and when they end.
  Ticks useful_time{0};
  Ticks last_useful{0};
};

/// How fast some ground is driven.
struct Going {
  double speed = 0;  ///< In metres a second; 0 where it is closed.
  StepTimes steps{never, never, never};

  bool is_closed() const { return speed == 0; }
};

struct DrivingPlan {
  /// By class. The last is for holes, and is what a rover expects of ground that it does not know.
  std::vector<Going> classes;
  /// The steepest slope of each band, in degrees and ascending, and the going there.
  std::vector<std::pair<double, Going>> slopes;
  Ticks longest_step{0};
  std::optional<int> moves;  ///< 4 or 8, if drives must go from cell to cell even on even ground.

  const Going& on_class(std::uint32_t label) const {
    return classes[std::min<std::size_t>(label, classes.size() - 1)];
  }
};

struct Finish {
  Rectangle area;  ///< In the scenario's coordinates.
  MapRegion cells;
  bool is_required = true;
};

struct ExpeditionPlan {
  std::shared_ptr<const TerrainEnvironment> map;
  Ticks deadline{0};
  std::vector<Ticks> checkpoints;  ///< Ascending.
  double hoeffding_delta = 0.05;

  /// The waypoints of each rover; none for one that roams at random.
  std::vector<std::vector<MapCell>> routes;
  std::optional<SurveyPattern> survey;  ///< If that is what they follow.
  bool repeats_routes = false;
  DrivingPlan driving;
  std::vector<Position> starts;  ///< Without them, each rover starts where its route does.
  std::optional<Finish> finish;
  WorkRules work;
  RockPlan rocks;
  Rewards rewards;

  OperatingMode mode = OperatingMode::onboard;
  Ticks decision_time{0};  ///< On a rover's processor.
  RandomDuration planning_delay;
  Ticks plan_length{0};
  std::int64_t request_bytes = 0;

  std::vector<MapLayer> layers;  ///< The map's, in the roles that they have in this study.
  std::vector<Instrument> instruments;
  /// Whether the scenario lists them. Otherwise there is one, which samples the outcome.
  bool names_instruments = false;
  std::int64_t sample_budget = unlimited_samples;  ///< Of each rover.
  std::optional<std::int64_t> storage_bytes;
  bool drops_when_full = false;

  std::optional<RelayPlan> relay;  ///< Without one, data reach Earth at once.
  std::optional<RasterStops> stops;

  std::size_t rovers() const { return routes.size(); }
  Ticks light_time() const { return relay ? relay->light_time : Ticks(0); }
  /// When an answer would be heard, to a request that left the rover at `sent`.
  Ticks answer_time(Ticks sent, Ticks thinking) const {
    return relay->passes.from(sent + 2 * light_time() + thinking).start;
  }
  /// Whether every action starts at once, and takes just its time.
  bool is_punctual() const { return !work.has_limits() && !has_chance(); }
  /// Whether any time is drawn at random.
  bool has_chance() const {
    return work.faults || work.slip > 0 ||
           (mode == OperatingMode::ground && !planning_delay.is_certain()) ||
           std::ranges::max_element(instruments, {}, &Instrument::cost_sd)->cost_sd > Ticks(0);
  }
  /// Whether it reads at the rover's own position, and not at the nearest site.
  bool reads_exactly(const Instrument& instrument) const {
    return std::ranges::any_of(instrument.layers,
                               [&](auto layer) { return layers[layer].is_function; });
  }
  bool must_finish() const { return finish && finish->is_required; }
  /// The instrument that route followers sample with: the first, preferring one that is not
  /// for rocks, then one that does not read by itself, and then one that reads the outcome.
  std::size_t sampler() const {
    return std::ranges::min_element(instruments, {},
                                    [](const Instrument& each) {
                                      return std::tuple(each.is_for_rocks(), each.every > 0,
                                                        !each.reads_outcome);
                                    }) -
           instruments.begin();
  }
};

}  // namespace sortie
