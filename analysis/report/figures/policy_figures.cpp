// The policies side by side, over the whole study: their paired differences and their spread.
#include <algorithm>
#include <numbers>
#include <set>

#include <fmt/format.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/figures.hpp"
#include "sim/config/errors.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_rows = 50;
constexpr std::size_t most_missions_read = 200'000;
constexpr std::size_t most_points_read = 2000;
constexpr std::size_t most_dots = 100;

/// The first of these levels, a row each.
std::vector<std::size_t> lay_out_rows(const Comparison& comparison, std::vector<std::size_t> levels,
                                      Figure& figure) {
  if (levels.size() > most_rows) {
    levels.resize(most_rows);
    figure.caption += fmt::format(" Only the first {} rows are shown.", most_rows);
  }
  std::vector<std::string> names;
  names.reserve(levels.size());
  for (const std::size_t level : levels) names.push_back(comparison.levels[level].name);
  figure.y = Scale::of_rows("", names);
  figure.panel_height = static_cast<double>(levels.size()) * (levels.size() > 12 ? 20 : 32);
  figure.panels.resize(1);
  return levels;
}

/// The fractional parts of multiples of the golden ratio spread evenly, and never repeat a pattern.
double scatter(std::size_t i) { return std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0); }

Figure difference_figure(const Findings& findings, const Comparison& comparison, const char* name) {
  const Column& metric = comparison.metric;
  const std::string& by = comparison.request.by;
  const std::string& baseline = comparison.request.baseline;
  Figure figure{
      name + metric.name,
      fmt::format("Differences in {} from {}", words_for(metric), baseline),
      fmt::format("Each row minus {} in the same trials{}: the mean and its 95% interval.{}",
                  baseline, comparison.conditions > 1 ? ", averaged over the study" : "",
                  direction_sentence(metric)),
      {fmt::format("difference in {} from {}", axis_label(metric), baseline)}};
  if (std::ranges::contains(comparison.levels, Standing::unsettled, &LevelResult::standing)) {
    figure.caption += " A mean with no interval is unsettled.";
  }
  figure.x.rules = {0};
  figure.data = {with_estimate_names({by, "baseline"}, "difference")};
  std::vector<std::size_t> rivals = comparison.order;
  std::erase_if(rivals,
                [&](std::size_t i) { return comparison.levels[i].difference.count() == 0; });
  double y = 0;
  for (const std::size_t i : lay_out_rows(comparison, rivals, figure)) {
    const LevelResult& level = comparison.levels[i];
    const Estimate difference = to_draw(level.difference, level.standing);
    add_interval(figure.panels.front(), y++, difference,
                 by == "policy" ? findings.style(i) : Style());
    figure.data.push_back(with_estimate({level.name, baseline}, difference));
  }
  if (const auto axis = findings.catalog.grid().find_axis(by)) {
    figure.y.label = axis_label(findings.catalog.swept_key(*axis));
  }
  return figure;
}

/// Missions that stand for a large study: the first trials of scattered sweep points.
struct Selection {
  std::set<std::size_t> points;
  std::uint32_t trials;

  Selection(const Catalog& catalog, std::size_t policies) {
    const std::size_t all = catalog.grid().points();
    for (std::size_t i = 0; i < std::min(all, most_points_read); ++i) {
      const auto scattered = static_cast<std::size_t>(scatter(i) * static_cast<double>(all));
      points.insert(all <= most_points_read ? i : scattered);
    }
    trials =
        std::clamp<std::size_t>(most_missions_read / policies / points.size(), 1, catalog.trials());
  }

  std::vector<double> sorted_values(const Store& store, std::size_t policy,
                                    std::size_t metric) const {
    throw_if_interrupted();
    std::vector<double> values;
    for (const std::size_t point : points) {
      values.resize(values.size() + trials);
      store.read_metric({point, policy}, metric, {0, trials}, std::span(values).last(trials));
    }
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    std::sort(values.begin(), values.end());
    return values;
  }
};

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   place - std::floor(place));
}

/// Returns the five quantiles drawn.
std::vector<double> add_box(Panel& panel, double y, const std::vector<double>& sorted,
                            Style style) {
  std::vector<double> q;
  for (const double share : {0.05, 0.25, 0.5, 0.75, 0.95}) q.push_back(quantile(sorted, share));
  Layer dots{Mark::symbols, {faded(style.colour, 0.45), Symbol::circle, 0.45}};
  for (const std::size_t i : evenly_spaced(sorted.size(), most_dots)) {
    dots.spots.push_back({sorted[i], y + 0.5 * (scatter(dots.spots.size()) - 0.5)});
  }
  const double top = y - 0.32;
  const double bottom = y + 0.32;
  const Style outline{ink, style.symbol, 0.55};
  panel.layers.insert(panel.layers.end(),
                      {dots,
                       {Mark::line,
                        outline,
                        {{q[1], top}, {q[3], top}, {q[3], bottom}, {q[1], bottom}, {q[1], top}}},
                       {Mark::segments, outline, {{q[0], y, q[1], y}, {q[3], y, q[4], y}}},
                       {Mark::segments, {ink, style.symbol, 1.3}, {{q[2], top, q[2], bottom}}}});
  return q;
}

Figure distribution_figure(const Findings& findings, const Verdict& verdict) {
  const Catalog& catalog = findings.catalog;
  const Column& metric = verdict.comparison.metric;
  Figure figure{
      "distribution_" + metric.name,
      "The spread of " + words_for(metric),
      fmt::format(
          "Single missions{}. A box spans the quartiles and marks the median; whiskers reach "
          "the 5th and 95th percentiles. Dots are up to {} missions, evenly spaced in rank.{}",
          catalog.grid().points() > 1 ? ", with all sweep points together" : "", most_dots,
          direction_sentence(metric)),
      {axis_label(metric)}};
  const std::vector<std::size_t> policies =
      lay_out_rows(verdict.comparison, verdict.comparison.order, figure);
  const Selection selection(catalog, policies.size());
  if (selection.points.size() < catalog.grid().points() || selection.trials < catalog.trials()) {
    figure.caption += fmt::format(" From the first {} of {}.", counted(selection.trials, "trial"),
                                  counted(selection.points.size(), "sweep point"));
  }

  figure.data = {{"policy", "missions", "least", "p5", "p25", "median", "p75", "p95", "greatest"}};
  double least = missing;
  double greatest = missing;
  for (std::size_t row = 0; row < policies.size(); ++row) {
    const std::vector<double> values =
        selection.sorted_values(findings.store, policies[row], verdict.metric);
    if (values.empty()) continue;
    const std::vector<double> q = add_box(figure.panels.front(), static_cast<double>(row), values,
                                          findings.style(policies[row]));
    figure.data.push_back({findings.name(policies[row]), values.size(), values.front(), q[0], q[1],
                           q[2], q[3], q[4], values.back()});
    least = std::fmin(least, values.front());
    greatest = std::fmax(greatest, values.back());
  }
  figure.x.is_log = least > 0 && greatest > 30 * least;
  if (figure.x.is_log) figure.x.label += ", log scale";
  return figure;
}

}  // namespace

void add_answer_figure(const Findings& findings, const Verdict& answer, Gallery& gallery) {
  gallery.figures.push_back(difference_figure(findings, answer.comparison, "answer_"));
}

void add_policy_figures(const Findings& findings, const Verdict& verdict, Gallery& gallery) {
  gallery.figures.push_back(difference_figure(findings, verdict.comparison, "difference_"));
  gallery.figures.push_back(distribution_figure(findings, verdict));
}

}  // namespace sortie
