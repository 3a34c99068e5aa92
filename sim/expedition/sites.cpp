#include "sim/expedition/sites.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

namespace sortie {

std::pair<std::int32_t, std::int32_t> MapGrid::Axis::within(double low, double high) const {
  constexpr double slack = 1e-6;  // A bound on a cell's centre takes that cell in.
  return {std::clamp<double>(std::ceil((low - origin) / step - slack), 0, cells),
          std::clamp<double>(std::floor((high - origin) / step + slack), -1, cells - 1)};
}

std::string MapGrid::Axis::extent() const {
  return fmt::format("from {:.10g} to {:.10g}", origin, place(cells - 1));
}

std::optional<MapCell> MapGrid::cell_at(double at_x, double at_y) const {
  const double column = (at_x - x.origin) / x.step + 0.5;
  const double row = (at_y - y.origin) / y.step + 0.5;
  if (column >= 0 && column < x.cells && row >= 0 && row < y.cells) {
    return MapCell{static_cast<std::int32_t>(column), static_cast<std::int32_t>(row)};
  }
  return std::nullopt;
}

Sites::Sites(std::vector<Position> scattered) {
  Rectangle bounds = Rectangle::empty();
  for (const Position at : scattered) bounds.take_in(at);
  const auto count = static_cast<double>(scattered.size());
  const double spacing = std::max(std::sqrt(bounds.width() * bounds.height() / count),
                                  bounds.length(bounds.longer_side()) / count);
  const auto axis = [&](Coordinate along) {
    const double length = std::max(bounds.length(along), spacing);
    const double cells = std::round(length / spacing);
    const double low = std::midpoint(bounds.low.*along, bounds.high.*along) - length / 2;
    return MapGrid::Axis{static_cast<std::int32_t>(cells), low + length / cells / 2, length / cells,
                         length / cells};
  };
  grid = {axis(&Position::x), axis(&Position::y)};
  scattered_ = std::make_shared<const std::vector<Position>>(std::move(scattered));
}

bool Sites::holds(Position at) const {
  if (!scattered_) return grid.cell_at(at.x, at.y).has_value();
  return std::isfinite(at.x + at.y) &&
         metres_between(at, grid.centre({grid.x.nearest(at.x), grid.y.nearest(at.y)})) <=
             longer_side();
}

std::uint32_t Sites::nearest(Position at) const {
  if (!scattered_) return grid.index({grid.x.nearest(at.x), grid.y.nearest(at.y)});
  const std::int64_t above =
      std::ranges::lower_bound(*scattered_, at.y, {}, &Position::y) - scattered_->begin();
  const Position goal = in_metres(at);
  std::pair<double, std::uint32_t> best{HUGE_VAL, 0};
  for (const int way : {1, -1}) {
    for (std::int64_t site = way > 0 ? above : above - 1;
         site >= 0 && site < std::ssize(*scattered_); site += way) {
      const Position place = in_metres((*scattered_)[site]);
      if ((place.y - goal.y) * (place.y - goal.y) > best.first) break;
      best = std::min(best, {squared_distance(place, goal), site});
    }
  }
  return best.second;
}

std::string Sites::extent() const {
  if (!scattered_) return fmt::format("x {} and y {}", grid.x.extent(), grid.y.extent());
  const auto [left, right] = std::ranges::minmax(*scattered_, {}, &Position::x);
  return fmt::format("x from {:.10g} to {:.10g} and y from {:.10g} to {:.10g}", left.x, right.x,
                     scattered_->front().y, scattered_->back().y);
}

Position read_position(const Section& point, std::string_view what) {
  const Value& value = point.value();
  if (!value.is<Value::List>() || value.list().size() != 2 || !value.list()[0].is<double>() ||
      !value.list()[1].is<double>()) {
    point.expected(fmt::format("{}, as [x, y]", what));
  }
  return {value.list()[0].number(), value.list()[1].number()};
}

}  // namespace sortie
