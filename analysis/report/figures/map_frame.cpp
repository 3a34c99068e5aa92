#include "analysis/report/figures/map_frame.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/report/drawing/scale.hpp"
#include "analysis/report/figures/elements.hpp"

namespace sortie {
namespace {

std::string length_text(double metres) {
  return metres > 999.9 ? fmt::format("{:.4g} km", metres / 1000) : fmt::format("{:.4g} m", metres);
}

/// `axis` is the centre of the first cell, and the step.
Scale map_scale(const char* name, const Value& axis, std::size_t cells, const double* metres) {
  const double step = axis.list()[1].number();
  const double low = axis.list()[0].number() - step / 2;
  Scale scale{name, low, low + step * static_cast<double>(cells)};
  scale.has_grid = false;
  if (metres == nullptr) return scale;
  const std::string unit = length_text(*metres);
  scale.label = with_unit(name, unit.starts_with("1 ") ? unit.substr(2) : "units of " + unit);
  return scale;
}

}  // namespace

MapFrame::MapFrame(const Value& map)
    : map_(map),
      columns_(map["labels"].list().front().list().size()),
      rows_(map["labels"].list().size()) {
  const bool has_scale = !map["metres"].is_null();
  if (has_scale) metres_ = spots_of(map["metres"]).front();
  x_ = map_scale("x", map["x"], columns_, has_scale ? &metres_.x : nullptr);
  y_ = map_scale("y", map["y"], rows_, has_scale ? &metres_.y : nullptr);
  y_.is_reversed = map["is_image"] == true;
}

Spot MapFrame::centre(std::size_t column, std::size_t row) const {
  return {std::lerp(x_.low, x_.high, (column + 0.5) / columns_),
          std::lerp(y_.low, y_.high, (row + 0.5) / rows_)};
}

double MapFrame::pixel(const Value& picture, std::size_t column, std::size_t row) {
  if (picture.is_null() || picture.list()[row].list()[column].is_null()) return missing;
  return picture.list()[row].list()[column].number();
}

Figure MapFrame::figure(std::string name, std::string title, std::string caption) const {
  return {std::move(name), std::move(title), std::move(caption), x_, y_};
}

Layer MapFrame::picture(const std::function<Colour(std::size_t, std::size_t)>& colour) const {
  return picture_layer(x_, y_, columns_, rows_, colour);
}

/// In the bottom right corner, on white.
void MapFrame::add_scale_bar(Panel& panel, const Figure& figure) const {
  if (map_["metres"].is_null()) return;
  const double width = x_.high - x_.low;
  const std::vector<Tick> round = round_ticks(0, width * metres_.x, 5);
  if (round.size() < 2) return;
  const auto x_at = [&](double pixels) { return x_.high - width * pixels / figure.panel_width; };
  const auto y_at = [&](double pixels) {
    const double share = pixels / figure.panel_height;
    return std::lerp(y_.low, y_.high, y_.is_reversed ? 1 - share : share);
  };
  const double length = round[1].at / metres_.x / width * figure.panel_width;
  const double middle = 8 + std::max(length, 44.0) / 2;
  panel.layers.push_back(
      {Mark::boxes,
       {},
       {{x_at(2 * middle - 4), y_at(4), x_at(4), y_at(29), white},
        {x_at(middle + length / 2), y_at(8), x_at(middle - length / 2), y_at(11), ink}}});
  panel.labels.push_back({x_at(middle), y_at(20), length_text(round[1].at)});
}

void MapFrame::arrange(Figure& figure, std::size_t per_row) const {
  const double shape = (y_.high - y_.low) * metres_.y / ((x_.high - x_.low) * metres_.x);
  const double drawn = std::clamp(shape, 0.12, 3.0);
  if (drawn != shape) figure.caption += " The two axes differ in scale.";
  if (per_row == 0) per_row = shape < 0.4 ? 1 : shape > 1.5 ? 4 : figure.panels.size() == 3 ? 3 : 2;
  figure.arrange(per_row, drawn, std::min(760.0, 480 / drawn));
}

std::vector<Spot> spots_of(const Value& places) {
  std::vector<Spot> spots;
  for (std::size_t i = 0; !places.is_null() && i < places.list().size(); i += 2)
    spots.push_back({places.list()[i].number(), places.list()[i + 1].number()});
  return spots;
}

}  // namespace sortie
