#include "scenarios/running/plan.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

/// What a store holds of a study, whose points and policies it may number otherwise.
class Holdings {
 public:
  Holdings(const Catalog& study, const Store* store, std::span<const std::string> redo)
      : study_(study), store_(store), policies_(study.policies().size()) {
    if (store == nullptr) return;
    const Catalog& stored = store->catalog();
    for (std::size_t policy = 0; policy < policies_.size(); ++policy) {
      const std::string& name = study.policies()[policy];
      const auto found = std::ranges::find(stored.policies(), name);
      if (found != stored.policies().end() && !std::ranges::contains(redo, name)) {
        policies_[policy] = found - stored.policies().begin();
      }
    }
    for (std::size_t point = 0; point < stored.grid().points(); ++point) {
      points_[stored.grid().key(point)] = point;
    }
  }

  std::vector<TrialRange> trials(Cell cell) const {
    const std::optional<Cell> stored = locate(cell);
    return stored ? store_->trials(*stored) : std::vector<TrialRange>();
  }

  bool has_events(Cell cell) const {
    const std::optional<Cell> stored = locate(cell);
    return stored && !store_->events(*stored).is_null();
  }

 private:
  std::optional<Cell> locate(Cell cell) const {
    if (!policies_[cell.policy]) return std::nullopt;
    const auto point = points_.find(study_.grid().key(cell.point));
    if (point == points_.end()) return std::nullopt;
    return Cell{point->second, *policies_[cell.policy]};
  }

  const Catalog& study_;
  const Store* store_;
  std::vector<std::optional<std::size_t>> policies_;
  std::unordered_map<std::string, std::size_t> points_;
};

/// Cuts a point's trials wherever the set of policies that lack them changes.
void plan_point(std::size_t point, TrialRange share, std::size_t policies, const Holdings& holdings,
                std::vector<Job>& jobs) {
  std::vector<std::vector<TrialRange>> gaps;
  std::set<std::uint32_t> cuts{share.first, share.end};
  for (std::size_t policy = 0; policy < policies; ++policy) {
    gaps.push_back(subtract(share, holdings.trials({point, policy})));
    for (const TrialRange& gap : gaps.back()) cuts.insert({gap.first, gap.end});
  }
  const bool has_example = point == 0 && share.first == 0 && share.end > 0;
  if (has_example) cuts.insert(1);

  for (auto cut = cuts.begin(); std::next(cut) != cuts.end(); ++cut) {
    const bool is_example = has_example && *cut == 0;
    Job job{point, {*cut, *std::next(cut)}, {}, true, is_example};
    Job replay{point, job.trials, {}, false, true};
    for (std::size_t policy = 0; policy < policies; ++policy) {
      const auto gap = std::ranges::upper_bound(gaps[policy], *cut, {}, &TrialRange::end);
      if (gap != gaps[policy].end() && gap->first <= *cut) {
        job.policies.push_back(policy);
      } else if (is_example && !holdings.has_events({point, policy})) {
        replay.policies.push_back(policy);  // The sweep has been reordered since it was run.
      }
    }
    if (!job.policies.empty()) jobs.push_back(std::move(job));
    if (!replay.policies.empty()) jobs.push_back(std::move(replay));
  }
}

/// A shard takes an equal run of every point's trials, so shards cost the same however much points
/// differ. The runs rotate from point to point, which spreads what does not divide evenly.
TrialRange share_of(Shard shard, std::size_t point, std::uint32_t trials) {
  const std::uint64_t turn = (shard.index + point) % shard.count;
  return {static_cast<std::uint32_t>(trials * turn / shard.count),
          static_cast<std::uint32_t>(trials * (turn + 1) / shard.count)};
}

}  // namespace

std::vector<Job> plan_jobs(const Catalog& study, Shard shard, const Store* store,
                           std::span<const std::string> redo) {
  const Holdings holdings(study, store, redo);
  std::vector<Job> jobs;
  for (std::size_t point = 0; point < study.grid().points(); ++point) {
    throw_if_interrupted();
    plan_point(point, share_of(shard, point, study.trials()), study.policies().size(), holdings,
               jobs);
  }
  return jobs;
}

}  // namespace sortie
