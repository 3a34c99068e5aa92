// Places on a plane.
#pragma once

#include <algorithm>
#include <cmath>

namespace sortie {

struct Position {
  double x = 0;
  double y = 0;

  bool operator==(const Position&) const = default;
};

inline double squared_distance(Position a, Position b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

inline double distance(Position a, Position b) { return std::sqrt(squared_distance(a, b)); }

/// That share of the way from `from` to `to`.
inline Position part_way(Position from, Position to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

/// One of a position's two coordinates.
using Coordinate = double Position::*;

/// By default, the whole plane.
struct Rectangle {
  Position low{-HUGE_VAL, -HUGE_VAL};
  Position high{HUGE_VAL, HUGE_VAL};

  static Rectangle empty() { return {{HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL}}; }

  double length(Coordinate along) const { return high.*along - low.*along; }
  double width() const { return high.x - low.x; }
  double height() const { return high.y - low.y; }
  Coordinate longer_side() const { return width() >= height() ? &Position::x : &Position::y; }

  /// Without its high edges, so that rectangles that touch share no position.
  bool holds(Position at) const {
    return at.x >= low.x && at.x < high.x && at.y >= low.y && at.y < high.y;
  }
  Position nearest(Position at) const {
    return {std::clamp(at.x, low.x, high.x), std::clamp(at.y, low.y, high.y)};
  }
  void take_in(Position at) {
    low = {std::min(low.x, at.x), std::min(low.y, at.y)};
    high = {std::max(high.x, at.x), std::max(high.y, at.y)};
  }
};

}  // namespace sortie
