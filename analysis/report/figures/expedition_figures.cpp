// An expedition's own figures: routes and samples on the map, each rover's timeline, and what
// reached Earth.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/figures.hpp"
#include "sim/config/value_text.hpp"
#include "sim/time.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_maps = 4;
constexpr std::size_t most_timelines = 8;

/// Pale, so that routes and samples stand out. Further classes are grey.
constexpr std::array<Colour, 10> class_colours{0xc6d9ec, 0xf6e3b4, 0xb5dcc0, 0xefc0c8, 0xd5c8e8,
                                               0xe0b98f, 0x94c9d4, 0xdfe89c, 0xb8b0a0, 0x9fb0dd};
constexpr std::array<Colour, 6> rover_colours{0x1b4f9c, 0xb03a00, 0x00684a,
                                              0x7b2a82, 0x6b5500, 0x444444};

/// A row of a timeline. The key is that of the rover's overview, or of the preview. Activities have
/// the colours that `time_figure` gives them.
struct Lane {
  const char* key;
  const char* name;
  Colour colour;
};
constexpr std::array<Lane, 8> timeline_lanes{{{"drive", "drive", 0x9db4c6},
                                              {"compute", "decide", 0x2f4858},
                                              {"sample", "sample", 0xc9b27c},
                                              {"raster", "raster scan", 0x6b8f71},
                                              {"ground_wait", "wait for ground", 0x8c6d62},
                                              {"storage_wait", "wait for room", 0xb8a9c9},
                                              {"passes", "relay pass", 0x555555},
                                              {"downlink", "downlink", 0xb03a00}}};
constexpr std::size_t activity_lanes = 6;

/// The unit that suits a mission of this length.
struct TimeAxis {
  explicit TimeAxis(const Value& preview) {
    const double seconds = preview["time_budget"].number();
    const char* unit = seconds > 72 * 3600 ? "sol" : seconds > 3 * 3600 ? "h" : "s";
    label = fmt::format("time ({})", unit);
    unit_seconds = parse_duration(fmt::format("1{}", unit)).value_or(1);
  }

  std::string label;
  double unit_seconds;
};

std::vector<Spot> spots_of(const Value& places) {
  std::vector<Spot> spots;
  const Value::List& numbers = places.list();
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    spots.push_back({numbers[i].number(), numbers[i + 1].number()});
  }
  return spots;
}

Colour class_colour(double label) {
  if (label < 0) return faded(white, 0);
  const auto index = static_cast<std::size_t>(label);
  return index < class_colours.size() ? class_colours.at(index) : pale_grey;
}

/// `axis` is the centre of the first cell, and the step.
Scale map_scale(const char* label, const Value& axis, std::size_t cells) {
  const double step = axis.list()[1].number();
  const double low = axis.list()[0].number() - step / 2;
  Scale scale{label, low, low + step * static_cast<double>(cells)};
  scale.has_grid = false;
  return scale;
}

void add_rover(const Value& rover, Colour colour, double symbol_size, Panel& panel,
               std::vector<Layer>& in_front) {
  const std::vector<Spot> route = spots_of(rover["route"]);
  panel.layers.push_back({Mark::line, {colour, Symbol::circle, 0.5}, route});
  const std::vector<Spot> failures = spots_of(rover["failures"]);
  panel.layers.push_back({Mark::symbols, {colour, Symbol::circle, symbol_size}, failures});
  panel.layers.push_back({Mark::symbols, {white, Symbol::circle, symbol_size * 0.6}, failures});
  in_front.push_back(
      {Mark::symbols, {0x000000, Symbol::circle, symbol_size * 1.2}, spots_of(rover["successes"])});
  in_front.push_back({Mark::symbols, {0xd0103a, Symbol::cross, 1}, spots_of(rover["stops"])});
  if (!route.empty())
    in_front.push_back({Mark::symbols, {colour, Symbol::triangle, 1.2}, {route[0]}});
}

Layer region_outlines(const Value& preview) {
  Layer layer{Mark::segments, {ink, Symbol::square, 1.2}};
  const Value* regions = preview.find("regions");
  const std::vector<Spot> corners = regions != nullptr ? spots_of(*regions) : std::vector<Spot>();
  for (std::size_t i = 0; i < corners.size(); i += 2) {
    const Spot& low = corners[i];
    const Spot& high = corners[i + 1];
    for (const double x : {low.x, high.x}) layer.spots.push_back({x, low.y, x, high.y});
    for (const double y : {low.y, high.y}) layer.spots.push_back({low.x, y, high.x, y});
  }
  return layer;
}

void label_map(const Value& preview, bool has_stops, Figure& figure) {
  const Value::List& classes = preview["classes"].list();
  for (std::size_t k = 0; k < std::min(classes.size(), class_colours.size() + 1); ++k) {
    figure.legend.push_back({k < class_colours.size() ? classes[k].text() : "other classes",
                             {class_colour(static_cast<double>(k)), Symbol::square, 1.4}});
  }
  figure.legend.push_back({"success", {0x000000}});
  figure.legend.push_back({"failure", {ink, Symbol::ring}});
  if (has_stops) figure.legend.push_back({"raster stop", {0xd0103a, Symbol::cross}});
  const auto rovers = static_cast<std::size_t>(preview["rovers"].number());
  for (std::size_t i = 0; rovers <= rover_colours.size() && i < rovers; ++i) {
    figure.legend.push_back(
        {fmt::format("rover {}", i + 1), {rover_colours.at(i), Symbol::triangle}});
  }
}

Figure map_figure(const Findings& findings, const Value& preview) {
  const Value& map = preview["map"];
  const Value::List& rows = map["labels"].list();
  const std::size_t columns = rows.front().list().size();
  Figure figure{
      "map", "Routes and samples",
      "Trial 0. Each route starts at a triangle." + first_point_sentence(findings.catalog),
      map_scale("x", map["x"], columns), map_scale("y", map["y"], rows.size())};
  figure.y.is_reversed = map["is_image"] == true;
  figure.data = {{"policy", "rover", "part", "x", "y"}};
  const Layer ground = picture_layer(figure.x, figure.y, columns, rows.size(),
                                     [&](std::size_t column, std::size_t row) {
                                       return class_colour(rows[row].list()[column].number());
                                     });

  const Layer regions = region_outlines(preview);
  if (!regions.spots.empty()) figure.caption += " A dark rectangle is a region with other rates.";

  bool has_stops = false;
  bool is_cut = false;
  double stride = 1;
  for (const std::size_t policy : findings.featured) {
    const Value overviews = findings.store.events({0, policy});
    if (overviews.is_null() || figure.panels.size() == most_maps) continue;
    Panel& panel = figure.panels.emplace_back(Panel{{findings.name(policy)}, {ground}});
    std::vector<Layer> in_front{regions};
    std::size_t index = 0;
    for (const Value& rover : overviews.list()) {
      add_rover(rover, rover_colours.at(index++ % rover_colours.size()), columns > 100 ? 0.35 : 0.5,
                panel, in_front);
      for (const char* part : {"route", "successes", "failures", "stops"}) {
        for (const Spot& spot : spots_of(rover[part])) {
          figure.data.push_back({findings.name(policy), index, part, spot.x, spot.y});
        }
      }
      has_stops |= !rover["stops"].list().empty();
      is_cut |= rover["route_is_cut"] == true;
      stride = std::max(stride, rover["sample_stride"].number());
    }
    panel.layers.insert(panel.layers.end(), in_front.begin(), in_front.end());
  }
  if (is_cut) figure.caption += " Only the start of the longest routes is drawn.";
  if (stride > 1) figure.caption += fmt::format(" As few as one sample in {} is drawn.", stride);
  if (findings.featured.size() > most_maps) figure.caption += " Further policies are left out.";
  label_map(preview, has_stops, figure);

  const double shape = (figure.y.high - figure.y.low) / (figure.x.high - figure.x.low);
  const double drawn_shape = std::clamp(shape, 0.12, 3.0);
  if (drawn_shape != shape) figure.caption += " The two axes differ in scale.";
  figure.arrange(shape < 0.4   ? 1
                 : shape > 1.5 ? 4
                               : 2,
                 drawn_shape, std::min(760.0, 480 / drawn_shape));
  return figure;
}

/// A skyline in row `y`, as high as the share of each slice. Any share at all stays visible.
Layer skyline(const Value::List& shares, double slice, double y, Colour colour) {
  constexpr double levels = 6;
  const auto height = [&](std::size_t i) {
    return shares[i].number() > 0 ? (2 + std::round(shares[i].number() * (levels - 2))) / levels
                                  : 0;
  };
  const double base = y + 0.4;
  Layer layer{Mark::polygon, {colour}, {{0, base}}};
  for (std::size_t first = 0, end = 0; first < shares.size(); first = end) {
    while (end < shares.size() && height(end) == height(first)) ++end;
    for (const std::size_t edge : {first, end}) {
      layer.spots.push_back({slice * static_cast<double>(edge), base - 0.8 * height(first)});
    }
  }
  layer.spots.push_back({layer.spots.back().x, base});
  return layer;
}

Figure timeline_figure(const Findings& findings, const Value& preview, std::size_t policy) {
  const double seconds = preview["time_budget"].number();
  const TimeAxis time(preview);
  const double length = seconds / time.unit_seconds;
  Figure figure{"timeline_" + findings.name(policy),
                "Each rover's time under " + findings.name(policy),
                "Trial 0. The taller a mark, the more of that stretch of time the activity took." +
                    first_point_sentence(findings.catalog),
                {time.label, 0, length}};
  figure.data = {{"rover", "activity", "from_seconds", "share"}};
  const Value overviews = findings.store.events({0, policy});
  if (overviews.is_null()) return figure;
  const std::span all(overviews.list());
  const std::span rovers = all.first(std::min(all.size(), most_timelines));
  if (rovers.size() < all.size()) figure.caption += " Further rovers are left out.";

  const auto shares_of = [&](const Value& rover, const Lane& lane) {
    const Value* own = rover["timeline"].find(lane.key);
    return own != nullptr ? own : preview.find(lane.key);
  };
  for (const Value& rover : rovers) figure.panels.push_back({{"rover " + rover["rover"].text()}});
  std::vector<std::string> names;
  for (const Lane& lane : timeline_lanes) {
    bool is_used = false;
    for (std::size_t i = 0; i < rovers.size(); ++i) {
      const Value* found = shares_of(rovers[i], lane);
      if (found == nullptr) continue;
      is_used = true;
      const Value::List& shares = found->list();
      const auto slices = static_cast<double>(shares.size());
      figure.panels[i].layers.push_back(
          skyline(shares, length / slices, static_cast<double>(names.size()), lane.colour));
      for (std::size_t slice = 0; slice < shares.size(); ++slice) {
        if (shares[slice].number() == 0) continue;
        figure.data.push_back({i + 1, lane.key, seconds * slice / slices, shares[slice]});
      }
    }
    if (is_used) names.emplace_back(lane.name);
  }
  figure.y = Scale::of_rows("", names);
  figure.arrange(1, 0, 740);
  figure.panel_height = 18.0 * static_cast<double>(names.size());
  return figure;
}

/// It runs to the deadline, since data go on arriving after the rovers have stopped.
Figure fleet_progress_figure(const Findings& findings, const Value& preview) {
  const TimeAxis time(preview);
  Figure figure = progress_figure(findings, findings.verdicts.front().comparison.metric,
                                  {"checkpoint"}, time.label, "mission.time_budget");
  for (Panel& panel : figure.panels) {
    for (Layer& layer : panel.layers) {
      for (Spot& spot : layer.spots) {
        spot.x /= time.unit_seconds;
        spot.x2 /= time.unit_seconds;
      }
    }
  }
  return figure;
}

Figure rover_time_figure(const Findings& findings) {
  std::vector<std::string> uses;
  for (const Lane& lane : std::span(timeline_lanes).first(activity_lanes))
    uses.emplace_back(lane.name);
  Figure figure = time_figure(findings, uses, [&](std::size_t point, const MeanOf& mean) {
    const Value count = setting_at(findings.catalog, point, "rovers.count");
    std::vector<double> seconds;
    for (const Lane& lane : std::span(timeline_lanes).first(activity_lanes)) {
      seconds.push_back(mean(std::string(lane.key) + "_time") /
                        (count.is_null() ? 1 : count.number()));
    }
    return seconds;
  });
  figure.title = "Where a rover's time went";
  return figure;
}

void add_expedition_figures(const Findings& findings, Gallery& gallery) {
  const Value preview = findings.store.preview();
  if (const std::size_t delivered = findings.catalog.metric_index("delivered_samples");
      delivered != findings.verdicts.front().metric) {
    add_sweep_means(findings, delivered, gallery);
  }
  gallery.figures.push_back(fleet_progress_figure(findings, preview));
  gallery.figures.push_back(map_figure(findings, preview));

  const auto rovers = static_cast<std::size_t>(preview["rovers"].number());
  const std::size_t policies = std::clamp<std::size_t>(most_timelines / rovers, 1, most_maps);
  for (std::size_t i = 0; i < std::min(policies, findings.featured.size()); ++i) {
    gallery.figures.push_back(timeline_figure(findings, preview, findings.featured[i]));
  }
  if (policies < findings.featured.size()) {
    gallery.notes.emplace_back(
        "Not every policy has a timeline. The trace command replays any mission.");
  }
  gallery.figures.push_back(rover_time_figure(findings));
}

const RegisterFigures registered("expedition", "missions", add_expedition_figures);

}  // namespace
}  // namespace sortie
