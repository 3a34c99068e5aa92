#include "analysis/report/figures/sweep_view.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "analysis/report/figures/elements.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/time.hpp"

namespace sortie {
namespace {

std::vector<double> numbers_of(const Axis& axis) {
  std::vector<double> numbers;
  for (const Value& value : axis.values) {
    std::optional<double> number;
    if (value.is<double>()) number = value.number();
    if (value.is<std::string>() && axis.name != "case") number = parse_duration(value.text());
    if (!number || !std::isfinite(*number)) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

/// The unit that all of a key's times are written in, such as "sol"; failing that, seconds.
std::string shared_time_unit(const Axis& axis) {
  const auto unit_of = [](const Value& time) {
    const std::string text = to_label(time);
    return text.substr(text.find_last_of("0123456789. ") + 1);
  };
  const std::string unit = unit_of(axis.values.front());
  const auto shares_it = [&](const Value& time) { return unit_of(time) == unit; };
  return !unit.empty() && std::ranges::all_of(axis.values, shares_it) ? unit : "s";
}

std::vector<std::size_t> varying_axes(const Grid& grid) {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
    if (grid.axes()[axis].values.size() > 1) axes.push_back(axis);
  }
  return axes;
}

}  // namespace

SweptKey::SweptKey(const Catalog& catalog, std::size_t axis, std::size_t most_values) {
  const Grid& grid = catalog.grid();
  const Axis& swept = grid.axes()[axis];
  std::vector<double> all = numbers_of(swept);
  const bool has_text = std::ranges::any_of(swept.values, &Value::is<std::string>);
  Column key = catalog.swept_key(axis);
  if (!all.empty() && has_text) {
    key.unit = shared_time_unit(swept);
    for (double& time : all) time /= parse_duration("1" + key.unit).value_or(1);
  }
  label = axis_label(key);

  std::vector<std::size_t> order(swept.values.size());
  std::iota(order.begin(), order.end(), 0);
  if (!all.empty()) std::ranges::sort(order, {}, [&](std::size_t i) { return all[i]; });
  for (const std::size_t place : evenly_spaced(order.size(), most_values)) {
    const std::size_t i = order[place];
    offsets.push_back(i * grid.stride(axis));
    names.push_back(all.empty() ? to_label(swept.values[i]) : fmt::format("{:.6g}", all[i]));
    if (!all.empty()) numbers.push_back(all[i]);
  }
  if (offsets.size() < order.size()) {
    omission = fmt::format(" {} of the {} of {} are shown.", offsets.size(),
                           counted(order.size(), "value"), swept.name);
  }
}

SweepPanels::SweepPanels(const Catalog& catalog, const std::vector<std::size_t>& plotted,
                         std::size_t most) {
  const Grid& grid = catalog.grid();
  std::vector<std::size_t> axes = varying_axes(grid);
  std::erase_if(axes, [&](std::size_t axis) { return std::ranges::contains(plotted, axis); });
  std::size_t count = 1;
  for (const std::size_t axis : axes) count *= grid.axes()[axis].values.size();

  for (std::size_t rest : evenly_spaced(count, most)) {
    std::size_t& offset = offsets.emplace_back(0);
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      const std::size_t values = grid.axes()[*axis].values.size();
      offset += rest % values * grid.stride(*axis);
      rest /= values;
    }
    std::vector<std::string>& title = titles.emplace_back();
    for (const std::size_t axis : axes) title.push_back(setting_title(catalog, offset, axis));
  }
  if (offsets.size() < count) {
    omission = fmt::format(" Panels show {} of the {}.", offsets.size(),
                           counted(count, plotted.empty() ? "sweep point" : "other setting"));
  }
}

std::vector<std::size_t> axes_to_plot(const Grid& grid) {
  std::vector<std::size_t> axes = varying_axes(grid);
  if (axes.size() > 1 && grid.axes()[axes.front()].name == "case") axes.erase(axes.begin());
  std::ranges::stable_sort(axes, std::greater(),
                           [&](std::size_t axis) { return grid.axes()[axis].values.size(); });
  axes.resize(std::min<std::size_t>(axes.size(), 2));
  std::ranges::sort(axes);
  return axes;
}

}  // namespace sortie
