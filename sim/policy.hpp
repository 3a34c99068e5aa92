// What all policies share. A policy cannot see the truth: it gets its options, a briefing, cues,
// the state of the budget, and readings. Each mission gets a fresh one.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sim/config/registry.hpp"
#include "sim/results.hpp"
#include "sim/time.hpp"

namespace sortie {

constexpr Ticks unlimited_time = Ticks::max();
constexpr std::int64_t unlimited_samples = std::numeric_limits<std::int64_t>::max();

/// Costs and budgets at the moment of a decision.
struct Situation {
  Ticks search_cost;  ///< Expected for the next encounter or point; terrain changes it.
  Ticks sample_cost;
  Ticks time_left;            ///< After paying for this encounter; or `unlimited_time`.
  std::int64_t samples_left;  ///< Or `unlimited_samples`.
};

/// Sample or pass. The score and threshold only explain the choice in a trace.
struct Decision {
  bool sample;
  double score = missing;
  double threshold = missing;
};

inline Decision sample_if_at_least(double score, double threshold) {
  return {score >= threshold, score, threshold};
}

inline Decision sample_if_above(double score, double threshold) {
  return {score > threshold, score, threshold};
}

/// A policy's claim that the world has changed.
struct Alarm {
  /// What it believed of the segment that has just ended, by class.
  std::vector<double> estimates;
};

/// Decides on one cue at a time, with no way back.
template <class CueType, class ReadingType>
class StreamPolicy {
 public:
  using Cue = CueType;
  using Reading = ReadingType;

  virtual ~StreamPolicy() = default;

  virtual Decision decide(const Cue& cue, const Situation& situation) = 0;

  /// A reading usually follows a decision to sample. It may also come late or unasked: another
  /// rover took it, or the mission forced it.
  virtual void learn(const Reading& /*reading*/) {}

  bool has_alarm() const { return alarm_.has_value(); }
  /// Requires `has_alarm`.
  Alarm take_alarm() { return *std::exchange(alarm_, std::nullopt); }

 protected:
  /// Call it from `decide` or `learn`.
  void raise_alarm(Alarm alarm) { alarm_ = std::move(alarm); }

 private:
  std::optional<Alarm> alarm_;
};

/// A policy type with its options read. `Interface` is a world's, such as TransectPolicy.
template <class Interface>
class PolicyMaker : public Component {
 public:
  using Briefing = typename Interface::Briefing;

  virtual std::unique_ptr<Interface> make(const Briefing& briefing) const = 0;

  /// Fails through `table` if the options do not suit such a mission. It is called before any runs.
  virtual void check(const Section& /*table*/, const Briefing& /*briefing*/) const {}
};

/// Makes a P from (const P::Options&, const Briefing&). The options outlive the policy, and may
/// have a member `check(const Section&, const Briefing&)`.
template <class P, class Base = PolicyMaker<typename P::Interface>>
class MakerOf : public Base {
 public:
  using Options = typename P::Options;
  using Briefing = typename P::Briefing;

  explicit MakerOf(Options options) : options_(std::move(options)) {}

  std::unique_ptr<typename P::Interface> make(const Briefing& briefing) const override {
    return std::make_unique<P>(options_, briefing);
  }

  void check(const Section& table, const Briefing& briefing) const override {
    if constexpr (requires { options_.check(table, briefing); }) options_.check(table, briefing);
  }

 protected:
  Options options_;
};

/// Registers a policy class, which may choose a `Maker` that adds a fast path.
template <class P>
struct RegisterPolicy {
  explicit RegisterPolicy(const About& about, const char* source_file = __builtin_FILE()) {
    using Options = typename P::Options;
    const auto configure = [](const Section& table, InputFiles& /*files*/, Value& resolved) {
      return std::make_shared<const typename P::template Maker<P>>(
          read_options<Options>(table, &resolved));
    };
    Registry::instance().add({.role = Role::policy,
                              .family = P::family,
                              .about = about,
                              .options = describe_options<Options>(),
                              .configure = configure,
                              .source_file = source_file});
  }
};

}  // namespace sortie
