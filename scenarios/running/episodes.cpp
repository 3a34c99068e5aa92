#include "scenarios/running/episodes.hpp"

#include <fmt/format.h>

#include "scenarios/loading/one_mission.hpp"
#include "sim/config/errors.hpp"
#include "sim/system/prefetch.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_episodes = 16'384;
constexpr std::size_t most_observed = 1 << 29;

template <class T>
std::span<T> part_of(std::vector<T>& all, std::size_t index, std::size_t count) {
  return std::span(all).subspan(index * (all.size() / count), all.size() / count);
}

}  // namespace

/// The place of one policy, which the caller takes.
class Episodes::Seat final : public Learner {
 public:
  explicit Seat(Episodes& all)
      : episode_(*all.episodes_[all.current_]),
        deciding_(all.actors[all.current_]),
        actor_(episode_.learners++) {
    observation = part_of(all.observations, all.current_, all.options_.count);
    action = part_of(all.actions, all.current_, all.options_.count);
    episode_.seat = this;
  }

  void act() override {
    deciding_ = actor_;
    episode_.mission->suspend();
  }

 private:
  Episode& episode_;
  std::int64_t& deciding_;
  std::int64_t actor_;
};

class Episodes::Source final : public LearnerSource {
 public:
  explicit Source(Episodes& all) : all_(all) {}

  void expect(const Section& /*table*/, const Spaces& spaces) override { all_.spaces_ = spaces; }
  std::unique_ptr<Learner> make() override { return std::make_unique<Seat>(all_); }

 private:
  Episodes& all_;
};

Episodes::Episodes(const Scenario& scenario, EpisodeOptions options)
    : options_(std::move(options)) {
  if (options_.count < 1 || options_.count > most_episodes) {
    throw InputError("there may be from 1 to " + counted(most_episodes, "environment"));
  }
  const Value& policies = scenario.tree()["policies"];
  const bool lists_any = policies.is<Value::Table>() && !policies.table().empty();
  Scenario given = scenario;
  if (!lists_any) given.set("policies.learner", Value::Table{});
  study_.emplace(one_stepped_mission(given, given.tree()["policies"].table().front().key),
                 StudyLoading{.stand_in = std::bind_front(&Episodes::stand_in, this)});
  metric_ = catalog().metric_index(catalog().verdict_metrics.front());
  if (metric().better == Better::neither) {
    throw InputError(fmt::format("`{}` is neither better high nor better low, so it is no reward",
                                 metric().name));
  }
  if (const auto why = catalog().unranked_metrics.find(metric().name);
      why != catalog().unranked_metrics.end())
    throw InputError(why->second);
  const std::size_t observed = spaces_.observation_size() * options_.count;
  if (observed > most_observed) {
    throw InputError(fmt::format("a step would observe {}; the limit is {}",
                                 counted(observed, "number"), counted(most_observed, "number")));
  }
  observations.resize(observed);
  actions.resize(spaces_.choices.size() * options_.count);
  rewards.resize(options_.count);
  ended.resize(options_.count);
  actors.resize(options_.count);
  trials.resize(options_.count);
  rows.resize(options_.count * catalog().tables.front().columns.size());
}

Episodes::~Episodes() = default;

const Entry& Episodes::stand_in(const std::string& type, std::span<const std::string> families) {
  const Registry& registry = Registry::instance();
  const auto has_type = [&](const std::string& each) {
    return registry.find(Role::policy, type, each) != nullptr;
  };
  const auto own = std::ranges::find_if(families, has_type);
  std::string& family = stand_in_.family;
  family = !options_.family.empty() ? options_.family
           : own != families.end()  ? *own
                                    : families.front();
  if (!std::ranges::contains(families, family)) {
    throw InputError(
        fmt::format("kind: found `{}`, but this scenario takes {}", family, listed(families)));
  }
  const Entry* learner = registry.find(Role::learner, family);
  if (learner == nullptr) {
    throw InputError(fmt::format(
        "nothing says what a learner sees of `{}` policies: see RegisterLearner", family));
  }
  stand_in_.configure = [this, maker = learner->as<MakerForLearners>()](const Section&, InputFiles&,
                                                                        Value&) {
    return maker(std::make_shared<Source>(*this));
  };
  return stand_in_;
}

std::uint32_t Episodes::draw_trial() {
  return first_training_trial + random_.index_below(~std::uint32_t{0} - first_training_trial);
}

void Episodes::reset(std::uint64_t seed, std::span<const std::uint32_t> first_trials) {
  is_started_ = false;
  episodes_.resize(options_.count);
  random_ = {{seed, 0}, Purpose("training")};
  for (std::size_t i = 0; i < options_.count; ++i)
    start(i, first_trials.empty() ? draw_trial() : first_trials[i]);
  is_started_ = true;
}

void Episodes::step() {
  is_started_ = false;
  for (std::size_t i = 0; i < options_.count; ++i) {
    prefetch_after(i);
    if (ended[i] != 0) {
      start(i, draw_trial());
      continue;
    }
    const Episode& episode = *episodes_[i];
    if (!episode.is_done) resume(i);
    if (episode.is_done || options_.gains) reward(i);
  }
  is_started_ = true;
}

void Episodes::prefetch_after(std::size_t index) const {
  // Each stage reads only what the one before has loaded.
  if (index + 6 >= options_.count) return;
  prefetch_bytes(episodes_[index + 6].get(), sizeof(Episode));
  const Episode& soon = *episodes_[index + 4];
  soon.mission->prefetch();
  prefetch_bytes(soon.seat, sizeof(Seat));
  prefetch_bytes(soon.simulator.get(), 192);
  episodes_[index + 2]->simulator->prefetch();
}

void Episodes::close() {
  is_started_ = false;
  episodes_.clear();
}

void Episodes::start(std::size_t index, std::uint32_t trial) {
  std::unique_ptr<Episode>& episode = episodes_[index];
  if (!episode) {
    episode = std::make_unique<Episode>(study_->at(0).simulator());
  }
  if (!episode->is_done) episode->mission.emplace([this, index](SteppedMission&) { play(index); });
  episode->score = 0;
  episode->learners = 0;
  episode->is_done = false;
  trials[index] = trial;
  rewards[index] = 0;
  ended[index] = 0;
  resume(index);
  if (episode->is_done) {
    std::ranges::fill(part_of(observations, index, options_.count), 0);
  } else if (options_.gains && !episode->score_so_far) {
    throw InputError(fmt::format("the {} world scores a mission only at its end", catalog().world));
  }
}

/// One fiber plays mission after mission, which saves making a stack for each.
void Episodes::play(std::size_t index) {
  Episode& episode = *episodes_[index];
  MissionRows tables(catalog().tables.size());
  for (;;) {
    for (std::vector<double>& table : tables) table.clear();
    episode.simulator->run({0, static_cast<std::uint32_t>(trials[index]), *episode.engine, nullptr,
                            options_.gains ? &episode.score_so_far : nullptr},
                           tables);
    tables.front().resize(rows.size() / options_.count, missing);
    for (std::size_t metric = 0; metric < tables.front().size(); ++metric)
      rows[metric * options_.count + index] = tables.front()[metric];
    episode.is_done = true;
    episode.mission->suspend();
  }
}

inline void Episodes::resume(std::size_t index) try {
  current_ = index;
  episodes_[index]->mission->resume();
} catch (...) {
  episodes_[index].reset();  // Its simulator may be left half way between two worlds.
  throw;
}

void Episodes::reward(std::size_t index) {
  Episode& episode = *episodes_[index];
  if (!episode.is_done) {
    row_so_far_.clear();
    episode.score_so_far(row_so_far_);
  }
  const double value =
      episode.is_done ? rows[metric_ * options_.count + index] : row_so_far_[metric_];
  double score = metric().better == Better::lower ? -value : value;
  if (!std::isfinite(score) && episode.is_done && !options_.missing_reward) {
    throw InputError(
        fmt::format("`{}` has no value in trial {}, so there is no reward. Give `missing_reward`, "
                    "or use another metric",
                    metric().name, trials[index]));
  }
  if (!std::isfinite(score)) score = episode.is_done ? *options_.missing_reward : episode.score;
  rewards[index] = score - std::exchange(episode.score, score);
  ended[index] = episode.is_done ? 1 : 0;
}

}  // namespace sortie
