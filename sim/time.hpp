// Mission time as whole ticks, so that budgets divide exactly: in doubles, 0.2 fits into 100 only
// 499 times.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sortie {

/// One microsecond, or a millionth of a unitless cost.
using Ticks = std::chrono::duration<std::int64_t, std::micro>;

/// About 285 years. Up to here a double holds every tick, which SimGrid and the store rely on.
constexpr double longest_seconds = 9e9;
constexpr Ticks longest_time{9'000'000'000'000'000};

/// A day on Mars.
constexpr Ticks one_sol{88'775'244'000};

/// The time of what does not happen. Mission times can be added to it without overflow.
constexpr Ticks never = Ticks::max() / 2;

constexpr double to_seconds(Ticks time) { return static_cast<double>(time.count()) / 1e6; }

/// The nearest tick. Requires |seconds| <= longest_seconds.
Ticks to_ticks(double seconds);

/// The seconds in text such as "90s", "1.5 min", "13h" or "2sol"; empty if it is no duration.
std::optional<double> parse_duration(std::string_view text);

/// A rounded duration for people, such as "13.7 h".
std::string readable(Ticks time);

}  // namespace sortie
