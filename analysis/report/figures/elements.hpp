// What the figures have in common: labels, means with intervals, and bounded reading of the store.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/report/findings.hpp"

namespace sortie {

/// "time (s)", or "samples" where there is no unit.
std::string with_unit(const std::string& text, const std::string& unit);

/// A metric or a swept key in plain words: "KL divergence".
std::string words_for(const Column& column);

/// "KL divergence (nats)"
std::string axis_label(const Column& column);

/// " Lower is better.", or nothing.
std::string direction_sentence(const Column& metric);

/// " At the first sweep point only: case = even.", or nothing if there is only one.
std::string first_point_sentence(const Catalog& catalog);

/// A panel's title for one axis of a sweep point: "sample cost = 2 s".
std::string setting_title(const Catalog& catalog, std::size_t point, std::size_t axis);

/// Up to `most` of 0 … count − 1, evenly spaced, with the first and the last.
std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most);

std::vector<std::string> names_of(const Findings& findings, std::span<const std::size_t> policies);

/// A row of a figure's data: the names or values of a grid's axes, and then `rest`.
Value::List with_axis_names(const Grid& grid, const Value::List& rest);
Value::List with_axis_values(const Grid& grid, std::size_t point, const Value::List& rest);

/// `row` followed by the estimate's columns, or by their names.
Value::List with_estimate(Value::List row, const Estimate& estimate);
Value::List with_estimate_names(Value::List row, const std::string& mean = "mean");

/// Means along x, with their 95% intervals as a band.
struct Curve {
  std::vector<double> x;
  std::vector<Estimate> y;
};
void add_curve(Panel& panel, const Curve& curve, Style style);

/// A mean on a horizontal line that spans its 95% interval.
void add_interval(Panel& panel, double y, const Estimate& estimate, Style style);

/// `width` by `height` cells that fill the two scales, each in `colour(column, row)`.
Layer picture_layer(const Scale& x, const Scale& y, std::size_t width, std::size_t height,
                    const std::function<Colour(std::size_t, std::size_t)>& colour);

/// Takes a log scale if all that is drawn is positive, and spans orders of magnitude.
void prefer_log_y(Figure& figure);

/// Figures of single missions rest on this many trials at most.
constexpr std::uint32_t most_trials_read = 5000;

/// "50 trials", or "the first 5,000 trials".
std::string trials_read(const Catalog& catalog);

/// Visits the rows of a table, for the first `most_trials_read` trials.
void for_each_row(const Store& store, Cell cell, std::string_view table,
                  const std::function<void(const Block&, std::size_t row)>& visit);

/// A column's place in a table.
std::size_t column_index(const Catalog& catalog, std::string_view table, std::string_view column);

/// A key's value at a sweep point, such as that of "mission.mode"; nothing if it has none.
Value setting_at(const Catalog& catalog, std::size_t point, std::string_view key);
/// The same for a time; `missing` if it has none.
double seconds_at(const Catalog& catalog, std::size_t point, std::string_view key);

using MeanOf = std::function<double(std::string_view metric)>;
using TimeSpent = std::function<std::vector<double>(std::size_t point, const MeanOf&)>;

/// Where the time went, at a few sweep points. `spent` is given the point and a policy's mean of
/// each metric, by name, and returns the seconds for each of `uses`. What is left of
/// mission.time_budget is drawn as unused.
Figure time_figure(const Findings& findings, std::vector<std::string> uses, const TimeSpent& spent);

/// A metric of the "checkpoints" table against the column `along`, for a few sweep points. A
/// mission ends at its `time_used`, or at the time of the setting `end_key` if that is given.
Figure progress_figure(const Findings& findings, const Column& metric, const Column& along,
                       std::string x_label, std::string_view end_key = {});

}  // namespace sortie
