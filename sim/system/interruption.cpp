#include "sim/system/interruption.hpp"

#include <utility>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {
thread_local std::stop_token watched;
}

void watch_for_interruption(std::stop_token stop) { watched = std::move(stop); }

void throw_if_interrupted() {
  if (watched.stop_requested()) throw Interrupted();
}

}  // namespace sortie
