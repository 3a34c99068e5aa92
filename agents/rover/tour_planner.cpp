// Choose the sites and their order together, so that the gaps between readings are smallest for the
// time that the drives really take. Gaps matter more where the field is rough. Known layers may
// show where that is; and if there are many readings and driving is cheap, the first half of them
// will. With few readings that all come on the way, it bends the path itself.
#include "agents/models/rover/annealing.hpp"
#include "agents/models/rover/reading_chain.hpp"
#include "agents/models/rover/roughness.hpp"
#include "agents/models/rover/serpentine.hpp"
#include "agents/models/rover/territory.hpp"

namespace sortie {
namespace {

/// With fewer, the first readings say too little of the roughness to make up for a second pass.
constexpr double fewest_stops_to_adapt = 200;
constexpr std::size_t most_stops_judged_exactly = 40;
// From the least change to a tour, to the most.
constexpr Annealing trim{0.002, 100};
constexpr Annealing polish{0.004, 200};
constexpr Annealing bend{0.005, 1000};
constexpr Annealing reshape{0.03, 1000};
constexpr Annealing forget{0.06, 1000};

struct TourOptions : InstrumentChoice {
  bool uses_known_layers = true;
  bool adapts = true;
  double effort = 1;

  void declare(Declarations& options) {
    InstrumentChoice::declare(options);
    options.add("uses_known_layers", uses_known_layers,
                "Measure more closely where the known layers have more detail.");
    options.add("adapts", adapts,
                "With many stops and cheap driving, measure more closely where the first readings "
                "were rough.");
    options.add("effort", effort, "Multiplies the number of changes to a tour that it tries.")
        .between(0.01, 100);
  }
};

class TourPlanner final : public SiteBySite {
 public:
  using Options = TourOptions;

  TourPlanner(const Options& options, const Briefing& briefing)
      : SiteBySite(options, briefing), options_(options) {}

  void learn(const Reading& reading) override {
    if (reading.rock) return;
    readings_.push_back(reading);
    if (reading.rover != briefing_.rover || briefing_.instruments[reading.instrument].every > 0)
      read_.push_back(reading.site);
  }

 private:
  struct Plan {
    Tour tour;
    double correction = 1;
  };

  std::optional<Position> next_stop(const RoverView& view) override {
    if (is_late(view)) catch_up(view);
    while (next_ == plan_.tour.size() && joints_.empty()) {
      if (passes_.empty() && !enter_next_part(view)) return std::nullopt;
      plan_pass(view);
    }
    if (!joints_.empty()) {
      const Position joint = sites().from_metres(joints_.back());
      joints_.pop_back();
      return joint;
    }
    const std::uint32_t site = territory_->grid().sites[plan_.tour[next_++]];
    if (!instruments_.only_reads_on_the_way()) read_.push_back(site);
    return sites().position(site);
  }

  /// The first round ends with the relay's last pass. Any time after that goes into a second,
  /// and among scattered sites into as many as find new ones.
  bool enter_next_part(const RoverView& view) {
    while (!territory_ || !territory_->advance(view)) {
      const bool has_gained = std::exchange(read_before_round_, read_.size()) < read_.size();
      const bool goes_on = rounds_ < 2 || (sites().is_scattered() && has_gained);
      if (!goes_on || (rounds_++ > 0 && !has_time_to_spare(view))) return false;
      territory_.emplace(briefing_, instruments_, &options_, view,
                         Territory::Aims{.minds_relay = rounds_ == 1}, read_);
    }
    const Trip trip = territory_->trip(view);
    const double stops = territory_->even_stops();
    const bool adapts = options_.adapts && stops >= fewest_stops_to_adapt &&
                        stops * trip.stop() > 0.75 * trip.seconds;
    passes_ = adapts ? std::vector{1.0, 0.5, 0.5} : std::vector{1.0};
    replans_ = 0;
    return true;
  }

  bool has_time_to_spare(const RoverView& view) const {
    const double step =
        trip_.grid == nullptr ? 0 : territory_->grid().spacing * territory_->grid().pace;
    const Ticks way_home =
        briefing_.must_finish ? router().time_to_finish(view.position) : Ticks(0);
    return to_seconds(view.time_left - way_home) > 2 * trip_.stop_seconds + step;
  }

  void plan_pass(const RoverView& view) {
    const PlanningGrid& grid = territory_->grid();
    trip_ = territory_->trip(view);
    trip_.drive_factor *= slowdown_;
    trip_.stop_seconds *= slowdown_;
    if (const double share = passes_.back(); share < 1) {
      trip_.seconds *= share;
      trip_.most_stops *= share;
      trip_.onward = Rectangle();
    }
    passes_.pop_back();

    const auto is_here = [&](std::uint32_t site) {
      return grid.node_at(sites().in_metres(site)).has_value();
    };
    const bool is_fresh = std::ranges::none_of(read_, is_here) && slowdown_ == 1;
    weights_ = options_.adapts && trip_.from != grid.entry()
                   ? roughness_of_readings(grid, sites(), readings_)
                   : std::vector<float>();
    if (options_.uses_known_layers) multiply(roughness_of_known_layers(grid, briefing_.map));
    if (is_fresh && trip_.reading_spacing > 0 && !view.forecast.has_waits()) plan_chain(view);
    if (!joints_.empty()) {
      plan_ = {};
    } else if (is_fresh) {
      plan_ = *territory_->recall<Plan>([&] { return plan_first(view); });
      trip_.correction = plan_.correction;
      if (!weights_.empty()) plan_ = improve(plan_.tour, view, gaps_so_far(), bend);
    } else {
      plan_ = plan_anew(view, gaps_so_far());
    }
    start_plan(view);
  }

  void plan_chain(const RoverView& view) {
    const auto plan = [&] {
      return plan_reading_chain(trip_, briefing_, instruments_.readings_left(view), weights_,
                                options_.effort);
    };
    joints_ = weights_.empty() ? *territory_->recall<std::vector<Position>>(plan) : plan();
    std::ranges::reverse(joints_);
  }

  /// Starts from the best serpentine, and either polishes that or forgets it.
  Plan plan_anew(const RoverView& view, const GapCost& gaps) {
    Plan best{fitted_serpentine(trip_, gaps, briefing_, view.position), trip_.correction};
    const Tour serpentine = best.tour;
    const auto cost = [&](const Plan& plan) { return gaps.total_with(trip_.readings(plan.tour)); };
    for (const Annealing annealing : {polish, forget}) {
      Plan other = improve(serpentine, view, gaps, annealing);
      if (cost(other) < cost(best)) best = std::move(other);
    }
    return best;
  }

  /// On even ground, layouts of a few stops differ by only a percent or two. So it tries more of
  /// them, and judges them by the variance itself.
  Plan plan_first(const RoverView& view) {
    const PlanningGrid& grid = territory_->grid();
    Plan best = plan_anew(view, GapCost(grid, {}));
    const auto cost = [&](const Plan& plan) {
      return variance_left(grid, trip_.readings(plan.tour));
    };
    if (!grid.is_straight || trip_.readings(best.tour).size() > most_stops_judged_exactly)
      return best;
    double least = cost(best);
    for (const double growth : {2.0, 1.4, 1.0}) {
      for (const Annealing annealing : {polish, forget}) {
        Plan other = improve(best.tour, view, GapCost(grid, {}, growth), annealing);
        if (const double variance = cost(other); variance < least) {
          least = variance;
          best = std::move(other);
        }
      }
    }
    return best;
  }

  Plan improve(Tour tour, const RoverView& view, const GapCost& gaps, Annealing annealing) {
    const auto apply = [&](Annealing how) {
      how.moves_per_stop *= options_.effort;
      tour = anneal(std::move(tour), trip_, gaps, how);
    };
    apply(annealing);
    if (trip_.correct(tour, briefing_, view.position)) apply(trim);
    trip_.cut_to_fit(tour, briefing_, view.position);
    return {std::move(tour), trip_.correction};
  }

  GapCost gaps_so_far() const {
    GapCost gaps(territory_->grid(), weights_);
    for (const std::uint32_t site : read_) {
      if (const auto node = territory_->grid().node_at(sites().in_metres(site))) gaps.fix(*node);
    }
    return gaps;
  }

  /// Two kinds of evidence count alike.
  void multiply(std::vector<float> more) {
    for (std::size_t node = 0; node < std::min(more.size(), weights_.size()); ++node)
      more[node] = std::sqrt(more[node] * weights_[node]);
    if (!more.empty()) weights_ = std::move(more);
  }

  void start_plan(const RoverView& view) {
    next_ = 0;
    started_ = view.time;
  }

  /// Waits, scans and ground that is slower than it knew can all put it behind its plan.
  bool is_late(const RoverView& view) const {
    constexpr int most_replans = 8;
    if (next_ < 4 || next_ % 4 != 0 || next_ + 4 > plan_.tour.size() || replans_ == most_replans)
      return false;
    if (!view.forecast.has_waits())
      return to_seconds(view.time - started_) - planned_so_far() > 0.04 * trip_.seconds;
    const Trip rest = rest_of_trip(view);
    return rest.duration(std::span(plan_.tour).subspan(next_)) - rest.seconds >
           0.04 * trip_.seconds;
  }

  Trip rest_of_trip(const RoverView& view) const {
    Trip rest = trip_;
    rest.seconds -= to_seconds(view.time - started_);
    rest.most_stops -= next_;
    rest.from = plan_.tour[next_ - 1];
    rest.pace = territory_->pace(view, view.time + to_ticks(std::max(rest.seconds, 0.0)));
    return rest;
  }

  double planned_so_far() const {
    return trip_.duration(std::span(plan_.tour).first(next_)) - trip_.leave(plan_.tour[next_ - 1]);
  }

  void catch_up(const RoverView& view) {
    ++replans_;
    // Waits come in lumps, so the time taken so far says little of them. The forecast does.
    const double slower = view.forecast.has_waits()
                              ? 1
                              : std::min(to_seconds(view.time - started_) / planned_so_far(), 4.0);
    trip_ = rest_of_trip(view);
    slowdown_ *= slower;
    trip_.drive_factor *= slower;
    trip_.stop_seconds *= slower;
    plan_ = improve({plan_.tour.begin() + next_, plan_.tour.end()}, view, gaps_so_far(), reshape);
    start_plan(view);
  }

  const Options& options_;
  std::vector<Reading> readings_;
  std::vector<std::uint32_t> read_;  ///< Sites. Its own stops count once they are chosen.
  std::optional<Territory> territory_;
  int rounds_ = 0;
  std::size_t read_before_round_ = 0;
  double slowdown_ = 1;  ///< How much longer things have taken than it expected.

  // Of the present part.
  std::vector<double> passes_;  ///< Last first: the share of the time left that each takes.
  std::vector<float> weights_;
  int replans_ = 0;
  Trip trip_{};
  Plan plan_;
  std::vector<Position> joints_;  ///< Last first, in metres, if it follows a chain of readings.
  std::size_t next_ = 0;
  Ticks started_{0};
};

const RegisterPolicy<TourPlanner> registered({"tour-planner",
                                              "Chooses sites and their order together, by real "
                                              "driving times and where the field is rough."});

}  // namespace
}  // namespace sortie
