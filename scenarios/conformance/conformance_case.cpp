#include "scenarios/conformance/conformance_case.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace sortie {

void require_alike(const Transcript& first, const Transcript& second, std::string_view complaint) {
  if (first == second) return;
  const auto [one, other] = std::ranges::mismatch(first, second);
  throw std::runtime_error(fmt::format("{}: first \"{}\", then \"{}\"", complaint,
                                       one == first.end() ? "the end" : *one,
                                       other == second.end() ? "the end" : *other));
}

void require_within(Ticks time_used, Ticks time, std::int64_t samples_used, std::int64_t samples) {
  if (time_used > time) {
    throw std::runtime_error(
        fmt::format("it used a time of {} out of {}", to_seconds(time_used), to_seconds(time)));
  }
  if (samples_used > samples) {
    throw std::runtime_error(fmt::format("it took {} samples out of {}", samples_used, samples));
  }
}

std::string transcribe(std::size_t site, const Decision& decision) {
  std::string line = fmt::format("{} site {}", decision.sample ? "sample" : "pass", site);
  if (!std::isnan(decision.score)) line += fmt::format(", score {}", decision.score);
  if (!std::isnan(decision.threshold)) line += fmt::format(", threshold {}", decision.threshold);
  return line;
}

}  // namespace sortie
