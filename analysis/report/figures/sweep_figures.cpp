// How a metric changes over a sweep: lines with bands for one key, maps for two, panels for more.
#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/figures.hpp"
#include "analysis/report/figures/sweep_view.hpp"
#include "analysis/tables/comparison_text.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_line_panels = 12;
constexpr std::size_t most_line_values = 120;
constexpr std::size_t most_named_values = 24;
constexpr std::size_t most_map_panels = 36;
constexpr std::size_t most_map_cells = 9000;
constexpr std::size_t most_map_values = 50;

/// ColorBrewer's brown to blue-green, which holds for colour-blind readers.
constexpr std::array<Colour, 11> worse_to_better{0x543005, 0x8c510a, 0xbf812d, 0xdfc27d,
                                                 0xf6e8c3, 0xf0f0f0, 0xc7eae5, 0x80cdc1,
                                                 0x35978f, 0x01665e, 0x003c30};
/// In the order of `Standing`.
constexpr std::array<Colour, 5> standing_colours{0x01665e, pale_grey, 0xd8943a, white, white};

using EstimateAt = std::function<Estimate(std::size_t point, std::size_t policy)>;

EstimateAt means_of(const Findings& findings, std::size_t metric) {
  return [&findings, metric](std::size_t point, std::size_t policy) {
    throw_if_interrupted();
    return summarise(findings.store, {point, policy})[metric];
  };
}

/// Values that grow by factors, as 0.1, 1, 10 do, crowd the start of a linear axis.
bool suits_log_scale(const std::vector<double>& ascending) {
  const double low = ascending.front();
  const double high = ascending.back();
  return low > 0 && high >= 20 * low && ascending[(ascending.size() - 1) / 2] < 0.3 * high;
}

/// Draws each policy along one key: as curves, or for named values as rows of intervals. The figure
/// comes with the metric's scale as its y.
Figure along_key(Figure figure, const Findings& findings, std::size_t axis,
                 const std::vector<std::size_t>& policies, const EstimateAt& estimate_at) {
  const Grid& grid = findings.catalog.grid();
  SweptKey key(findings.catalog, axis, most_line_values);
  const bool is_named = key.numbers.empty();
  if (is_named) key = SweptKey(findings.catalog, axis, most_named_values);
  const SweepPanels panels(findings.catalog, {axis}, most_line_panels);
  figure.caption += key.omission + panels.omission;
  figure.data = {with_estimate_names(with_axis_names(grid, {"policy"}))};

  const auto lanes = static_cast<double>(policies.size());
  for (std::size_t p = 0; p < panels.offsets.size(); ++p) {
    Panel& panel = figure.panels.emplace_back(Panel{panels.titles[p]});
    double lane = 0;
    for (const std::size_t policy : policies) {
      const double shift = 0.7 * ((lane++ + 0.5) / lanes - 0.5);
      Curve curve{key.numbers, {}};
      for (const std::size_t offset : key.offsets) {
        const std::size_t point = panels.offsets[p] + offset;
        const double y = static_cast<double>(curve.y.size()) + shift;
        const Estimate& estimate = curve.y.emplace_back(estimate_at(point, policy));
        if (is_named) add_interval(panel, y, estimate, findings.style(policy));
        const Value::List row = with_axis_values(grid, point, {findings.name(policy)});
        if (estimate.count() > 0) figure.data.push_back(with_estimate(row, estimate));
      }
      if (!is_named) add_curve(panel, curve, findings.style(policy));
    }
  }

  for (const std::size_t policy : policies) {
    figure.legend.push_back({findings.name(policy), findings.style(policy)});
  }
  figure.arrange(figure.panels.size() == 4 ? 2 : 3, 0.62);
  if (is_named) {
    figure.x = std::exchange(figure.y, Scale::of_rows(key.label, key.names));
    figure.panel_height = static_cast<double>(key.names.size()) * (16 + 9 * lanes);
    return figure;
  }
  figure.x.is_log = suits_log_scale(key.numbers);
  figure.x.label = key.label + (figure.x.is_log ? ", log scale" : "");
  if (figure.y.rules.empty()) prefer_log_y(figure);
  return figure;
}

/// " Lower is better.", and a warning for a metric that cannot rank different budgets.
std::string reading_advice(const Column& metric) {
  return direction_sentence(metric) +
         (metric.needs_equal_samples
              ? " It drifts with the number of samples, so compare it at equal budgets only."
              : "");
}

Figure mean_lines(const Findings& findings, std::size_t column, std::size_t axis) {
  const Column& metric = findings.catalog.tables.front().columns[column];
  const std::string key = words_for(findings.catalog.swept_key(axis));
  return along_key({"sweep_" + metric.name,
                    fmt::format("{} by {}", words_for(metric), key),
                    "Means with 95% intervals." + reading_advice(metric),
                    {},
                    {axis_label(metric)}},
                   findings, axis, findings.featured, means_of(findings, column));
}

void add_difference_lines(const Findings& findings, const Verdict& verdict, std::size_t axis,
                          Gallery& gallery) {
  const Comparison& comparison = verdict.comparison;
  const Column& metric = comparison.metric;
  const std::string key = words_for(findings.catalog.swept_key(axis));
  std::vector<std::size_t> rivals = findings.featured;
  std::erase(rivals, comparison.baseline);
  const std::string& baseline = findings.name(comparison.baseline);
  Figure differences{
      "sweep_difference_" + metric.name,
      fmt::format("Differences in {} from {}, by {}", words_for(metric), baseline, key),
      fmt::format(
          "Each policy minus {} in the same trials: means with 95% intervals, which are not "
          "corrected for their number. A mean with no interval is unsettled.{}",
          baseline, direction_sentence(metric)),
      {},
      {fmt::format("difference in {} from {}", axis_label(metric), baseline)}};
  differences.y.rules = {0};
  gallery.figures.push_back(
      along_key(differences, findings, axis, rivals, [&](std::size_t point, std::size_t policy) {
        const ConditionResult& result = comparison.levels[policy].conditions[point];
        return to_draw(result.difference, result.standing);
      }));
}

/// Lays out a group of panels for each of `subjects`, with a cell for each sweep point.
class Maps {
 public:
  Maps(const Catalog& catalog, const std::vector<std::size_t>& axes,
       std::vector<std::string> subjects)
      : subjects_(std::move(subjects)),
        panels_(catalog, axes, std::min<std::size_t>(18, most_map_panels / subjects_.size())),
        x_(catalog, axes[0], most_values(catalog.grid().axes()[axes[1]].values.size())),
        y_(catalog, axes[1], most_values(x_.offsets.size())) {}

  void for_each_cell(
      const std::function<void(std::size_t subject, std::size_t point)>& visit) const {
    Figure unused;
    paint(unused, [&](std::size_t subject, std::size_t point) {
      visit(subject, point);
      return white;
    });
  }

  void paint(Figure& figure,
             const std::function<Colour(std::size_t subject, std::size_t point)>& colour_of) const {
    const std::size_t settings = panels_.offsets.size();
    for (std::size_t subject = 0; subject < subjects_.size(); ++subject) {
      for (std::size_t p = 0; p < settings; ++p) {
        Panel& panel = figure.panels.emplace_back(Panel{panels_.titles[p], {{Mark::boxes, {}}}});
        if (settings == 1) panel.title = {subjects_[subject]};
        if (settings > 1 && p == 0) panel.heading = subjects_[subject];
        for (std::size_t cell = 0; cell < x_.offsets.size() * y_.offsets.size(); ++cell) {
          const std::size_t column = cell % x_.offsets.size();
          const std::size_t row = cell / x_.offsets.size();
          const double left = static_cast<double>(column) - 0.5;
          const double bottom = static_cast<double>(row) - 0.5;
          const std::size_t point = panels_.offsets[p] + x_.offsets[column] + y_.offsets[row];
          panel.layers.front().spots.push_back(
              {left, bottom, left + 1, bottom + 1, colour_of(subject, point)});
        }
      }
    }
    figure.x = Scale::of_names(x_.label, x_.names);
    figure.y = Scale::of_names(y_.label, y_.names);
    const std::size_t side_by_side = subjects_.size() == 4 ? 2 : 3;
    figure.arrange(settings == 1 ? side_by_side : std::min<std::size_t>(settings, 6), 1, 300);
    figure.caption += " Each swept value takes one step along its axis." + x_.omission +
                      y_.omission + panels_.omission;
  }

 private:
  std::size_t most_values(std::size_t across) const {
    const std::size_t cells = most_map_cells / subjects_.size() / panels_.offsets.size();
    const auto side = static_cast<std::size_t>(std::sqrt(cells));
    return std::min(most_map_values, std::max(side, cells / across));
  }

  std::vector<std::string> subjects_;
  SweepPanels panels_;
  SweptKey x_;
  SweptKey y_;
};

Figure mean_maps(const Findings& findings, std::size_t column,
                 const std::vector<std::size_t>& axes) {
  const Grid& grid = findings.catalog.grid();
  const Column& metric = findings.catalog.tables.front().columns[column];
  Figure figure{
      "map_" + metric.name, words_for(metric) + " over the sweep",
      "The mean at each sweep point; white where there is none." + reading_advice(metric)};
  ColourBar& bar = figure.colour_bars.emplace_back();
  bar = {axis_label(metric), {low_to_high.begin(), low_to_high.end()}, missing, missing};
  figure.data = {with_estimate_names(with_axis_names(grid, {"policy"}))};

  const Maps maps(findings.catalog, axes, names_of(findings, findings.featured));
  std::vector<double> means;
  maps.for_each_cell([&](std::size_t subject, std::size_t point) {
    const Estimate estimate = means_of(findings, column)(point, findings.featured[subject]);
    means.push_back(estimate.mean());
    if (!std::isfinite(estimate.mean())) return;
    bar.low = std::fmin(bar.low, estimate.mean());
    bar.high = std::fmax(bar.high, estimate.mean());
    const std::string& policy = findings.name(findings.featured[subject]);
    figure.data.push_back(with_estimate(with_axis_values(grid, point, {policy}), estimate));
  });
  if (bar.high == bar.low) bar.high += 1;
  auto mean = means.begin();
  maps.paint(figure, [&](std::size_t, std::size_t) { return bar.at(*mean++); });
  return figure;
}

struct Pairing {
  std::string policy;
  std::string against;
  const LevelResult* result;
};

/// The leader against each of the others, as the foraging paper has it; then those against the
/// baseline.
std::vector<Pairing> pairings(const Findings& findings, const Verdict& verdict) {
  constexpr std::size_t most_pairings = 12;
  const Comparison& comparison = verdict.comparison;
  std::vector<Pairing> pairs;
  pairs.reserve(most_pairings);
  for (const Duel& duel : verdict.duels) {
    pairs.push_back({findings.name(duel.level), findings.name(duel.against), &duel.result});
  }
  for (const std::size_t policy : findings.featured) {
    const std::size_t leader = verdict.comparison.order.front();
    const bool is_shown =
        !verdict.duels.empty() && (policy == leader || comparison.baseline == leader);
    const LevelResult& level = comparison.levels[policy];
    if (is_shown || level.difference.count() == 0 || pairs.size() == most_pairings) continue;
    pairs.push_back({level.name, findings.name(comparison.baseline), &level});
  }
  return pairs;
}

void add_difference_maps(const Findings& findings, const Verdict& verdict,
                         const std::vector<std::size_t>& axes, Gallery& gallery) {
  const std::vector<Pairing> pairs = pairings(findings, verdict);
  if (pairs.empty()) return;
  const Grid& grid = findings.catalog.grid();
  const Column& metric = verdict.comparison.metric;
  std::vector<std::string> subjects;
  subjects.reserve(pairs.size());
  for (const Pairing& pair : pairs) subjects.push_back(pair.policy + " against " + pair.against);
  const Maps maps(findings.catalog, axes, subjects);

  const Value::List header = with_axis_names(grid, {"policy", "against"});
  std::vector<Value::List> data{with_estimate_names(header, "difference")};
  data.back().insert(data.back().end(), {"p_holm", "verdict"});
  double largest = 0;
  bool is_tested = false;
  maps.for_each_cell([&](std::size_t subject, std::size_t point) {
    const ConditionResult& cell = pairs[subject].result->conditions[point];
    if (std::isfinite(cell.difference.mean())) {
      largest = std::max(largest, std::abs(cell.difference.mean()));
    }
    is_tested |= cell.standing != Standing::untested;
    const Value::List row =
        with_axis_values(grid, point, {pairs[subject].policy, pairs[subject].against});
    data.push_back(with_estimate(row, to_draw(cell.difference, cell.standing)));
    data.back().insert(data.back().end(),
                       {cell.adjusted_p, standing_word(cell.standing, metric.better)});
  });

  const std::string win = standing_word(Standing::win, metric.better);
  const std::string loss = standing_word(Standing::loss, metric.better);
  Figure heat{
      "difference_map_" + metric.name, "Differences in " + words_for(metric) + " over the sweep",
      fmt::format("The first policy named minus the second, in the same trials. Green is {} "
                  "for the first, and brown is {}.",
                  win, loss)};
  if (largest == 0) largest = 1;
  ColourBar& bar = heat.colour_bars.emplace_back();
  bar = {"difference in " + axis_label(metric),
         {worse_to_better.begin(), worse_to_better.end()},
         -largest,
         largest};
  if (metric.better == Better::lower) std::ranges::reverse(bar.colours);
  heat.data = data;
  maps.paint(heat, [&](std::size_t subject, std::size_t point) {
    return bar.at(pairs[subject].result->conditions[point].difference.mean());
  });
  gallery.figures.push_back(std::move(heat));
  if (!is_tested) return;

  Figure wins{
      "win_map_" + metric.name, "Wins, ties and losses on " + words_for(metric),
      "Paired t-tests at the 5% level, with Holm's correction over all the sweep points of "
      "each pair of policies. A tie means that no difference was shown. White has no verdict."};
  wins.legend = {{"first policy " + win, {standing_colours[0], Symbol::square}},
                 {"tie", {standing_colours[1], Symbol::square}},
                 {"first policy " + loss, {standing_colours[2], Symbol::square}}};
  wins.data = std::move(data);
  maps.paint(wins, [&](std::size_t subject, std::size_t point) {
    return standing_colours.at(static_cast<int>(pairs[subject].result->conditions[point].standing));
  });
  gallery.figures.push_back(std::move(wins));
}

}  // namespace

void add_sweep_means(const Findings& findings, std::size_t metric, Gallery& gallery) {
  const std::vector<std::size_t> axes = axes_to_plot(findings.catalog.grid());
  if (axes.size() == 1) gallery.figures.push_back(mean_lines(findings, metric, axes.front()));
  if (axes.size() == 2) gallery.figures.push_back(mean_maps(findings, metric, axes));
}

void add_sweep_figures(const Findings& findings, const Verdict& verdict, Gallery& gallery) {
  const std::vector<std::size_t> axes = axes_to_plot(findings.catalog.grid());
  if (axes.size() == 2) add_difference_maps(findings, verdict, axes, gallery);
  add_sweep_means(findings, verdict.metric, gallery);
  if (axes.size() == 1) add_difference_lines(findings, verdict, axes.front(), gallery);
}

}  // namespace sortie
