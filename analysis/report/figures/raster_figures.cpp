// A raster's own figures: metrics against samples taken, the picks on a picture of the rock, and
// where along a stream the budget went.
#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/figures.hpp"
#include "analysis/report/figures/scan_picture.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_picks_drawn = 6000;
constexpr std::size_t stream_steps = 100;

Figure picks_figure(const Findings& findings, const Value& preview) {
  const Catalog& catalog = findings.catalog;
  Figure figure{
      "picks", "Where each policy sampled",
      "Yellow marks the samples of trial 0. The false colours are the channels that tell the "
      "points apart best, each stretched between its 1st and 99th percentiles." +
          first_point_sentence(catalog)};
  figure.data = {{"policy", "order", "point", "x", "y"}};

  const std::vector<Layer> picture = picture_scan(preview, figure);
  const std::size_t x = column_index(catalog, "picks", "x");
  const std::size_t y = column_index(catalog, "picks", "y");
  const std::size_t point = column_index(catalog, "picks", "point");
  const std::size_t most_each = most_picks_drawn / findings.featured.size();
  bool is_cut = false;
  for (const std::size_t policy : findings.featured) {
    std::vector<Spot> picks;
    const auto gather = [&](const Block& rows) {
      std::size_t taken = 0;
      while (taken < rows.rows() && rows.trial(taken) == 0) ++taken;
      is_cut |= taken > most_each;
      for (const std::size_t i : evenly_spaced(taken, most_each)) {
        picks.push_back({rows.at(i, x), rows.at(i, y)});
        figure.data.push_back(
            {findings.name(policy), i + 1, rows.at(i, point), rows.at(i, x), rows.at(i, y)});
      }
    };
    findings.store.read({0, policy}, catalog.table_index("picks"), gather, {0, 1});
    add_picks(figure.panels.emplace_back(Panel{{findings.name(policy)}, picture}), picks);
  }
  if (is_cut) {
    figure.caption +=
        fmt::format(" At most {} are drawn for a policy, evenly spaced in order.", most_each);
  }

  arrange_scans(figure);
  return figure;
}

Figure stream_figure(const Findings& findings, double points) {
  const Catalog& catalog = findings.catalog;
  Figure figure{"stream",
                "Where along the scan the budget went",
                fmt::format("The samples taken by each stage of the scan: the mean of {}. A policy "
                            "that rises early has nothing left for what comes later.{}",
                            trials_read(catalog), first_point_sentence(catalog)),
                {"share of the scan (%)", 0, 100},
                {"samples taken", 0}};
  figure.data = {{"policy", "percent_scanned", "samples"}};
  figure.legend = findings.legend();
  Panel& panel = figure.panels.emplace_back();
  const std::size_t point = column_index(catalog, "picks", "point");
  const std::size_t scanned = catalog.metric_index("points");
  for (const std::size_t policy : findings.featured) {
    // Generated rasters may differ in size from trial to trial.
    std::vector<double> lengths(most_trials_read, points);
    double trials = 0;
    for_each_row(findings.store, {0, policy}, "missions", [&](const Block& rows, std::size_t i) {
      lengths[rows.trial(i)] = std::max(points, rows.at(i, scanned));
      ++trials;
    });
    if (trials == 0) continue;
    std::array<double, stream_steps + 1> taken{};
    for_each_row(findings.store, {0, policy}, "picks", [&](const Block& rows, std::size_t i) {
      const double share = rows.at(i, point) / lengths[rows.trial(i)];
      ++taken.at(1 + std::min(stream_steps - 1, static_cast<std::size_t>(share * stream_steps)));
    });
    std::partial_sum(taken.begin(), taken.end(), taken.begin());
    Style style = findings.style(policy);
    Layer line{Mark::line, style};
    style.size = 0.8;
    Layer symbols{Mark::symbols, style};
    for (std::size_t step = 0; step <= stream_steps; ++step) {
      const Spot spot{100.0 * static_cast<double>(step) / stream_steps, taken.at(step) / trials};
      line.spots.push_back(spot);
      if (step % 20 == 1 + 2 * (panel.layers.size() / 2)) symbols.spots.push_back(spot);
      figure.data.push_back({findings.name(policy), spot.x, spot.y});
    }
    panel.layers.insert(panel.layers.end(), {line, symbols});
  }
  return figure;
}

void add_raster_figures(const Findings& findings, Gallery& gallery) {
  const Catalog& catalog = findings.catalog;
  const Value preview = findings.store.preview();
  // It is the one metric that values the quick map, so a trade between dwells needs it.
  const auto is_dwell = [](const Axis& axis) { return axis.name.ends_with("_dwell"); };
  if (std::ranges::any_of(catalog.grid().axes(), is_dwell) &&
      findings.verdicts.front().comparison.metric.name != "map_error") {
    add_sweep_means(findings, catalog.metric_index("map_error"), gallery);
  }
  for (const Verdict& verdict : findings.verdicts) {
    Figure figure =
        progress_figure(findings, verdict.comparison.metric, {"samples"}, "samples taken");
    figure.title = words_for(verdict.comparison.metric) + " against samples taken";
    gallery.figures.push_back(std::move(figure));
  }
  if (gallery.figures.back().data.size() < 2) {
    gallery.notes.emplace_back(
        "For entropy and error against samples taken, run into a new folder with sample counts "
        "such as checkpoints = [2, 5, 10, 20] under [analysis].");
  }
  if (preview["image"].is_null()) {
    gallery.notes.emplace_back("The raster has no positions, so there is no picture of the picks.");
  } else {
    gallery.figures.push_back(picks_figure(findings, preview));
  }
  if (preview["mode"].text() == "stream") {
    gallery.figures.push_back(stream_figure(findings, preview["points"].number()));
  }
  gallery.figures.push_back(time_figure(
      findings, {"quick scan", "long dwells"}, [&](std::size_t point, const MeanOf& mean) {
        const bool returns = to_label(setting_at(catalog, point, "mission.mode")) == "pool";
        const double sampling =
            mean("samples") * (seconds_at(catalog, point, "mission.long_dwell") +
                               (returns ? seconds_at(catalog, point, "mission.move_time") : 0));
        return std::vector{mean("time_used") - sampling, sampling};
      }));
}

const RegisterFigures registered("raster", "missions", add_raster_figures);

}  // namespace
}  // namespace sortie
