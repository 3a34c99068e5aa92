// A lone rover's walk along a transect, as the Course of `run_stream_mission`. While the time left
// covers a search and a sample, it pays for a search, meets a class, and samples if told to.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>

#include "sim/kernel/budget.hpp"
#include "sim/kernel/clock.hpp"
#include "sim/transect/environment.hpp"
#include "sim/transect/recorder.hpp"

namespace sortie {

/// Classes are numbered 0, 1, … in order of first appearance.
struct Encounter {
  std::size_t class_id;
};

struct Outcome {
  std::size_t class_id;
  bool success;
};

constexpr std::int64_t most_encounters = 1'000'000'000;

struct TransectPlan {
  Ticks search_cost{1};
  Ticks sample_cost{0};
  Ticks time = unlimited_time;
  std::int64_t samples = unlimited_samples;
};

/// All that one mission needs beside its policy and clock.
struct Walk {
  TransectPlan plan;
  Trial trial;
  Transect& transect;
  TransectRecorder& recorder;

  /// The sites from `first` on, about as many as a mission at `now` will need. None if it is over.
  std::span<const Site> sites_ahead(std::int64_t first, Ticks now,
                                    std::int64_t samples_taken) const;
};

/// On a `SoloClock`, held by value, nothing is traced and all the state below stays in registers.
/// `Clock&` serves any clock, and traces.
template <class ClockType, class Policy>
class TransectCourse {
 public:
  TransectCourse(const Walk& walk, const Policy& policy, ClockType clock)
      : walk_(walk),
        policy_(policy),
        recorder_(walk.recorder),
        clock_(clock),
        search_cost_(walk.plan.search_cost),
        sample_cost_(walk.plan.sample_cost),
        budget_(walk.plan.time, walk.plan.samples),
        milestone_(recorder_.next_milestone()) {}

  bool advance() {
    if (!budget_.allows(clock_.now() + search_cost_ + sample_cost_) || !budget_.has_samples()) {
      return false;
    }
    if (ahead_ == end_ && !look_ahead()) return false;
    clock_.spend(search_cost_);
    if (clock_.now() >= milestone_) [[unlikely]] {
      pass_milestones(clock_.now());
      if (ahead_ == end_ && !look_ahead()) return false;
    }
    site_ = *ahead_++;
    if constexpr (requires { Policy::suspends; }) recorder_.next_site = ahead_;
    class_id_ = recorder_.class_id(site_.label);
    ++encounters_;
    return true;
  }

  Encounter cue() const { return {class_id_}; }

  Situation situation() const {
    return budget_.situation(clock_.now(), search_cost_, sample_cost_);
  }

  bool settle(const Decision& decision) const {
    if constexpr (traces) {
      recorder_.trace_decision(clock_.now(), encounters_ - 1, site_, decision, budget_);
    }
    return decision.sample;
  }

  Outcome sample() {
    clock_.spend(sample_cost_);
    if (clock_.now() > milestone_)
      if (pass_milestones(clock_.now() - Ticks(1))) recorder_.mark_stale(site_);
    recorder_.count_sample(site_);
    budget_.take_sample();
    if constexpr (traces) recorder_.trace_reading(clock_.now(), encounters_ - 1, site_, budget_);
    // Braces would also zero the padding, with overlapping stores that stall the next load.
    Outcome outcome;
    outcome.class_id = class_id_;
    outcome.success = (site_.success & 1U) != 0;
    return outcome;
  }

  void log(const Alarm& alarm) { recorder_.log_alarm(clock_.now(), alarm); }

  void finish() {
    recorder_.note_estimates(policy_);
    recorder_.close(clock_.now(), encounters_);
  }

 private:
  static constexpr bool traces = !std::same_as<ClockType, SoloClock>;

  bool look_ahead() {
    const std::span<const Site> sites =
        walk_.sites_ahead(encounters_, clock_.now(), budget_.samples_taken());
    ahead_ = sites.data();
    end_ = ahead_ + sites.size();
    return !sites.empty();
  }

  bool pass_milestones(Ticks time) {
    const std::size_t regime = recorder_.regime();
    recorder_.note_estimates(policy_);
    const bool rates_changed = recorder_.pass_milestones(time, encounters_);
    milestone_ = recorder_.next_milestone();
    if (recorder_.regime() != regime) end_ = ahead_;  // They were dealt under the old regime.
    return rates_changed;
  }

  const Walk& walk_;
  const Policy& policy_;
  TransectRecorder& recorder_;
  ClockType clock_;
  const Ticks search_cost_;
  const Ticks sample_cost_;
  Budget budget_;
  Ticks milestone_;
  std::int64_t encounters_ = 0;
  const Site* ahead_ = nullptr;
  const Site* end_ = nullptr;
  Site site_{};
  std::size_t class_id_ = 0;
};

}  // namespace sortie
