#include "sim/kernel/engine.hpp"

#include <stdexcept>

namespace sortie {

void Engine::refuse_duration() {
  throw std::runtime_error("an actor would wait beyond the end of the clock");
}

std::exception_ptr Engine::deadlock() {
  return std::make_exception_ptr(std::runtime_error("the mission's actors are deadlocked"));
}

}  // namespace sortie
