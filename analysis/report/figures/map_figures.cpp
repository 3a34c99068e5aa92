#include "analysis/report/figures/map_figures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/map_frame.hpp"
#include "analysis/report/figures/map_ground.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_maps = 4;

constexpr Style success_style{0x000000};
constexpr Style undelivered_style{0xe0007a, Symbol::cross};
constexpr Style stop_style{0xf58a00, Symbol::diamond};
constexpr Style looked_style{ink, Symbol::ring, 1.3};
constexpr Style taken_style{0xd1006c, Symbol::circle, 1.05};

/// Those of a rover's samples that reached Earth.
std::vector<Spot> delivered_spots(const Value& rover, const char* part) {
  std::set<std::pair<double, double>> lost;
  for (const Spot& spot : spots_of(rover["undelivered"])) lost.emplace(spot.x, spot.y);
  std::vector<Spot> spots = spots_of(rover[part]);
  std::erase_if(spots, [&](const Spot& spot) { return lost.contains({spot.x, spot.y}); });
  return spots;
}

/// The policies that get a map: the first few that were run.
std::vector<std::size_t> mapped_policies(const Findings& findings, Figure& figure) {
  std::vector<std::size_t> policies = findings.featured;
  std::erase_if(policies,
                [&](std::size_t each) { return findings.store.events({0, each}).is_null(); });
  if (policies.size() <= most_maps) return policies;
  // The baseline and the best.
  const Comparison& comparison = findings.verdicts.front().comparison;
  std::ranges::stable_sort(policies, {}, [&](std::size_t each) {
    return each == comparison.baseline
               ? -1
               : std::ranges::find(comparison.order, each) - comparison.order.begin();
  });
  policies.resize(most_maps);
  std::ranges::sort(policies);
  figure.caption += " Only the baseline and the best policies are drawn.";
  return policies;
}

class RouteFigure {
 public:
  RouteFigure(const Findings& findings, const Value& preview)
      : findings_(findings),
        preview_(preview),
        frame_(preview["map"]),
        figure_(frame_.figure("map", "Routes and samples",
                              "Trial 0. Each route starts at a triangle." +
                                  first_point_sentence(findings.catalog))) {}

  Figure draw() && {
    figure_.data = {{"policy", "rover", "part", "x", "y"}};
    const MapGround ground = picture_ground(preview_, frame_, figure_);
    for (const std::size_t policy : mapped_policies(findings_, figure_)) {
      Panel& panel = figure_.panels.emplace_back(Panel{{findings_.name(policy)}, {ground.picture}});
      std::vector<Layer> in_front = ground.marks;
      std::size_t index = 0;
      for (const Value& rover : stored_events(findings_, policy, "overview"))
        add_rover(rover, policy, index++, panel, in_front);
      panel.layers.append_range(in_front);
    }
    if (is_cut_) figure_.caption += " Only the start of the longest routes is drawn.";
    if (stride_ > 1)
      figure_.caption += fmt::format(" As few as one sample in {} is drawn.", stride_);
    add_legend();
    frame_.arrange(figure_, preview_["rocks"].is_null() ? 0 : 2);
    for (Panel& panel : figure_.panels) frame_.add_scale_bar(panel, figure_);
    return std::move(figure_);
  }

 private:
  void add_rover(const Value& rover, std::size_t policy, std::size_t index, Panel& panel,
                 std::vector<Layer>& in_front) {
    const Colour colour = rover_colours.at(index % rover_colours.size());
    const std::size_t samples =
        spots_of(rover["readings"]).size() + spots_of(rover["failures"]).size();
    const double size = samples > 1000 ? 0.35 : samples > 150 ? 0.5 : 0.75;
    const auto symbols = [&](const char* part, Style style, double scale) {
      return Layer{
          Mark::symbols, {style.colour, style.symbol, scale}, delivered_spots(rover, part)};
    };
    const std::vector<Spot> route = spots_of(rover["route"]);
    panel.layers.push_back({Mark::line, {colour, Symbol::circle, 0.6}, route});
    panel.layers.push_back(symbols("readings", {colour}, size));
    panel.layers.push_back(symbols("failures", {colour}, size));
    panel.layers.push_back(symbols("failures", {white}, size * 0.6));
    in_front.push_back(symbols("successes", success_style, size * 1.2));
    in_front.push_back({Mark::symbols,
                        {undelivered_style.colour, undelivered_style.symbol, size * 1.2},
                        spots_of(rover["undelivered"])});
    in_front.push_back({Mark::symbols, stop_style, spots_of(rover["stops"])});
    in_front.push_back({Mark::symbols, taken_style, spots_of(rover["taken"])});
    in_front.push_back({Mark::symbols, looked_style, spots_of(rover["looked"])});
    if (!route.empty())
      in_front.push_back({Mark::symbols, {colour, Symbol::triangle, 1.2}, {route[0]}});

    for (const char* part : {"route", "successes", "failures", "readings", "undelivered", "stops",
                             "looked", "taken"}) {
      for (const Spot& spot : spots_of(rover[part])) {
        figure_.data.push_back({findings_.name(policy), index + 1, part, spot.x, spot.y});
        seen_.insert(part);
      }
    }
    is_cut_ |= rover["route_is_cut"] == true;
    stride_ = std::max(stride_, rover["sample_stride"].number());
  }

  void add_legend() {
    const auto add_if_seen = [&](const char* part, const char* text, Style style) {
      if (seen_.contains(part)) figure_.legend.push_back({text, style});
    };
    add_if_seen("successes", "success", success_style);
    add_if_seen("failures", "failure", {ink, Symbol::ring});
    add_if_seen("readings", "reading", {rover_colours.front()});
    add_if_seen("undelivered", "never reached Earth", undelivered_style);
    add_if_seen("stops", "raster stop", stop_style);
    add_if_seen("looked", "looked at", looked_style);
    add_if_seen("taken", "taken", taken_style);
    const auto rovers = static_cast<std::size_t>(preview_["rovers"].number());
    for (std::size_t i = 0; rovers <= rover_colours.size() && i < rovers; ++i) {
      figure_.legend.push_back({rovers > 1 ? fmt::format("rover {}", i + 1) : "start",
                                {rover_colours.at(i), Symbol::triangle}});
    }
  }

  const Findings& findings_;
  const Value& preview_;
  MapFrame frame_;
  Figure figure_;
  std::set<std::string> seen_;
  bool is_cut_ = false;
  double stride_ = 1;
};

/// From the least to the greatest of all but the extreme hundredth at each end.
std::pair<double, double> usual_range(const MapFrame& frame, const Value& picture) {
  std::vector<double> values;
  for (std::size_t pixel = 0; pixel < frame.columns() * frame.rows(); ++pixel) {
    const double value = MapFrame::pixel(picture, pixel % frame.columns(), pixel / frame.columns());
    if (!std::isnan(value)) values.push_back(value);
  }
  if (values.empty()) return {0, 1};
  std::ranges::sort(values);
  const std::size_t cut = values.size() / 100;
  if (values[cut] < values[values.size() - 1 - cut])
    return {values[cut], values[values.size() - 1 - cut]};
  return {values.front(), values.back() > values.front() ? values.back() : values.front() + 1};
}

Figure layer_figure(const Findings& findings, const Value& preview, std::size_t place) {
  const MapFrame frame(preview["map"]);
  const Value& layer = preview["map"]["layers"].list()[place];
  const std::string& name = layer["name"].text();
  Figure figure = frame.figure("estimate_" + name, "The map of " + name + " that reached Earth",
                               "Trial 0. Dots are the readings that reached Earth." +
                                   first_point_sentence(findings.catalog));
  const auto [low, high] = usual_range(frame, layer["truth"]);
  figure.colour_bars = {{with_unit(name, layer["unit"].text()), blended(low_to_high), low, high},
                        {with_unit("estimate less truth", layer["unit"].text()),
                         blended(below_to_above), (low - high) / 2, (high - low) / 2}};
  figure.data = {{"policy", "x", "y", "truth", "estimate"}};

  for (const std::size_t policy : mapped_policies(findings, figure)) {
    const Value::List events = stored_events(findings, policy, "estimate");
    const Value estimate = events.empty() ? Value() : events.front()["maps"].list()[place];
    const auto add_panel = [&](const char* title, const ColourBar& bar, double of_estimate,
                               double of_truth) {
      figure.panels.push_back(
          {{title}, {frame.picture([&](std::size_t column, std::size_t row) {
             const double guess = of_estimate == 0 ? 0 : MapFrame::pixel(estimate, column, row);
             return bar.at(guess + of_truth * MapFrame::pixel(layer["truth"], column, row));
           })}});
    };
    add_panel("truth", figure.colour_bars[0], 0, 1);
    figure.panels.back().heading = findings.name(policy);
    add_panel(estimate.is_null() ? "no reading reached Earth" : "estimate", figure.colour_bars[0],
              1, 0);
    add_panel("error", figure.colour_bars[1], 1, -1);
    for (const Value& rover : stored_events(findings, policy, "overview")) {
      for (const char* part : {"readings", "successes", "failures"})
        figure.panels.back().layers.push_back(
            {Mark::symbols, {ink, Symbol::circle, 0.35}, delivered_spots(rover, part)});
    }
    for (std::size_t pixel = 0; pixel < frame.columns() * frame.rows(); ++pixel) {
      const std::size_t column = pixel % frame.columns();
      const std::size_t row = pixel / frame.columns();
      const double truth = MapFrame::pixel(layer["truth"], column, row);
      if (std::isnan(truth)) continue;
      const Spot at = frame.centre(column, row);
      figure.data.push_back(
          {findings.name(policy), at.x, at.y, truth, MapFrame::pixel(estimate, column, row)});
    }
  }
  frame.arrange(figure, 3);
  if (!figure.panels.empty()) frame.add_scale_bar(figure.panels.front(), figure);
  return figure;
}

}  // namespace

Value::List stored_events(const Findings& findings, std::size_t policy, const char* kind) {
  Value events = findings.store.events({0, policy});
  if (events.is_null()) return {};
  std::erase_if(events.as<Value::List>(),
                [&](const Value& event) { return event["event"] != kind; });
  return std::move(events.as<Value::List>());
}

void add_map_figures(const Findings& findings, const Value& preview, Gallery& gallery) {
  gallery.figures.push_back(RouteFigure(findings, preview).draw());
  const Value& layers = preview["map"]["layers"];
  for (std::size_t i = 0; !layers.is_null() && i < layers.list().size(); ++i)
    gallery.figures.push_back(layer_figure(findings, preview, i));
}

}  // namespace sortie
