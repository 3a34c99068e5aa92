// The sweep points of a study: the cross product of its cases and swept keys.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/config/value.hpp"

namespace sortie {

struct Axis {
  std::string name;  ///< "case", or the swept key.
  Value::List values;
};

/// Points are numbered with the last axis changing fastest. With no axis there is one point.
class Grid {
 public:
  Grid() = default;
  /// From a scenario whose `sweep` maps whole keys to lists. The cases come first.
  explicit Grid(const Value& scenario);

  const std::vector<Axis>& axes() const { return axes_; }
  std::optional<std::size_t> find_axis(std::string_view name) const;
  std::size_t points() const { return points_; }

  /// How far apart two points are that differ by one step along `axis`.
  std::size_t stride(std::size_t axis) const { return strides_[axis]; }
  std::size_t coordinate(std::size_t point, std::size_t axis) const {
    return point / strides_[axis] % axes_[axis].values.size();
  }
  const Value& value(std::size_t point, std::size_t axis) const {
    return axes_[axis].values[coordinate(point, axis)];
  }

  /// The point's values as a TOML list, which names it however the sweep grows or is reordered.
  std::string key(std::size_t point) const;
  /// For people: "case = even, mission.sample_cost = 1".
  std::string label(std::size_t point) const;

 private:
  std::vector<Axis> axes_;
  std::vector<std::size_t> strides_;
  std::vector<std::size_t> axes_by_name_;
  std::vector<std::vector<std::string>> value_texts_;  ///< By axis, as TOML.
  std::size_t points_ = 1;
};

}  // namespace sortie
