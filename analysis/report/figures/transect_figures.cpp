// A transect's own figures: the error round a change, alarms, and where the samples and time went.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/figures.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr std::size_t alarm_bins = 40;
constexpr std::size_t most_classes = 20;
constexpr std::size_t most_sample_dots = 6000;

std::vector<double> numbers_in(const Value& list) {
  std::vector<double> numbers;
  if (list.is_null()) return numbers;
  for (const Value& item : list.list()) numbers.push_back(item.number());
  return numbers;
}

/// The foraging paper's Figure 5.
Figure change_figure(const Findings& findings, const Verdict& verdict, double before) {
  const Column& metric = verdict.comparison.metric;
  Figure figure{"change_" + metric.name,
                words_for(metric) + " before and after the change",
                fmt::format("Means of {}, with 95% intervals.{}{}", trials_read(findings.catalog),
                            direction_sentence(metric), first_point_sentence(findings.catalog)),
                Scale::of_names("", {fmt::format("before (at {:g} s)", before), "at the end"}),
                {axis_label(metric)}};
  figure.data = {with_estimate_names({"policy", "when"})};
  const std::size_t column = column_index(findings.catalog, "checkpoints", metric.name);
  const double width = 0.7 / static_cast<double>(findings.featured.size());
  Layer bars{Mark::boxes, {}};
  Layer intervals{Mark::segments, {ink, Symbol::circle, 0.8}};
  double left = -0.35;
  for (const std::size_t policy : findings.featured) {
    std::array<Estimate, 2> errors;
    for_each_row(findings.store, {0, policy}, "checkpoints", [&](const Block& rows, std::size_t i) {
      if (rows.at(i, 0) == before) errors[0].add(rows.at(i, column));
    });
    for_each_row(findings.store, {0, policy}, "missions", [&](const Block& rows, std::size_t i) {
      errors[1].add(rows.at(i, verdict.metric));
    });
    for (const int when : {0, 1}) {
      const Estimate& error = errors.at(when);
      const double middle = when + left + width / 2;
      const Colour colour = findings.style(policy).colour;
      bars.spots.push_back({middle - 0.46 * width, 0, middle + 0.46 * width, error.mean(), colour});
      intervals.spots.push_back({middle, error.low(), middle, error.high()});
      figure.data.push_back(
          with_estimate({findings.name(policy), when == 0 ? "before" : "end"}, error));
    }
    figure.legend.push_back(
        {findings.name(policy), {findings.style(policy).colour, Symbol::square}});
    left += width;
  }
  if (std::ranges::none_of(intervals.spots, [](const Spot& bar) { return bar.y < 0; })) {
    figure.y.low = 0;
  }
  figure.panels = {{{}, {bars, intervals}}};
  figure.panel_height = 240;
  return figure;
}

Figure alarm_figure(const Findings& findings, const std::vector<double>& changes) {
  Figure figure{"alarms",
                "When the alarms came",
                fmt::format("All the alarms of {}, for the policies that raised any. {}{}",
                            trials_read(findings.catalog),
                            changes.empty() ? "The scenario sets no change."
                                            : "A dashed line marks a change.",
                            first_point_sentence(findings.catalog)),
                {"time (s)", 0, 0},
                {"alarms", 0}};
  figure.x.rules = changes;
  figure.data = {{"policy", "from", "to", "alarms"}};
  const std::size_t time_used = findings.catalog.metric_index("time_used");
  double& end = figure.x.high;
  for (const std::size_t policy : findings.featured) {
    for_each_row(findings.store, {0, policy}, "missions", [&](const Block& rows, std::size_t i) {
      end = std::max(end, rows.at(i, time_used));
    });
  }
  const Value budget = findings.store.preview()["time_budget"];
  if (!budget.is_null() && budget.number() < 1.25 * end) end = budget.number();
  std::erase_if(figure.x.rules, [&](double time) { return time > end; });

  const double width = end / alarm_bins;
  for (const std::size_t policy : findings.featured) {
    std::array<double, alarm_bins> counts{};
    for_each_row(findings.store, {0, policy}, "alarms", [&](const Block& rows, std::size_t i) {
      ++counts.at(static_cast<std::size_t>(std::fmin(rows.at(i, 0) / width, alarm_bins - 1)));
    });
    if (std::ranges::max(counts) == 0) continue;
    Layer bars{Mark::boxes, {}};
    for (const double count : counts) {
      const double from = width * static_cast<double>(bars.spots.size());
      bars.spots.push_back({from, 0, from + width, count, findings.style(policy).colour});
      figure.data.push_back({findings.name(policy), from, from + width, count});
    }
    figure.panels.push_back({{findings.name(policy)}, {bars}});
  }
  figure.arrange(2, 0.35);
  return figure;
}

Figure samples_figure(const Findings& findings, const Value& preview) {
  Figure figure{"samples",
                "Where the samples went",
                "Each mark is a sample in trial 0." + first_point_sentence(findings.catalog),
                {"time (s)", 0}};
  std::vector<std::string> classes;
  std::map<std::string, double> rows;
  for (const Value& name : preview["classes"].list()) {
    if (classes.size() == most_classes) break;
    rows[name.text()] = static_cast<double>(classes.size());
    classes.push_back(name.text());
  }
  if (const std::size_t all = preview["classes"].list().size(); all > most_classes) {
    figure.caption += fmt::format(" The first {} of {} classes are shown.", most_classes, all);
  }

  figure.data = {{"policy", "time", "class", "outcome"}};
  const std::size_t most_each = most_sample_dots / findings.featured.size();
  double last_time = 0;
  for (const std::size_t policy : findings.featured) {
    const Value events = findings.store.events({0, policy});
    if (events.is_null()) continue;
    Layer marks{Mark::segments, {findings.style(policy).colour, Symbol::circle, 0.8}};
    std::size_t shown = 0;
    for (const Value& event : events.list()) {
      if (event["event"].text() != "reading" || shown == most_each) continue;
      ++shown;
      const double time = event["time"].number();
      last_time = std::max(last_time, time);
      figure.data.push_back({findings.name(policy), time, event["cue"], event["reading"]});
      if (const auto row = rows.find(event["cue"].text()); row != rows.end()) {
        marks.spots.push_back({time, row->second - 0.3, time, row->second + 0.3});
      }
    }
    double taken = 0;
    findings.store.read_metric({0, policy}, findings.catalog.metric_index("samples"), {0, 1},
                               {&taken, 1});
    const auto all = static_cast<std::size_t>(std::fmax(taken, static_cast<double>(shown)));
    const std::string cut = shown < all ? fmt::format("the first {} of ", shown) : "";
    figure.panels.push_back(
        {{fmt::format("{}: {}{}", findings.name(policy), cut, counted(all, "sample"))}, {marks}});
  }
  figure.x.rules = numbers_in(preview["change_times"]);
  std::erase_if(figure.x.rules, [&](double time) { return time > last_time; });
  if (!figure.x.rules.empty()) figure.caption += " A dashed line marks a change.";
  figure.y = Scale::of_rows("class", classes);
  figure.arrange(figure.panels.size() > 3 ? 2 : 1, 0, 620);
  figure.panel_height = 17 * static_cast<double>(classes.size());
  return figure;
}

void add_transect_figures(const Findings& findings, Gallery& gallery) {
  const Value preview = findings.store.preview();
  const Verdict& verdict = findings.verdicts.front();
  const std::vector<double> changes = numbers_in(preview["change_times"]);
  std::vector<double> checkpoints;
  findings.store.read({0, 0}, findings.catalog.table_index("checkpoints"),
                      [&](const Block& rows) {
                        for (std::size_t i = 0; i < rows.rows() && rows.trial(i) == 0; ++i) {
                          checkpoints.push_back(rows.at(i, 0));
                        }
                      },
                      {0, 1});

  if (!changes.empty()) {
    const auto after = std::ranges::upper_bound(checkpoints, changes.front());
    if (after != checkpoints.begin()) {
      gallery.figures.push_back(change_figure(findings, verdict, *std::prev(after)));
    } else {
      gallery.notes.push_back(
          fmt::format("For the error before and after the change, run into a new folder with "
                      "checkpoints = [{:g}] under "
                      "[analysis].",
                      changes.front()));
    }
  }
  if (checkpoints.size() > 1) {
    gallery.figures.push_back(
        progress_figure(findings, verdict.comparison.metric, {"checkpoint"}, "time (s)"));
  }
  gallery.figures.push_back(alarm_figure(findings, changes));
  gallery.figures.push_back(samples_figure(findings, preview));
  gallery.figures.push_back(
      time_figure(findings, {"searching", "sampling"}, [&](std::size_t point, const MeanOf& mean) {
        const double sampling =
            mean("samples") * seconds_at(findings.catalog, point, "mission.sample_cost");
        return std::vector{mean("time_used") - sampling, sampling};
      }));
}

const RegisterFigures registered("transect", "missions", add_transect_figures);

}  // namespace
}  // namespace sortie
