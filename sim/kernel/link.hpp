// What the actors of a mission share, beside time. Their Engine makes both.
#pragma once

#include <span>
#include <vector>

#include "sim/time.hpp"

namespace sortie {

/// Lets one actor sleep until another has something for it.
class Signal {
 public:
  virtual ~Signal() = default;
  virtual void wait() = 0;
  /// Wakes the actor that waits, if there is one. Others may run before this returns.
  virtual void notify() = 0;
};

/// A channel whose bandwidth is shared equally by the actors that are sending. It has no latency.
class Link {
 public:
  virtual ~Link() = default;

  /// Sends pieces of these sizes back to back, and returns when all are sent or it is `until`.
  /// Appends the time at which each whole piece ended. The result is what is left of the next one.
  virtual double send(std::span<const double> bytes, Ticks until, std::vector<Ticks>& ends) = 0;
};

}  // namespace sortie
