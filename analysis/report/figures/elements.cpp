#include "analysis/report/figures/elements.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/interruption.hpp"
#include "sim/time.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_symbols_on_a_curve = 25;

}  // namespace

std::string with_unit(const std::string& text, const std::string& unit) {
  return unit.empty() ? text : fmt::format("{} ({})", text, unit);
}

std::string words_for(const Column& column) {
  if (!column.words.empty()) return column.words;
  std::string words = column.name;
  std::ranges::replace_if(words, [](char letter) { return letter == '_' || letter == '.'; }, ' ');
  return words;
}

std::string axis_label(const Column& column) { return with_unit(words_for(column), column.unit); }

std::string direction_sentence(const Column& metric) {
  if (metric.better == Better::neither) return "";
  return metric.better == Better::lower ? " Lower is better." : " Higher is better.";
}

std::string first_point_sentence(const Catalog& catalog) {
  if (catalog.grid().points() == 1) return "";
  return fmt::format(" At the first sweep point only: {}.", catalog.grid().label(0));
}

std::string setting_title(const Catalog& catalog, std::size_t point, std::size_t axis) {
  const Column key = catalog.swept_key(axis);
  const Value& value = catalog.grid().value(point, axis);
  return fmt::format("{} = {}{}", words_for(key), to_label(value),
                     value.is<double>() && !key.unit.empty() ? " " + key.unit : "");
}

std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most) {
  std::vector<std::size_t> places(std::min(count, most));
  for (std::size_t i = 1; i < places.size(); ++i) places[i] = i * (count - 1) / (places.size() - 1);
  return places;
}

std::vector<std::string> names_of(const Findings& findings, std::span<const std::size_t> policies) {
  std::vector<std::string> names;
  for (const std::size_t policy : policies) names.push_back(findings.name(policy));
  return names;
}

Value::List with_axis_names(const Grid& grid, const Value::List& rest) {
  Value::List row;
  for (const Axis& axis : grid.axes()) row.emplace_back(axis.name);
  row.insert(row.end(), rest.begin(), rest.end());
  return row;
}

Value::List with_axis_values(const Grid& grid, std::size_t point, const Value::List& rest) {
  Value::List row;
  for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
    row.push_back(grid.value(point, axis));
  }
  row.insert(row.end(), rest.begin(), rest.end());
  return row;
}

Value::List with_estimate(Value::List row, const Estimate& estimate) {
  row.insert(row.end(), {estimate.count(), estimate.mean(), estimate.low(), estimate.high()});
  return row;
}

Value::List with_estimate_names(Value::List row, const std::string& mean) {
  row.insert(row.end(), {"trials", mean, "low", "high"});
  return row;
}

void add_curve(Panel& panel, const Curve& curve, Style style) {
  Layer band{Mark::band, style};
  Layer line{Mark::line, style};
  for (std::size_t i = 0; i < curve.x.size(); ++i) {
    band.spots.push_back({curve.x[i], curve.y[i].low(), curve.x[i], curve.y[i].high()});
    line.spots.push_back({curve.x[i], curve.y[i].mean()});
  }
  if (curve.x.size() == 1) band.mark = Mark::segments;
  panel.layers.insert(panel.layers.begin(), std::move(band));
  panel.layers.push_back(line);
  style.size = 0.8;
  Layer& symbols = panel.layers.emplace_back(Layer{Mark::symbols, style});
  for (const std::size_t i : evenly_spaced(line.spots.size(), most_symbols_on_a_curve)) {
    symbols.spots.push_back(line.spots[i]);
  }
}

void add_interval(Panel& panel, double y, const Estimate& estimate, Style style) {
  panel.layers.push_back({Mark::segments, style, {{estimate.low(), y, estimate.high(), y}}});
  panel.layers.push_back({Mark::symbols, style, {{estimate.mean(), y}}});
}

Layer picture_layer(const Scale& x, const Scale& y, std::size_t width, std::size_t height,
                    const std::function<Colour(std::size_t, std::size_t)>& colour) {
  // gnuplot finds a pixel's size from its neighbours, so a lone row or column is drawn twice.
  const std::size_t columns = std::max<std::size_t>(width, 2);
  const std::size_t rows = std::max<std::size_t>(height, 2);
  const auto centre = [](const Scale& scale, std::size_t i, std::size_t count) {
    return std::lerp(scale.low, scale.high,
                     (static_cast<double>(i) + 0.5) / static_cast<double>(count));
  };
  Layer picture{Mark::picture, {}};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      Spot pixel{centre(x, column, columns), centre(y, row, rows)};
      pixel.colour = colour(column % width, row % height);
      picture.spots.push_back(pixel);
    }
  }
  return picture;
}

void prefer_log_y(Figure& figure) {
  double low = missing;
  double high = missing;
  for (const Panel& panel : figure.panels) {
    for (const Layer& layer : panel.layers) {
      for (const Spot& spot : layer.spots) {
        low = std::fmin(low, spot.y);
        high = std::fmax(high, spot.y);
      }
    }
  }
  figure.y.is_log = low > 0 && high > 20 * low;
  if (figure.y.is_log) figure.y.label += ", log scale";
}

std::string trials_read(const Catalog& catalog) {
  return (catalog.trials() > most_trials_read ? "the first " : "") +
         counted(std::min(catalog.trials(), most_trials_read), "trial");
}

void for_each_row(const Store& store, Cell cell, std::string_view table,
                  const std::function<void(const Block&, std::size_t)>& visit) {
  const auto visit_rows = [&](const Block& block) {
    throw_if_interrupted();
    for (std::size_t row = 0; row < block.rows(); ++row) {
      if (block.trial(row) < most_trials_read) visit(block, row);
    }
  };
  store.read(cell, store.catalog().table_index(table), visit_rows, {0, most_trials_read});
}

std::size_t column_index(const Catalog& catalog, std::string_view table, std::string_view column) {
  const std::vector<Column>& columns = catalog.tables[catalog.table_index(table)].columns;
  const auto found = std::ranges::find(columns, column, &Column::name);
  if (found != columns.end()) return found - columns.begin();
  throw std::logic_error(fmt::format("the {} table has no column {}", table, column));
}

Value setting_at(const Catalog& catalog, std::size_t point, std::string_view key) {
  const Grid& grid = catalog.grid();
  if (const auto axis = grid.find_axis(key)) return grid.value(point, *axis);
  if (const auto axis = grid.find_axis("case")) {
    const Value& overrides = catalog.scenario()["cases"][grid.value(point, *axis).text()];
    if (const Value* value = overrides.find(key)) return *value;
  }
  const std::size_t dot = key.find('.');
  return catalog.scenario()[key.substr(0, dot)][key.substr(dot + 1)];
}

double seconds_at(const Catalog& catalog, std::size_t point, std::string_view key) {
  const Value time = setting_at(catalog, point, key);
  return time.is<double>() ? time.number() : parse_duration(to_label(time)).value_or(missing);
}

}  // namespace sortie
