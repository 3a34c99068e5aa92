#include "sim/transect/recorder.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace sortie {

TransectRecorder::TransectRecorder(const TransectEnvironment& environment,
                                   std::span<const Ticks> checkpoints, double hoeffding_delta,
                                   OnCheckpoint on_checkpoint)
    : environment_(environment),
      checkpoint_times_(checkpoints),
      on_checkpoint_(std::move(on_checkpoint)),
      classes_(environment.classes.size()) {
  record_.estimates.resize(classes_.size());
  record_.samples_taken.resize(classes_.size());
  record_.samples_since_change.resize(classes_.size());
  record_.hoeffding_delta = hoeffding_delta;
}

void TransectRecorder::open(Ticks deadline, Trace* trace, std::span<const double> rates) {
  own_rates_ = rates;
  deadline_ = deadline;
  end_ = unlimited_time;
  samples_taken_ = -1;
  tracer_ = Tracer(trace);
  std::ranges::fill(classes_, ClassEntry{});
  classes_met_ = 0;
  regime_ = 0;
  checkpoints_ = Checkpoints(checkpoint_times_);
  record_.alarms.clear();
  record_.false_alarms = 0;
  record_.first_change.reset();
}

void TransectRecorder::close(Ticks now, std::int64_t encounters) {
  end_ = now;
  if (environment_.regimes.size() > 1 || !checkpoint_times_.empty()) {
    pass_milestones(std::min(deadline_, longest_time), encounters);
  }
  update_record(deadline_ == unlimited_time ? now : deadline_, encounters);
  checkpoints_.pass(Ticks::max(), [&](Ticks time) { on_checkpoint_(time, record_); });
}

/// A change at the deadline comes after the scoring, as one at a checkpoint does.
Ticks TransectRecorder::next_change() const {
  const std::vector<Regime>& regimes = environment_.regimes;
  const bool comes = regime_ + 1 < regimes.size() && regimes[regime_ + 1].start < deadline_;
  return comes ? regimes[regime_ + 1].start : Ticks::max();
}

Ticks TransectRecorder::next_milestone() const {
  return std::min(checkpoints_.next_or(Ticks::max()), next_change());
}

bool TransectRecorder::pass_milestones(Ticks time, std::int64_t encounters) {
  bool rates_changed = false;
  for (Ticks next = next_milestone(); next <= time; next = next_milestone()) {
    checkpoints_.pass(next, [&](Ticks checkpoint) {
      update_record(checkpoint, encounters);
      on_checkpoint_(checkpoint, record_);
    });
    if (next == next_change()) rates_changed |= enter_next_regime();
  }
  return rates_changed;
}

bool TransectRecorder::enter_next_regime() {
  const Regime& before = environment_.regimes[regime_];
  const Regime& after = environment_.regimes[++regime_];
  if (!record_.first_change) record_.first_change = after.start;
  tracer_.record(after.start, "change");
  if (after.success == before.success) return false;
  for (ClassEntry& entry : classes_) entry.stale_samples = entry.samples;
  return true;
}

double TransectRecorder::estimate(const ClassEntry& entry) {
  if (!entry.has_own_estimate) {
    return static_cast<double>(entry.successes + 1) / static_cast<double>(entry.samples + 2);
  }
  const double own = entry.own_estimate;
  if (own >= 0 && own <= 1) return own;
  throw std::runtime_error(fmt::format("the policy's estimate {} is not a probability", own));
}

void TransectRecorder::update_record(Ticks scored_at, std::int64_t encounters) {
  record_.scored_at = scored_at;
  record_.time_used = std::min(scored_at, end_);
  record_.encounters = encounters;
  record_.truth = own_rates_.empty() ? environment_.regimes[regime_].success : own_rates_;
  record_.samples = 0;
  for (std::size_t label = 0; label < classes_.size(); ++label) {
    const ClassEntry& entry = classes_[label];
    record_.samples += entry.samples;
    record_.samples_taken[label] = entry.samples;
    record_.samples_since_change[label] = entry.samples - entry.stale_samples;
    record_.estimates[label] = estimate(entry);
  }
}

const TransectRecord& TransectRecorder::record_at(Ticks now, Ticks search_cost, Ticks sample_cost) {
  update_record(now, 0);
  record_.encounters = (now - record_.samples * sample_cost) / search_cost;
  return record_;
}

bool TransectRecorder::has_stalled(std::int64_t encounters, std::int64_t samples_taken) {
  if (std::exchange(samples_taken_, samples_taken) != samples_taken ||
      next_change() != Ticks::max()) {
    passing_since_ = encounters;
  }
  // Any class that still arrives has then come a hundred times, on average.
  return static_cast<double>(encounters - passing_since_) >=
         std::max(1e5, 100 * environment_.longest_gap);
}

void TransectRecorder::log_alarm(Ticks now, const Alarm& alarm) {
  record_.alarms.push_back(now);
  if (!record_.first_change) ++record_.false_alarms;
  tracer_.record(now, "alarm", [&](Event& event) {
    if (!tracer_.wants_all()) return;  // An example would grow with the classes at every alarm.
    Value::Table estimates;
    for (std::size_t label = 0; label < classes_.size(); ++label) {
      if (const std::size_t id = classes_[label].id; id < alarm.estimates.size()) {
        estimates.push_back({environment_.classes[label], alarm.estimates[id]});
      }
    }
    event.detail.field("estimates") = std::move(estimates);
  });
}

void TransectRecorder::trace_decision(Ticks now, std::int64_t index, Site site,
                                      const Decision& decision, const Budget& budget) const {
  tracer_.record_decision(now, decision, budget, [&](Event& event) {
    event.site = index;
    event.cue = environment_.classes[site.label];
  });
}

void TransectRecorder::trace_reading(Ticks now, std::int64_t index, Site site,
                                     const Budget& budget) const {
  tracer_.record(now, "reading", [&](Event& event) {
    event.site = index;
    event.cue = environment_.classes[site.label];
    event.reading = site.success;
    event.set_budget(budget);
  });
}

}  // namespace sortie
