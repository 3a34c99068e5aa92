// What a learner sees of an expedition: its own state, coarse pictures of the map, and the rocks.
// Its action is a deed, a place and perhaps a rock. One that cannot be done becomes a wait, so that
// every action is allowed and every mission ends.

#include <ranges>

#include "agents/learners/running_scale.hpp"
#include "sim/expedition/obstacles.hpp"
#include "sim/learner.hpp"

namespace sortie {
namespace {

/// Pictures have this many blocks along each side.
constexpr std::int32_t picture_side = 12;
constexpr std::size_t picture_size = std::size_t{picture_side} * picture_side;
constexpr double waits_in_a_mission = 100;
/// Then it waits, well before the pilot would refuse another.
constexpr int most_instant_actions = 500;

/// After these comes a measurement with each instrument.
enum Deed : std::int64_t { stop_deed, wait_deed, end_plan_deed, drive_deed, to_rock_deed, deeds };

class RoverLearner final : public RoverPolicy {
 public:
  using Options = LearnerOptions<RoverLearner>;

  static Spaces spaces(const Briefing& briefing) {
    const KnownMap& map = briefing.map;
    const std::size_t instruments = briefing.instruments.size();
    Spaces spaces{{{"position", 2},
                   {"rover"},
                   {"time_left"},
                   {"samples_left"},
                   {"charge"},
                   {"free_storage"},
                   {"class"},
                   {"uses_left", instruments},
                   {"can_measure", instruments},
                   {"reachable", picture_size},
                   {"measured", picture_size},
                   {"values", picture_size * (map.layers().size() + 1)},
                   {"rocks", map.rocks().size() * (3 + briefing.rewards.kinds.size())}},
                  {deeds + std::ssize(briefing.instruments)}};
    if (map.sites().is_scattered()) {
      spaces.choices.push_back(map.sites().size());
    } else {
      spaces.choices.insert(spaces.choices.end(),
                            {map.sites().grid.x.cells, map.sites().grid.y.cells});
    }
    if (!map.rocks().empty()) spaces.choices.push_back(map.rocks().size());
    return spaces;
  }

  RoverLearner(const Options& options, const Briefing& briefing)
      : learner_(options.source->make()),
        briefing_(briefing),
        sites_(briefing.map.sites()),
        uses_left_(briefing.instruments.size()),
        readings_(picture_size),
        pictures_(briefing.map.layers().size() + 1) {
    const Router& router = briefing.map.router();
    const std::uint32_t island = router.island(sites_.nearest(briefing.starts[briefing.rover]));
    for (std::size_t block = 0; block < picture_size; ++block) {
      const std::uint32_t site = site_in(block);
      reachable_.push_back(router.island(site) == island ? 1 : 0);
      for (std::size_t layer = 0; layer + 1 < pictures_.size(); ++layer) {
        const std::span<const double> known = briefing.map.values(layer);
        if (!known.empty() && !std::isnan(known[site])) pictures_[layer].add(block, known[site]);
      }
    }
    for (const Rock& rock : briefing.map.rocks()) rocks_.push_back({{std::from_range, rock.prior}});
  }

  Action act(const RoverView& view) override {
    observe(view);
    instant_actions_ = std::exchange(last_time_, view.time) == view.time ? instant_actions_ + 1 : 0;
    learner_->act();
    const Action action = decode(learner_->action);
    const bool is_stuck = instant_actions_ > 0 && learner_->action[0] < deeds &&
                          std::ranges::equal(learner_->action, last_action_);
    last_action_.assign_range(learner_->action);
    const bool can = !is_stuck && instant_actions_ < most_instant_actions &&
                     obstacle(action, briefing_, view).empty();
    return can ? action : short_wait();
  }

  void learn(const Reading& reading) override {
    if (reading.rock) return learn_of_rock(reading);
    const MapCell cell = sites_.cell(reading.site);
    const auto block_of = [](std::int64_t at, std::int32_t cells) {
      return (2 * at + 1) * picture_side / (2 * cells);
    };
    const std::size_t block = block_of(cell.row, sites_.grid.y.cells) * picture_side +
                              block_of(cell.column, sites_.grid.x.cells);
    ++readings_[block];
    (reading.is_of_layer() ? pictures_[reading.layer] : pictures_.back()).add(block, reading.value);
  }

 private:
  /// The mean in each block.
  struct Picture {
    RunningScale scale;
    std::array<double, picture_size> sums{};
    std::array<double, picture_size> counts{};

    void add(std::size_t block, double value) {
      scale.add(value);
      sums.at(block) += value;
      ++counts.at(block);
    }
  };

  struct RockBelief {
    std::vector<double> chances;
    bool is_gone = false;
  };

  std::uint32_t site_in(std::size_t block) const {
    const auto middle = [](std::size_t at, const MapGrid::Axis& axis) {
      return axis.place((at + 0.5) * axis.cells / picture_side - 0.5);
    };
    return sites_.nearest(
        {middle(block % picture_side, sites_.grid.x), middle(block / picture_side, sites_.grid.y)});
  }

  void learn_of_rock(const Reading& reading) {
    RockBelief& rock = rocks_[*reading.rock];
    rock.is_gone |= reading.layer == Reading::collected;
    if (reading.layer != Reading::rock_kind || rock.chances.size() == 1) return;
    const double wrong = (1 - reading.chance_right) / (rock.chances.size() - 1);
    for (const auto [kind, chance] : std::views::enumerate(rock.chances))
      chance *= kind == reading.value ? reading.chance_right : wrong;
    const double total = std::ranges::fold_left(rock.chances, 0.0, std::plus());
    for (double& chance : rock.chances) chance /= total;
  }

  void observe(const RoverView& view) {
    float* next = learner_->observation.data();
    const auto put = [&](double number) { *next++ = std::clamp<float>(number, 0, 1); };
    const auto put_place = [&](Position at) {
      put(((at.x - sites_.grid.x.origin) / sites_.grid.x.step + 0.5) / sites_.grid.x.cells);
      put(((at.y - sites_.grid.y.origin) / sites_.grid.y.step + 0.5) / sites_.grid.y.cells);
    };
    put_place(view.position);
    put(1.0 * briefing_.rover / briefing_.starts.size());
    put(to_seconds(view.time_left) / std::max(to_seconds(briefing_.time_budget), 1e-6));
    put(samples_left_(view.samples_left));
    put(charge_(view.forecast.charge()));
    put(free_storage_(view.free_storage));
    put(view.class_id ? (*view.class_id + 1.0) / briefing_.map.classes().size() : 0);
    for (std::size_t i = 0; i < uses_left_.size(); ++i) put(uses_left_[i](view.uses_left[i]));
    for (std::size_t i = 0; i < uses_left_.size(); ++i)
      put(obstacle(with_rock(Measure(i), briefing_, view), briefing_, view).empty() ? 1 : 0);
    for (const float is_reachable : reachable_) put(is_reachable);
    for (const double count : readings_) put(count / (count + 1));
    for (const Picture& picture : pictures_) {
      for (const auto [sum, count] : std::views::zip(picture.sums, picture.counts))
        put(picture.scale(sum / count));
    }
    for (const auto [rock, belief] : std::views::zip(briefing_.map.rocks(), rocks_)) {
      put_place(rock.position);
      put(belief.is_gone ? 0 : 1);
      for (const double chance : belief.chances) put(chance);
    }
  }

  Action short_wait() const {
    return Wait(std::max(to_seconds(briefing_.time_budget) / waits_in_a_mission, 1e-6));
  }

  Action decode(std::span<const std::int64_t> action) const {
    const auto drive_to = [](Position at) { return Drive(at.x, at.y); };
    const auto rock = static_cast<std::uint32_t>(action.back());
    switch (action[0]) {
      case stop_deed:
        return Stop();
      case wait_deed:
        return short_wait();
      case end_plan_deed:
        return briefing_.reading_delay > Ticks(0) ? Wait(0) : short_wait();
      case drive_deed:
        return drive_to(sites_.position(
            sites_.is_scattered() ? action[1] : action[2] * sites_.grid.x.cells + action[1]));
      case to_rock_deed:
        return rocks_.empty() ? short_wait() : drive_to(briefing_.map.rocks()[rock].position);
      default:
        const std::size_t instrument = action[0] - deeds;
        return briefing_.instruments[instrument].is_for_rocks() ? Measure(instrument, rock)
                                                                : Measure(instrument);
    }
  }

  std::unique_ptr<Learner> learner_;
  RoverBriefing briefing_;
  const Sites& sites_;
  ShareLeft samples_left_;
  ShareLeft charge_;
  ShareLeft free_storage_;
  std::vector<ShareLeft> uses_left_;
  std::vector<float> reachable_;
  std::vector<double> readings_;
  std::vector<Picture> pictures_;  ///< Of each layer, and last of the outcome.
  std::vector<RockBelief> rocks_;
  Ticks last_time_{-1};
  int instant_actions_ = 0;
  std::vector<std::int64_t> last_action_;
};

const RegisterLearner<RoverLearner> registered;

}  // namespace
}  // namespace sortie
