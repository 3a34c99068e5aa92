// The time and samples that an actor may spend, and what is left of them.
#pragma once

#include <cstdint>

#include "sim/policy.hpp"

namespace sortie {

class Budget {
 public:
  /// Either may be unlimited. The deadline is a time on the actor's clock.
  Budget(Ticks deadline, std::int64_t samples)
      : deadline_(deadline), samples_(samples), samples_left_(samples) {}

  /// Whether work may end then.
  bool allows(Ticks end) const { return end <= deadline_; }
  bool has_samples() const { return samples_left_ > 0; }
  void take_sample() { --samples_left_; }

  Ticks time_left(Ticks now) const {
    return deadline_ == unlimited_time ? unlimited_time : deadline_ - now;
  }
  std::int64_t samples_left() const {
    return samples_ == unlimited_samples ? unlimited_samples : samples_left_;
  }
  std::int64_t samples_taken() const { return samples_ - samples_left_; }

  Situation situation(Ticks now, Ticks search_cost, Ticks sample_cost) const {
    return {search_cost, sample_cost, time_left(now), samples_left()};
  }

 private:
  Ticks deadline_;
  std::int64_t samples_;
  std::int64_t samples_left_;
};

}  // namespace sortie
