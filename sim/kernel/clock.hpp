// Time as mission code sees it. That code simply blocks, whichever clock it runs on.
#pragma once

#include "sim/time.hpp"

namespace sortie {

class Clock {
 public:
  virtual ~Clock() = default;

  /// From 0 at the mission's start.
  Ticks now() const { return now_; }
  /// Returns when `duration` has passed.
  virtual void spend(Ticks duration) = 0;

 protected:
  Ticks now_{0};
};

/// For an actor that shares nothing: an integer, with no event queue.
class SoloClock final : public Clock {
 public:
  void spend(Ticks duration) override { now_ += duration; }
};

}  // namespace sortie
