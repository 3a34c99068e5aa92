// A policy as reinforcement learning sees one: numbers go in, and whole numbers come out. Each
// family of policies registers one class that turns its cues and readings into an observation, and
// an action into a decision. It serves both in training and in studies.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sim/policy.hpp"

namespace sortie {

struct Spaces {
  struct Part {
    std::string_view name;
    std::size_t size = 1;
    bool operator==(const Part&) const = default;
  };

  /// One after another. Every number lies from 0 to 1.
  std::vector<Part> observation;
  /// An action has a whole number below each of these.
  std::vector<std::int64_t> choices;

  std::size_t observation_size() const {
    std::size_t size = 0;
    for (const Part& part : observation) size += part.size;
    return size;
  }
  bool operator==(const Spaces&) const = default;
};

/// Who decides for one policy in one mission.
class Learner {
 public:
  virtual ~Learner() = default;

  /// Reads the observation, which must have been filled whole, and sets an action that lies in the
  /// space.
  virtual void act() = 0;

  std::span<float> observation;
  std::span<const std::int64_t> action;
};

class LearnerSource {
 public:
  virtual ~LearnerSource() = default;

  /// It is told the spaces before any mission, and may fail through `table`.
  virtual void expect(const Section& table, const Spaces& spaces) = 0;
  virtual std::unique_ptr<Learner> make() = 0;
};

/// The Options of a policy P that asks a learner. P has `static Spaces spaces(const Briefing&)`.
template <class P>
struct LearnerOptions {
  std::shared_ptr<LearnerSource> source;

  template <class Briefing>
  void check(const Section& table, const Briefing& briefing) const {
    source->expect(table, P::spaces(briefing));
  }
};

/// What the registry holds for a family: it gives a PolicyMaker.
using MakerForLearners = std::shared_ptr<const Component> (*)(std::shared_ptr<LearnerSource>);

template <class P>
struct RegisterLearner {
  RegisterLearner() {
    const MakerForLearners maker =
        [](std::shared_ptr<LearnerSource> source) -> std::shared_ptr<const Component> {
      return std::make_shared<const typename P::template Maker<P>>(
          LearnerOptions<P>{std::move(source)});
    };
    Registry::instance().add(Entry::holding(Role::learner, P::family, {P::family, ""}, maker));
  }
};

/// The share of a budget that is left, against the most that it has been seen to hold.
class ShareLeft {
 public:
  float operator()(double left) {
    most_ = std::max(most_, left);
    return left == most_ ? (left > 0 ? 1 : 0) : static_cast<float>(std::max(left, 0.0) / most_);
  }

 private:
  double most_ = 0;
};

}  // namespace sortie
