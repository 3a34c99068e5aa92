// How missions unfold in any world, at a few sweep points: where their time went, and how a metric
// changes as they go on.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/sweep_view.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_panels = 6;
constexpr std::size_t most_progress_steps = 200;
constexpr double hour = 3600;

/// Shades that no policy has.
constexpr std::array<Colour, 10> use_colours{0x9db4c6, 0x2f4858, 0xc9b27c, 0x6b8f71, 0x8c6d62,
                                             0xb8a9c9, 0xd9a5a0, 0xe08e45, 0x5c6490, 0xa8323e};

/// The checkpoints, and then the mission's end if it lies beyond them.
Curve progress_curve(const Store& store, Cell cell, const Column& metric, const Column& along,
                     std::string_view end_key) {
  const Catalog& catalog = store.catalog();
  const std::size_t x = column_index(catalog, "checkpoints", along.name);
  const std::size_t y = column_index(catalog, "checkpoints", metric.name);
  using Step = std::pair<Estimate, Estimate>;
  std::map<double, Step> by_checkpoint;
  for_each_row(store, cell, "checkpoints", [&](const Block& block, std::size_t row) {
    Step& step = by_checkpoint[block.at(row, 0)];
    step.first.add(block.at(row, x));
    step.second.add(block.at(row, y));
  });
  if (by_checkpoint.empty()) return {};

  Step end;
  const std::size_t end_x = catalog.metric_index(x == 0 ? time_used_metric : along.name);
  const std::size_t end_y = catalog.metric_index(metric.name);
  const double end_time = end_key.empty() ? missing : seconds_at(catalog, cell.point, end_key);
  for_each_row(store, cell, "missions", [&](const Block& block, std::size_t row) {
    end.first.add(end_key.empty() ? block.at(row, end_x) : end_time);
    end.second.add(block.at(row, end_y));
  });
  std::vector<Step> steps;
  steps.reserve(by_checkpoint.size() + 1);
  for (const auto& checkpoint : by_checkpoint) steps.push_back(checkpoint.second);
  if (end.first.mean() > steps.back().first.mean()) steps.push_back(end);

  Curve curve;
  for (const std::size_t step : evenly_spaced(steps.size(), most_progress_steps)) {
    curve.x.push_back(steps[step].first.mean());
    curve.y.push_back(steps[step].second);
  }
  return curve;
}

/// Each use's seconds and then those left unused; empty if the cell has no missions.
std::vector<double> seconds_of(const Findings& findings, Cell cell, const TimeSpent& spent) {
  const std::vector<Estimate> means = summarise(findings.store, cell);
  std::vector<double> seconds = spent(cell.point, [&](std::string_view metric) {
    return means[findings.catalog.metric_index(metric)].mean();
  });
  const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  if (std::isnan(total)) return {};
  const double budget = seconds_at(findings.catalog, cell.point, "mission.time_budget");
  seconds.push_back(std::fmax(paired_difference(budget, total), 0));
  return seconds;
}

void label_time_axis(Figure& figure) {
  double longest = 0;
  for (const Panel& panel : figure.panels) {
    for (const Spot& bar : panel.layers.front().spots) longest = std::max(longest, bar.x2);
  }
  figure.x = {longest > 3 * hour ? "time (h)" : "time (s)", 0};
  if (longest <= 3 * hour) return;
  for (Panel& panel : figure.panels) {
    for (Spot& bar : panel.layers.front().spots) {
      bar.x /= hour;
      bar.x2 /= hour;
    }
  }
}

}  // namespace

Figure time_figure(const Findings& findings, std::vector<std::string> uses,
                   const TimeSpent& spent) {
  const Grid& grid = findings.catalog.grid();
  const SweepPanels panels(findings.catalog, {}, most_panels);
  Figure figure{"time", "Where the time went", "The mean over all trials." + panels.omission};
  for (const std::string& use : uses) {
    const Colour colour = use_colours.at(figure.legend.size() % use_colours.size());
    figure.legend.push_back({use, {colour, Symbol::square}});
  }
  figure.legend.push_back({uses.emplace_back("unused"), {pale_grey, Symbol::square}});
  figure.data = {with_axis_names(grid, {"policy", "use", "seconds"})};

  std::set<std::string> drawn;
  for (std::size_t p = 0; p < panels.offsets.size(); ++p) {
    const std::size_t point = panels.offsets[p];
    Layer bars{Mark::boxes, {}};
    double y = 0;
    for (const std::size_t policy : findings.featured) {
      const std::vector<double> seconds = seconds_of(findings, {point, policy}, spent);
      double x = 0;
      for (std::size_t use = 0; use < seconds.size(); x += seconds[use++]) {
        if (seconds[use] > 0) drawn.insert(uses[use]);
        const Colour colour = figure.legend[use].style.colour;
        bars.spots.push_back({x, y - 0.32, x + seconds[use], y + 0.32, colour});
        figure.data.push_back(
            with_axis_values(grid, point, {findings.name(policy), uses[use], seconds[use]}));
      }
      ++y;
    }
    figure.panels.push_back({panels.titles[p], {bars}});
  }
  std::erase_if(figure.legend, [&](const LegendEntry& use) { return !drawn.contains(use.text); });
  label_time_axis(figure);
  figure.y = Scale::of_rows("", names_of(findings, findings.featured));
  figure.arrange(figure.panels.size() == 4 ? 2 : 3, 0);
  figure.panel_height =
      static_cast<double>(findings.featured.size()) * (figure.panels.size() > 1 ? 20 : 30);
  return figure;
}

Figure progress_figure(const Findings& findings, const Column& metric, const Column& along,
                       std::string x_label, std::string_view end_key) {
  const Grid& grid = findings.catalog.grid();
  const SweepPanels panels(findings.catalog, {}, most_panels);
  Figure figure{
      "progress_" + metric.name,
      words_for(metric) + " as the mission goes on",
      fmt::format("Means of {} at each checkpoint and at the end, with 95% intervals.{}{}",
                  trials_read(findings.catalog), direction_sentence(metric), panels.omission),
      {std::move(x_label)},
      {axis_label(metric)}};
  figure.data = {with_estimate_names(with_axis_names(grid, {"policy", along.name}))};
  for (std::size_t p = 0; p < panels.offsets.size(); ++p) {
    const std::size_t point = panels.offsets[p];
    Panel& panel = figure.panels.emplace_back(Panel{panels.titles[p]});
    for (const std::size_t policy : findings.featured) {
      const Curve curve = progress_curve(findings.store, {point, policy}, metric, along, end_key);
      add_curve(panel, curve, findings.style(policy));
      for (std::size_t i = 0; i < curve.x.size(); ++i) {
        figure.data.push_back(with_estimate(
            with_axis_values(grid, point, {findings.name(policy), curve.x[i]}), curve.y[i]));
      }
    }
  }
  figure.legend = findings.legend();
  figure.arrange(figure.panels.size() == 4 ? 2 : 3, 0.68);
  prefer_log_y(figure);
  return figure;
}

}  // namespace sortie
