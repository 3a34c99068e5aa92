// The bookkeeping of a transect mission, out of the policy's sight: which class got which number,
// what was sampled, which regime is in force, and what checkpoints and traces are owed.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sim/kernel/checkpoints.hpp"
#include "sim/kernel/trace.hpp"
#include "sim/system/prefetch.hpp"
#include "sim/transect/environment.hpp"
#include "sim/transect/record.hpp"

namespace sortie {

/// One thread reuses it from mission to mission.
class TransectRecorder {
 public:
  using OnCheckpoint = std::function<void(Ticks, const TransectRecord&)>;

  /// `checkpoints` ascend. They and the environment must outlive the recorder.
  TransectRecorder(const TransectEnvironment& environment, std::span<const Ticks> checkpoints,
                   double hoeffding_delta, OnCheckpoint on_checkpoint);

  /// Starts a mission. `deadline` may be `unlimited_time`, and `trace` null. Without `rates` of its
  /// own, it has the environment's.
  void open(Ticks deadline, Trace* trace, std::span<const double> rates);

  /// Asks for the policy's own estimates. Do so before `close`, and before passing a checkpoint.
  /// The recorder keeps no pointer to the policy, which would force its state out of registers.
  template <class Policy>
  void note_estimates(const Policy& policy) {
    for (ClassEntry& entry : classes_) {
      const std::optional<double> own = entry.id == unmet ? 0.5 : policy.estimate(entry.id);
      entry.has_own_estimate = own.has_value();
      entry.own_estimate = own.value_or(0);
    }
  }

  /// Ends it. The world goes on changing up to the deadline, and the checkpoints that it never
  /// reached are scored as they come.
  void close(Ticks now, std::int64_t encounters);
  const TransectRecord& record() const { return record_; }
  /// Of a mission that is under way.
  const TransectRecord& record_at(Ticks now, Ticks search_cost, Ticks sample_cost);

  /// The number by which the policy knows a class: its place in order of first appearance.
  std::size_t class_id(std::uint32_t label) {
    ClassEntry& entry = classes_[label];
    if (entry.id == unmet) entry.id = classes_met_++;
    return entry.id;
  }

  void count_sample(Site site) {
    ClassEntry& entry = classes_[site.label];
    ++entry.samples;
    entry.successes += site.success;
  }

  /// Starts to load what the next few sites will need.
  void prefetch() const {
    prefetch_bytes(classes_.data(), 192);
    __builtin_prefetch(next_site);
  }
  const Site* next_site = nullptr;  ///< Only for that.

  std::size_t regime() const { return regime_; }
  /// The time of the next change or checkpoint.
  Ticks next_milestone() const;
  /// Applies the milestones up to and including `time`; of two at one time, the checkpoint first.
  /// Returns whether success rates changed.
  bool pass_milestones(Ticks time, std::int64_t encounters);
  /// A sample that was under way during a change tells of the old regime.
  void mark_stale(Site site) { ++classes_[site.label].stale_samples; }

  /// For a mission with no deadline: whether the policy has passed so many sites in a row that it
  /// must be waiting for what will not come. Ask every few hundred sites.
  bool has_stalled(std::int64_t encounters, std::int64_t samples_taken);

  void log_alarm(Ticks now, const Alarm& alarm);
  void trace_decision(Ticks now, std::int64_t index, Site site, const Decision& decision,
                      const Budget& budget) const;
  void trace_reading(Ticks now, std::int64_t index, Site site, const Budget& budget) const;

 private:
  static constexpr std::uint32_t unmet = ~std::uint32_t{0};

  // `samples` and `successes` lie apart, or the compiler would add to them as one slow vector.
  struct ClassEntry {
    std::uint32_t id = unmet;
    bool has_own_estimate = false;
    std::int64_t samples = 0;
    std::int64_t stale_samples = 0;
    std::int64_t successes = 0;
    double own_estimate = 0;
  };

  Ticks next_change() const;
  bool enter_next_regime();
  static double estimate(const ClassEntry& entry);
  void update_record(Ticks scored_at, std::int64_t encounters);

  const TransectEnvironment& environment_;
  std::span<const Ticks> checkpoint_times_;
  OnCheckpoint on_checkpoint_;

  Ticks deadline_ = unlimited_time;
  Ticks end_ = unlimited_time;  ///< When the rover stopped, once it has.
  Tracer tracer_;
  std::span<const double> own_rates_;
  std::vector<ClassEntry> classes_;
  std::uint32_t classes_met_ = 0;
  std::size_t regime_ = 0;
  Checkpoints<Ticks> checkpoints_;
  std::int64_t passing_since_ = 0;  ///< The encounter from which `samples_taken_` has stood still.
  std::int64_t samples_taken_ = 0;
  TransectRecord record_;
};

}  // namespace sortie
