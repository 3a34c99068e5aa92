// The actors that are due to run, earliest first. It is a binary heap of our own, because the
// standard's cannot exchange its first item in one pass.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "sim/kernel/moment.hpp"

namespace sortie {

struct ActorTurn {
  Moment moment;
  std::uint64_t actor;

  /// As one wide number, which compares without a branch.
  bool operator<(const ActorTurn& other) const { return wide() < other.wide(); }

 private:
  __uint128_t wide() const { return static_cast<__uint128_t>(moment) << 64 | actor; }
};

class TurnQueue {
 public:
  /// Each actor has at most one turn.
  void reset(std::size_t actors) {
    turns_.assign(actors + 2, nobody);
    size_ = 0;
  }

  /// At `no_moment` if nobody is due.
  const ActorTurn& first() const { return turns_[1]; }

  void push(ActorTurn turn) { rise(++size_, turn); }

  /// Brings forward the turn that the actor has, unless that is earlier already.
  void hasten(ActorTurn turn) {
    const auto own =
        std::ranges::find(turns_.begin() + 1, turns_.end(), turn.actor, &ActorTurn::actor);
    if (turn < *own) rise(own - turns_.begin(), turn);
  }

  /// Requires a turn.
  ActorTurn pop() {
    const ActorTurn last = std::exchange(turns_[size_--], nobody);
    return size_ == 0 ? last : exchange_first(last);
  }

  /// Requires a turn. A new one usually belongs near the bottom, so the gap sinks all the way
  /// first.
  ActorTurn exchange_first(ActorTurn turn) {
    const ActorTurn earliest = first();
    std::size_t gap = 1;
    for (std::size_t child = 2; child <= size_; child *= 2) {
      child += turns_[child + 1] < turns_[child] ? 1 : 0;
      turns_[gap] = turns_[child];
      gap = child;
    }
    rise(gap, turn);
    return earliest;
  }

 private:
  static constexpr ActorTurn nobody{no_moment, 0};

  void rise(std::size_t gap, ActorTurn turn) {
    for (; gap > 1 && turn < turns_[gap / 2]; gap /= 2) turns_[gap] = turns_[gap / 2];
    turns_[gap] = turn;
  }

  std::vector<ActorTurn> turns_;  ///< From 1, and then `nobody`.
  std::size_t size_ = 0;
};

}  // namespace sortie
