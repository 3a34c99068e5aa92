// Plan looks and a tour of the rocks together. Tubes and uses have prices, at which the tour is
// expected to use just what is left. After measuring, it mends the prices and the tour's order
// before it drives on. It always takes the action that leaves the most.
#include <algorithm>
#include <numeric>
#include <ranges>

#include "agents/models/rocks/look_ahead.hpp"
#include "agents/models/rocks/prices.hpp"
#include "agents/models/rocks/rock_hunter.hpp"
#include "agents/models/rocks/tour_order.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_decisions_kept = 100'000;
/// The rocks at the front of a tour, whose order is mended before every drive.
constexpr std::size_t nearest_few = 12;

class CachePlanner final : public RockHunter {
 public:
  CachePlanner(const Options& options, const Briefing& briefing) : RockHunter(briefing) {
    std::vector<double> inputs(std::from_range, open_);
    for (const Rock& rock : briefing.map.rocks()) {
      inputs.insert(inputs.end(), {rock.position.x, rock.position.y});
      inputs.append_range(rock.prior);
    }
    decided_ =
        briefing.memo.recall<Decided>(&options, briefing.rover, inputs, [] { return Decided(); });
  }

 private:
  struct Plan {
    std::shared_ptr<Shortlist> list;
    RockTour tour;
    Prices prices;
    std::size_t mends = 0;
    bool has_measured = false;
    std::optional<Action> action = {};
  };
  /// By a hash of all that went before. Missions that have gone alike so far choose alike.
  using Decided = std::unordered_map<std::uint64_t, Plan>;

  std::optional<Action> choose(const RoverView& view) override {
    for (const double part : view.forecast.state()) history_ = mixed(history_, part);
    history_ = mixed(mixed(mixed(history_, view.position.x), view.position.y), view.samples_left);
    if (const auto found = decided_->find(history_); found != decided_->end())
      return plan_.emplace(found->second).action;
    const std::optional<Action> action = decide(view);
    if (!plan_) return action;
    plan_->action = action;
    if (plan_->list->is_small && decided_->size() < most_decisions_kept)
      decided_->emplace(history_, *plan_);
    return action;
  }

  std::optional<Action> decide(const RoverView& view) {
    const std::vector<std::uint32_t> wanted = candidates(view);
    if (wanted.empty()) return std::nullopt;
    const Forecast::Pace pace = pace_among(view, wanted);
    const bool is_new = needs_new_list(wanted);
    Plan& plan = is_new ? make_list(wanted, pace) : *plan_;
    std::erase_if(plan.tour, [&](std::size_t rock) {
      return !std::ranges::contains(wanted, plan.list->rocks[rock]);
    });

    Means means = means_of(view, plan, pace, wanted.size());
    Outlook outlook{plan.list.get(), &plan.list->from(view.position), {}, plan.prices.terms(means)};
    for (const std::uint32_t rock : plan.list->rocks) outlook.chances.append_range(chances(rock));
    outlook.find_neighbours(plan.tour);
    weigh_finish(view, plan, means, outlook);
    if (is_new) order_anew(means, plan, outlook);
    // If it changed its plan on arriving, it might never do what it drove here for.
    if (!plan.list->is_small) {
      const std::optional<Action> action = best_action(view, plan, outlook, pace);
      const bool measures = action && std::holds_alternative<Measure>(*action);
      const bool had_measured = std::exchange(plan.has_measured, measures);
      if (measures || (action && !had_measured)) return action;
    }
    plan.prices.adjust(means, plan.tour, 4, outlook);
    const bool is_stale = plan.list->is_small || ++plan.mends % 6 == 0;
    improve_order(outlook, plan.tour, is_stale ? most_shortlisted : nearest_few);

    // What is left over when it leaves is worth nothing, whatever its price was.
    std::optional<Action> action = best_action(view, plan, outlook, pace);
    while (!action && plan.prices.relax()) {
      outlook.terms = plan.prices.terms(means);
      action = best_action(view, plan, outlook, pace);
    }
    plan.has_measured = action && std::holds_alternative<Measure>(*action);
    return action;
  }

  /// The rocks that it has time for and that might be worth a tube, the most attractive first. It
  /// does not check the time for those that are too far down to be listed.
  std::vector<std::uint32_t> candidates(const RoverView& view) const {
    const double best = std::ranges::max(worth_);
    const double work = to_seconds(briefing_.instruments[collector(view).value_or(0)].cost) + 1e-6;
    std::vector<std::pair<double, std::uint32_t>> ranked;
    for (const std::uint32_t rock : open_) {
      double promise = 0;
      for (const auto [chance, value] : std::views::zip(chances(rock), worth_))
        promise += chance * std::max(value, 0.0);
      if (promise <= 0.002 * best || promise == 0) continue;
      ranked.emplace_back((to_seconds(ways_->time(view.position, rock)) + work) / promise, rock);
    }
    std::ranges::sort(ranked);
    std::vector<std::uint32_t> wanted;
    for (const std::uint32_t rock : std::views::values(ranked)) {
      const bool matters = wanted.size() < most_shortlisted || is_in_tour(rock);
      if (!matters || has_time_for(view, rock)) wanted.push_back(rock);
    }
    return wanted;
  }

  Forecast::Pace pace_among(const RoverView& view, std::span<const std::uint32_t> wanted) const {
    if (!view.forecast.has_waits()) return {};
    std::vector used{&briefing_.instruments[collector(view).value_or(0)]};
    for (const std::size_t looker : lookers(view)) used.push_back(&briefing_.instruments[looker]);
    const Ticks leg = ways_->time(view.position, wanted[std::min(wanted.size() - 1, 3UZ)]);
    return view.forecast.pace(leg, used, briefing_.time_budget);
  }

  bool is_in_tour(std::uint32_t rock) const {
    return plan_ && std::ranges::contains(plan_->tour, rock, [&](std::size_t listed) {
             return plan_->list->rocks[listed];
           });
  }

  bool needs_new_list(std::span<const std::uint32_t> wanted) const {
    const std::span first = wanted.first(std::min(wanted.size(), nearest_few));
    const std::size_t lacking =
        std::ranges::count_if(first, [&](auto rock) { return !is_in_tour(rock); });
    return 4 * lacking > first.size();
  }

  Plan& make_list(std::span<const std::uint32_t> wanted, Forecast::Pace pace) {
    const auto list = std::make_shared<Shortlist>(
        briefing_, ways_, std::vector(std::from_range, std::views::take(wanted, most_shortlisted)),
        pace.driving);
    RockTour tour(list->rocks.size());
    std::ranges::iota(tour, 0);
    return plan_.emplace(list, tour,
                         plan_ ? Prices(plan_->prices) : Prices(briefing_, list->lookers.size()));
  }

  Means means_of(const RoverView& view, const Plan& plan, Forecast::Pace pace,
                 std::size_t wanted) const {
    const auto seconds_of = [&](std::size_t i) {
      return pace.seconds_of(briefing_.instruments[i]);
    };
    double tubes = 0;
    for (const auto [each, uses] : std::views::zip(briefing_.instruments, view.uses_left))
      tubes += each.collects ? uses : 0;
    std::vector<Means::Look> looks;
    for (const std::size_t i : lookers(view)) {
      const std::size_t looker =
          std::ranges::find(plan.list->lookers, i) - plan.list->lookers.begin();
      looks.push_back({looker, seconds_of(i), static_cast<double>(view.uses_left[i])});
    }
    Means means{.seconds = to_seconds(view.time_left - view.forecast.time_in_hand()),
                .keeps_finish = false,
                .tubes = std::min<double>(tubes, view.samples_left),
                .samples = static_cast<double>(view.samples_left),
                .drive_pace = pace.driving,
                .collect_seconds = seconds_of(collector(view).value_or(0)),
                .looks = looks,
                .reading_delay = to_seconds(briefing_.reading_delay),
                .worth = worth_};
    if (plan.tour.size() == wanted) return means;
    // The other rocks are taken to be like these, which get their share, or the time for most of
    // them.
    const double leg = to_seconds(ways_->time(view.position, plan.list->rocks[plan.tour.back()])) /
                       std::sqrt(plan.tour.size());
    const double work = 0.6 * plan.tour.size() * (leg * pace.driving + means.collect_seconds);
    means.share =
        std::clamp(work / means.seconds, static_cast<double>(plan.tour.size()) / wanted, 1.0);
    return means;
  }

  /// It keeps the time for a finish that is required, or that is worth more than that time.
  void weigh_finish(const RoverView& view, const Plan& plan, Means& means, Outlook& outlook) const {
    Means finishing = means;
    finishing.keeps_finish = true;
    finishing.seconds -=
        to_seconds(briefing_.map.router().time_to_finish(view.position)) * means.drive_pace;
    const auto value = [&](const Means& each) {
      outlook.terms = plan.prices.terms(each);
      return TourValue(outlook, plan.tour).with_front();
    };
    if (briefing_.must_finish || (briefing_.rewards.finish_value > 0 && finishing.seconds > 0 &&
                                  value(finishing) > value(means)))
      means = finishing;
    outlook.terms = plan.prices.terms(means);
  }

  /// The best of several short tours, each from a shuffle that is the same in every mission.
  static void order_anew(const Means& means, Plan& plan, Outlook& outlook) {
    shorten(outlook, plan.tour);
    plan.prices.adjust(means, plan.tour, 30, outlook);
    RandomStream random({}, Purpose("cache-planner"));
    const bool is_short = plan.tour.size() <= 2 * nearest_few;
    float best = TourValue(outlook, plan.tour).with_front();
    RockTour other = plan.tour;
    for (int round = 0; round < 12; ++round) {
      for (std::size_t i = 1; i < other.size(); ++i)
        std::swap(other[i], other[random.index_below(i + 1)]);
      if (!plan.list->is_small) shorten(outlook, other);
      const float value =
          is_short ? improve_order(outlook, other) : TourValue(outlook, other).with_front();
      if (value > best) plan.tour = other;
      best = std::max(best, value);
    }
    improve_order(outlook, plan.tour);
    plan.prices.adjust(means, plan.tour, 12, outlook);
  }

  /// On Earth, once a look is pending, it adds those that lose nothing and then waits for them all.
  std::optional<Action> best_action(const RoverView& view, const Plan& plan, const Outlook& outlook,
                                    Forecast::Pace pace) const {
    RockLookAhead ahead(briefing_, *plan.list, outlook, plan.tour, pace.driving);
    const bool is_waiting =
        std::ranges::any_of(open_, [&](auto rock) { return awaits(view, rock); });
    for (const RockMove& move : ahead.ranked_moves()) {
      const std::uint32_t rock = plan.list->rocks[move.rock];
      if (is_waiting && move.value < ahead.tour_value() - 1e-4F) break;
      if (is_waiting && (move.kind != RockMove::look || awaits(view, rock))) continue;
      if (move.kind == RockMove::leave) return std::nullopt;
      if (move.kind == RockMove::drive) return Drive(move.to->position.x, move.to->position.y);
      if (move.kind == RockMove::collect) return fetch(view, rock);
      const std::size_t instrument =
          plan.list->lookers[outlook.terms.looks[move.look_index].looker];
      if (has_time_for(view, rock, instrument)) return Measure(instrument, rock);
    }
    return Wait(0);
  }

  std::shared_ptr<Decided> decided_;
  std::optional<Plan> plan_;
};

const RegisterPolicy<CachePlanner> registered(
    {"cache-planner",
     "Plans looks and a tour of the rocks together, within the tubes and the time."});

}  // namespace
}  // namespace sortie
