#include "sim/time.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

namespace sortie {
namespace {

struct Unit {
  double seconds;
  std::array<std::string_view, 5> names;
};

constexpr std::array units{Unit{1e-6, {"us", "µs"}},
                           Unit{1e-3, {"ms"}},
                           Unit{1, {"s", "sec", "secs", "second", "seconds"}},
                           Unit{60, {"min", "m", "mins", "minute", "minutes"}},
                           Unit{3600, {"h", "hr", "hrs", "hour", "hours"}},
                           Unit{86400, {"d", "day", "days"}},
                           Unit{to_seconds(one_sol), {"sol", "sols"}}};

}  // namespace

Ticks to_ticks(double seconds) { return Ticks(std::llround(seconds * 1e6)); }

std::optional<double> parse_duration(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  double number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || !std::isfinite(number)) return std::nullopt;

  std::string name;
  for (const unsigned char letter : text.substr(rest - text.data())) {
    if (letter != ' ') name += static_cast<char>(std::tolower(letter));
  }
  if (name.empty()) return number;
  for (const Unit& unit : units) {
    if (std::ranges::contains(unit.names, name)) return number * unit.seconds;
  }
  return std::nullopt;
}

std::string readable(Ticks time) {
  const double seconds = to_seconds(time);
  if (seconds < 120) return fmt::format("{:.4g} s", seconds);
  if (seconds < 7200) return fmt::format("{:.3g} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace sortie
