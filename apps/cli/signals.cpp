#include "apps/cli/signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

std::atomic<bool> is_polled = false;
std::atomic<bool> stop_requested = false;

void on_signal(int /*signal*/) {
  if (!is_polled || stop_requested.exchange(true)) std::_Exit(interrupted_status);
}

}  // namespace

void handle_signals() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
  std::signal(SIGXFSZ, SIG_IGN);  // A file-size limit is then an error, like a full disk.
}

GracefulStop::~GracefulStop() { is_polled = false; }

void GracefulStop::poll() {
  constexpr int most_polls = 6;
  is_polled = true;
  if (!stop_requested) return;
  if (++polls_since_signal_ > most_polls) std::_Exit(interrupted_status);
  throw Interrupted();
}

}  // namespace sortie
