#include "sim/kernel/stepped_mission.hpp"

#include <utility>

#include "sim/kernel/fibers/fiber.hpp"

namespace sortie {

SteppedMission::SteppedMission(std::function<void(SteppedMission&)> mission)
    : mission_(std::move(mission)), group_(std::make_unique<FiberGroup>()) {
  const FiberGroup::Visit visit(*group_);
  fiber_ = std::make_unique<Fiber>([this]() -> Fiber& {
    try {
      if (!is_cancelled_) mission_(*this);
    } catch (...) {
      if (!is_cancelled_) failure_ = std::current_exception();
    }
    return group_->visitor();
  });
  suspended_ = fiber_.get();
}

SteppedMission::~SteppedMission() {
  is_cancelled_ = true;
  resume();
}

bool SteppedMission::resume() {
  if (fiber_->has_ended()) return false;
  const FiberGroup::Visit visit(*group_);
  suspended_->resume();
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  return !fiber_->has_ended();
}

void SteppedMission::suspend() {
  suspended_ = &Fiber::current();
  if (!is_cancelled_) group_->visitor().resume();
  if (is_cancelled_) throw Cancelled();
}

}  // namespace sortie
