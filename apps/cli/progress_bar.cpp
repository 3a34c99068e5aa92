#include "apps/cli/progress_bar.hpp"

#include <cmath>

#include <fmt/format.h>
#include <unistd.h>

#include "sim/config/errors.hpp"

namespace sortie {

ProgressBar::~ProgressBar() {
  if (is_shown_) std::fputs("\r\033[K", stderr);
}

void ProgressBar::show(const Progress& progress) {
  if (isatty(STDERR_FILENO) == 0 || progress.total == 0) return;
  constexpr int width = 24;
  const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  std::string remaining;
  if (share > 0) {
    const double seconds = std::ceil(elapsed.count() * (1 - share) / share);
    remaining = fmt::format(", {} left", readable(to_ticks(std::min(seconds, longest_seconds))));
  }
  // Wrapping is off meanwhile, or a narrow terminal would get a new line each time.
  fmt::print(stderr, "\r\033[?7l[{:.<{}}] {:3.0f}% of {}{}\033[K\033[?7h",
             std::string(static_cast<std::size_t>(share * width), '#'), width,
             std::floor(100 * share), counted(progress.total, "mission"), remaining);
  is_shown_ = true;
}

}  // namespace sortie
