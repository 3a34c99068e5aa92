// Stands between a mission and a stream policy. It writes down each decision and alarm, and hands
// over readings as the Feedback says.
#pragma once

#include <deque>
#include <functional>

#include "scenarios/conformance/conformance_case.hpp"

namespace sortie {

template <class Interface>
class PolicyRecorder : public Interface {
 public:
  using Cue = typename Interface::Cue;
  using Reading = typename Interface::Reading;

  /// `keep` returns a reading that stays valid. `foreign` invents another rover's nth.
  struct Readings {
    std::function<Reading(const Reading&)> keep;
    std::function<Reading(std::size_t)> foreign;
  };

  PolicyRecorder(std::unique_ptr<Interface> policy, Feedback feedback, Readings readings)
      : policy_(std::move(policy)), feedback_(feedback), readings_(std::move(readings)) {}

  Decision decide(const Cue& cue, const Situation& situation) override {
    const std::size_t site = sampled.size();
    if (site % period == 0) {
      for (; !held_.empty(); held_.pop_front()) deliver(held_.front());
      if (feedback_ == Feedback::unasked) deliver(readings_.foreign(site / period));
    }
    const Decision decision = policy_->decide(cue, situation);
    transcript.push_back(transcribe(site, decision));
    sampled.push_back(false);
    pass_on_alarm();
    return decision;
  }

  void learn(const Reading& reading) override {
    sampled.back() = true;
    if (feedback_ == Feedback::late) return held_.push_back(readings_.keep(reading));
    deliver(reading);
  }

  Transcript transcript;
  std::vector<bool> sampled;  ///< For each site met.

 protected:
  const Interface& policy() const { return *policy_; }

 private:
  /// The decisions between two deliveries of late or foreign readings.
  static constexpr std::size_t period = 7;

  void deliver(const Reading& reading) {
    policy_->learn(reading);
    pass_on_alarm();
  }

  void pass_on_alarm() {
    if (!policy_->has_alarm()) return;
    transcript.emplace_back("alarm");
    this->raise_alarm(policy_->take_alarm());
  }

  std::unique_ptr<Interface> policy_;
  Feedback feedback_;
  Readings readings_;
  std::deque<Reading> held_;
};

}  // namespace sortie
