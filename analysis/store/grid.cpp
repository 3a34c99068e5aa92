#include "analysis/store/grid.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "sim/config/value_text.hpp"

namespace sortie {

Grid::Grid(const Value& scenario) {
  if (const Value* cases = scenario.find("cases")) {
    Axis& axis = axes_.emplace_back(Axis{"case", {}});
    for (const Value::Field& each : cases->table()) axis.values.emplace_back(each.key);
  }
  if (const Value* sweep = scenario.find("sweep")) {
    for (const Value::Field& each : sweep->table()) axes_.push_back({each.key, each.value.list()});
  }
  strides_.resize(axes_.size());
  for (std::size_t axis = axes_.size(); axis-- > 0;) {
    strides_[axis] = points_;
    points_ *= axes_[axis].values.size();
  }
  for (const Axis& axis : axes_) {
    value_texts_.emplace_back(std::from_range, std::views::transform(axis.values, to_inline_toml));
  }
  axes_by_name_.resize(axes_.size());
  std::iota(axes_by_name_.begin(), axes_by_name_.end(), 0);
  std::ranges::sort(axes_by_name_, {}, [&](std::size_t axis) { return axes_[axis].name; });
}

std::optional<std::size_t> Grid::find_axis(std::string_view name) const {
  const auto found = std::ranges::find(axes_, name, &Axis::name);
  if (found == axes_.end()) return std::nullopt;
  return found - axes_.begin();
}

std::string Grid::key(std::size_t point) const {
  std::string text = "[";
  for (const std::size_t axis : axes_by_name_) {
    if (text.size() > 1) text += ", ";
    text += value_texts_[axis][coordinate(point, axis)];
  }
  return text + "]";
}

std::string Grid::label(std::size_t point) const {
  std::string text;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    text += (axis > 0 ? ", " : "") + axes_[axis].name + " = " + to_label(value(point, axis));
  }
  return text;
}

}  // namespace sortie
