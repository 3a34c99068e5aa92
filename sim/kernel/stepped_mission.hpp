// A mission that a caller outside drives, one decision at a time. It runs on a fiber of its own, in
// any world. Its policy shows the caller what it sees, calls `suspend`, and returns the caller's
// answer.
#pragma once

#include <exception>
#include <functional>
#include <memory>

#include "sim/kernel/fibers/fiber.hpp"

namespace sortie {

/// Any thread may drive it, from its own stack and one at a time. It cannot use SimGrid.
class SteppedMission {
 public:
  explicit SteppedMission(std::function<void(SteppedMission&)> mission);
  SteppedMission(const SteppedMission&) = delete;
  SteppedMission& operator=(const SteppedMission&) = delete;
  /// Unwinds all the actors of a mission that has not ended.
  ~SteppedMission();

  /// Runs the mission until it is suspended, or else returns false. Rethrows its exception.
  bool resume();

  /// For any of the mission's actors. Returns at the next `resume`, and no time has then passed.
  void suspend();
  /// Starts to load what `resume` will need. A thousand missions do not fit the nearer caches.
  void prefetch() const;

 private:
  std::function<void(SteppedMission&)> mission_;
  FiberGroup group_;
  std::unique_ptr<Fiber> fiber_;
  Fiber* suspended_ = nullptr;
  const char* frame_ = nullptr;  ///< Where on its stack it is suspended.
  bool is_cancelled_ = false;
  std::exception_ptr failure_;
};

}  // namespace sortie
