// An expedition's own figures: its maps, each rover's timeline, and what
// reached Earth.
#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/figures.hpp"
#include "analysis/report/figures/map_figures.hpp"
#include "sim/config/value_text.hpp"
#include "sim/time.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_timelines = 8;

/// A row of a timeline. The key is that of the rover's overview, or of the preview. Activities have
/// the colours that `time_figure` gives them.
struct Lane {
  const char* key;
  const char* name;
  Colour colour;
};
constexpr std::array<Lane, 9> timeline_lanes{{{"drive", "drive", 0x9db4c6},
                                              {"compute", "decide", 0x2f4858},
                                              {"sample", "sample", 0xc9b27c},
                                              {"raster", "raster scan", 0x6b8f71},
                                              {"ground_wait", "wait for ground", 0x8c6d62},
                                              {"storage_wait", "wait for room", 0xb8a9c9},
                                              {"idle", "wait by choice", 0xd9a5a0},
                                              {"passes", "relay pass", 0x555555},
                                              {"downlink", "downlink", 0xb03a00}}};
constexpr std::size_t activity_lanes = 7;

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
  const Value::List overviews = stored_events(findings, policy, "overview");
  const std::span all(overviews);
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
    const Value starts = setting_at(findings.catalog, point, "rovers.start");
    const bool lists_starts = !starts.is_null() && starts.list().front().is<Value::List>();
    const double rovers = !count.is_null() ? count.number()
                          : lists_starts   ? starts.list().size()
                                           : 1;
    std::vector<double> seconds;
    for (const Lane& lane : std::span(timeline_lanes).first(activity_lanes)) {
      const std::string metric = std::string(lane.key) + "_time";
      seconds.push_back(findings.catalog.find_metric(metric) ? mean(metric) / rovers : 0);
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
  add_map_figures(findings, preview, gallery);

  const auto rovers = static_cast<std::size_t>(preview["rovers"].number());
  const std::size_t policies = std::clamp<std::size_t>(most_timelines / rovers, 1, 4);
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
