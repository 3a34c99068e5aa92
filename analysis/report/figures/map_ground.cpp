#include "analysis/report/figures/map_ground.hpp"

#include <fmt/format.h>

#include "analysis/report/figures/plan_figure.hpp"

namespace sortie {
namespace {

/// Pale, so that routes and samples stand out. Further classes are grey.
constexpr std::array<Colour, 10> class_colours{0xc6d9ec, 0xf6e3b4, 0xb5dcc0, 0xefc0c8, 0xd5c8e8,
                                               0xe0b98f, 0x94c9d4, 0xdfe89c, 0xb8b0a0, 0x9fb0dd};
constexpr Colour bare_ground = 0xf7f3ea;
constexpr Colour closed_ground = 0xd98880;
constexpr Colour finish_colour = 0x00a050;
constexpr Style rock_style{0x6f6f6f, Symbol::circle, 0.6};

Colour class_colour(double label) {
  const auto index = static_cast<std::size_t>(label);
  return index < class_colours.size() ? class_colours.at(index) : pale_grey;
}

/// Level ground has a light of 71.
Colour shaded(Colour colour, double light) {
  if (std::isnan(light)) return colour;
  const double factor = 0.94 + 0.85 * (light - 71) / 100;
  Colour result = 0;
  for (const unsigned shift : {0U, 8U, 16U})
    result |= static_cast<Colour>(std::min(255.0, (colour >> shift & 255U) * factor)) << shift;
  return result;
}

/// From two opposite corners of each.
Layer rectangles(const Value& places, Colour colour) {
  Layer layer{Mark::segments, {colour, Symbol::square, 1.2}};
  const std::vector<Spot> corners = spots_of(places);
  for (std::size_t i = 0; i < corners.size(); i += 2) {
    const Spot& low = corners[i];
    const Spot& high = corners[i + 1];
    for (const double x : {low.x, high.x}) layer.spots.push_back({x, low.y, x, high.y});
    for (const double y : {low.y, high.y}) layer.spots.push_back({low.x, y, high.x, y});
  }
  return layer;
}

Figure map_plan(const Value& preview, const Value::List& picks) {
  const MapFrame frame(preview["map"]);
  Figure figure = frame.figure("plan", "", "");
  const MapGround ground = picture_ground(preview, frame, figure);
  Panel& panel = figure.panels.emplace_back(Panel{{}, {ground.picture}});
  panel.layers.append_range(ground.marks);
  if (const Layer earlier{Mark::symbols, {ink, Symbol::square, 0.6}, spots_of(preview["earlier"])};
      !earlier.spots.empty()) {
    panel.layers.push_back(earlier);
    figure.legend.push_back({"earlier", earlier.style});
  }
  const auto rovers = static_cast<std::size_t>(preview["rovers"].number());
  for (std::size_t rover = 1; rover <= rovers; ++rover) {
    const Colour colour = rover_colours.at((rover - 1) % rover_colours.size());
    Layer route{Mark::line, {colour, Symbol::circle, 0.7}};
    Layer sites{Mark::symbols, {colour, Symbol::circle, picks.size() > 150 ? 0.5 : 0.85}};
    for (const Value& pick : picks) {
      if (pick["rover"] != rover) continue;
      for (const Value& place : pick["route"].list())
        route.spots.push_back(spots_of(place).front());
      if (!pick["order"].is_null()) sites.spots.push_back(route.spots.back());
    }
    if (route.spots.empty()) continue;
    panel.layers.insert(
        panel.layers.end(),
        {route, sites, {Mark::symbols, {colour, Symbol::triangle, 1.4}, {route.spots.front()}}});
    if (rovers > rover_colours.size()) continue;
    figure.legend.push_back(
        {rovers > 1 ? fmt::format("rover {}", rover) : "next sites", sites.style});
    if (rovers == 1) figure.legend.push_back({"start", {colour, Symbol::triangle}});
  }
  frame.arrange(figure, 1);
  frame.add_scale_bar(panel, figure);
  return figure;
}

const RegisterPlanFigure registered("expedition", map_plan);

}  // namespace

MapGround picture_ground(const Value& preview, const MapFrame& frame, Figure& figure) {
  const Value& map = preview["map"];
  const Value::List& classes = preview["classes"].list();
  const bool has_classes = classes.size() > 1;
  bool has_closed = false;
  MapGround ground{frame.picture([&](std::size_t column, std::size_t row) {
                     const double label = MapFrame::pixel(map["labels"], column, row);
                     const double light = MapFrame::pixel(map["relief"], column, row);
                     if (MapFrame::pixel(map["closed"], column, row) == 1) {
                       has_closed = true;
                       return shaded(closed_ground, light);
                     }
                     if (!(label >= 0) && std::isnan(light)) return white;
                     return shaded(has_classes && label >= 0 ? class_colour(label) : bare_ground,
                                   light);
                   }),
                   {rectangles(preview["regions"], ink),
                    rectangles(preview["finish"], finish_colour),
                    {Mark::symbols, rock_style, spots_of(preview["rocks"])}}};

  if (!map["relief"].is_null()) figure.caption += " The ground is lit from the top left.";
  if (!preview["regions"].is_null())
    figure.caption += " A dark rectangle is a region with other rates.";
  for (std::size_t k = 0; has_classes && k < std::min(classes.size(), class_colours.size() + 1);
       ++k) {
    figure.legend.push_back({k < class_colours.size() ? classes[k].text() : "other classes",
                             {class_colour(static_cast<double>(k)), Symbol::square, 1.4}});
  }
  if (has_closed) figure.legend.push_back({"closed ground", {closed_ground, Symbol::square}});
  if (!preview["finish"].is_null())
    figure.legend.push_back({"finish", {finish_colour, Symbol::square}});
  if (!preview["rocks"].is_null()) figure.legend.push_back({"rock", rock_style});
  return ground;
}

}  // namespace sortie
