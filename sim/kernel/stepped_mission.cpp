#include "sim/kernel/stepped_mission.hpp"

#include <utility>

#include "sim/system/prefetch.hpp"

namespace sortie {

SteppedMission::SteppedMission(std::function<void(SteppedMission&)> mission)
    : mission_(std::move(mission)) {
  const FiberGroup::Visit visit(group_);
  fiber_ = std::make_unique<Fiber>([this]() -> Fiber& {
    try {
      if (!is_cancelled_) mission_(*this);
    } catch (...) {
      if (!is_cancelled_) failure_ = std::current_exception();
    }
    return group_.visitor();
  });
  suspended_ = fiber_.get();
}

SteppedMission::~SteppedMission() {
  is_cancelled_ = true;
  resume();
}

// Every return after a switch is mispredicted, so neither side leaves a call open.
[[gnu::flatten]] bool SteppedMission::resume() {
  if (fiber_->has_ended()) return false;
  const FiberGroup::Visit visit(group_);
  suspended_->resume();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return !fiber_->has_ended();
}

void SteppedMission::prefetch() const {
  group_.prefetch();
  __builtin_prefetch(fiber_.get());
  if (frame_ != nullptr) prefetch_bytes(frame_ - 192, 768);
}

[[gnu::flatten]] void SteppedMission::suspend() {
  frame_ = static_cast<const char*>(__builtin_frame_address(0));
  suspended_ = &group_.running();
  if (!is_cancelled_) group_.visitor().resume();
  if (is_cancelled_) throw Cancelled();
}

}  // namespace sortie
