#include "analysis/report/figures/scan_picture.hpp"

#include <ranges>
#include <set>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/map_frame.hpp"
#include "analysis/report/figures/plan_figure.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

constexpr std::array<Colour, 3> target_colours{0xff2bd1, 0x00e676, 0x00e5ff};
constexpr Colour pick_colour = 0xfff95c;

/// Red against green is lost on many readers. These differ in lightness and from blue to orange.
constexpr std::array<Colour, 3> channel_colours{0x1d5fd6, 0xf58a00, 0xf2f2f2};

/// Lays the channels' colours over one another like light. Levels run from 0 to 255.
Colour blend(const std::array<double, 3>& levels) {
  if (levels[0] < 0) return faded(white, 0);
  Colour colour = 0;
  for (const int shift : {16, 8, 0}) {
    double darkness = 1;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      darkness *= 1 - levels.at(i) / 255 * (channel_colours.at(i) >> shift & 255) / 255;
    }
    colour |= static_cast<Colour>(std::lround(255 * (1 - darkness))) << shift;
  }
  return colour;
}

/// A raster with fewer than three channels repeats them in its preview.
std::size_t distinct_channels(const Value& image) {
  const Value::List& names = image["channels"].list();
  return names[1] == names[0] ? 1 : names[2] == names[0] || names[2] == names[1] ? 2 : 3;
}

Layer picture_of(const Value& image, const Figure& figure) {
  const std::size_t channels = distinct_channels(image);
  const auto width = static_cast<std::size_t>(image["width"].number());
  const auto height = static_cast<std::size_t>(image["height"].number());
  return picture_layer(figure.x, figure.y, width, height, [&](std::size_t column, std::size_t row) {
    const auto level = [&](const char* part) {
      return image[part].list()[row * width + column].number();
    };
    return blend(
        {level("red"), channels > 1 ? level("green") : 0, channels > 2 ? level("blue") : 0});
  });
}

/// The edges between those of the picture's cells and the rest.
std::vector<Spot> outline_of(const Value& cells, const Value& image, const Figure& figure) {
  const double width = image["width"].number();
  const double height = image["height"].number();
  std::set<std::pair<double, double>> inside;
  for (const Value& cell : cells.list())
    inside.emplace(std::fmod(cell.number(), width), std::floor(cell.number() / width));
  const auto x = [&](double column) {
    return std::lerp(figure.x.low, figure.x.high, column / width);
  };
  const auto y = [&](double row) { return std::lerp(figure.y.low, figure.y.high, row / height); };
  std::vector<Spot> edges;
  for (const auto& [column, row] : inside) {
    for (const double far : {0, 1}) {
      if (!inside.contains({column - 1 + 2 * far, row}))
        edges.push_back({x(column + far), y(row), x(column + far), y(row + 1)});
      if (!inside.contains({column, row - 1 + 2 * far}))
        edges.push_back({x(column), y(row + far), x(column + 1), y(row + far)});
    }
  }
  return edges;
}

Figure scan_plan(const Value& preview, const Value::List& picks) {
  Figure figure{"plan", "", ""};
  Panel& panel = figure.panels.emplace_back(Panel{{}, picture_scan(preview, figure)});
  if (const std::vector<Spot> earlier = spots_of(preview["earlier"]); !earlier.empty()) {
    panel.layers.push_back({Mark::symbols, {white, Symbol::square, 0.9}, earlier});
    panel.layers.push_back({Mark::symbols, {ink, Symbol::square, 0.6}, earlier});
    figure.legend.push_back({"earlier", {ink, Symbol::square, 0.6}});
  }
  std::vector<Spot> spots;
  for (const Value& pick : picks) spots.push_back({pick["x"].number(), pick["y"].number()});
  add_picks(panel, spots);
  figure.legend.push_back({"next long dwells", {pick_colour}});
  arrange_scans(figure);
  return figure;
}

const RegisterPlanFigure registered("raster", scan_plan);

}  // namespace

std::vector<Layer> picture_scan(const Value& preview, Figure& figure) {
  const Value& image = preview["image"];
  std::string unit = to_label(preview["position_unit"]);
  if (unit.empty()) unit = "in the file's unit";
  figure.x = {axis_label({"x", unit}), image["x_min"].number(), image["x_max"].number()};
  figure.y = {axis_label({"y", unit}), image["y_min"].number(), image["y_max"].number()};
  figure.x.has_grid = figure.y.has_grid = false;
  figure.y.is_reversed = unit == "pixel";
  const Value::List& channels = image["channels"].list();
  for (std::size_t i = 0; i < distinct_channels(image); ++i) {
    const Colour shade = i + 1 < channel_colours.size() ? channel_colours.at(i) : 0xcfcfcf;
    figure.legend.push_back({channels[i].text(), {shade, Symbol::square}});
  }
  std::vector layers{picture_of(image, figure)};
  if (image["targets"].is_null()) return layers;
  for (const auto [target, colour] : std::views::zip(image["targets"].table(), target_colours)) {
    layers.push_back(
        {Mark::segments, {colour, Symbol::ring, 0.9}, outline_of(target.value, image, figure)});
    figure.legend.push_back({"target " + target.key, {colour, Symbol::ring}});
  }
  figure.caption += " Targets are outlined.";
  return layers;
}

/// Rings leave a sampled grain in sight; a crowd of them would not. Black edges suit any ground.
void add_picks(Panel& panel, const std::vector<Spot>& picks) {
  const std::vector<Style> rings{{0x000000, Symbol::ring, 1.5},
                                 {0x000000, Symbol::ring, 1},
                                 {pick_colour, Symbol::ring, 1.25}};
  const std::vector<Style> dots{{0x000000, Symbol::circle, 0.7},
                                {pick_colour, Symbol::circle, 0.45}};
  for (const Style& style : picks.size() > 60 ? dots : rings) {
    panel.layers.push_back({Mark::symbols, style, picks});
  }
}

void arrange_scans(Figure& figure) {
  const double shape = (figure.y.high - figure.y.low) / (figure.x.high - figure.x.low);
  const double drawn_shape = std::clamp(shape, 0.12, 3.0);
  if (drawn_shape != shape) figure.caption += " The two axes differ in scale.";
  const std::size_t per_row = shape < 0.3 ? 1 : shape < 0.6 || figure.panels.size() == 4 ? 2 : 3;
  figure.arrange(shape > 1.5 || (figure.panels.size() > 6 && shape > 0.6) ? 4 : per_row,
                 drawn_shape, std::min(760.0, 380 / drawn_shape));
}

}  // namespace sortie
