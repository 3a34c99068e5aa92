#include "analysis/tables/export.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "analysis/tables/comparison_text.hpp"
#include "sim/config/errors.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

void write_texts(RowSink& out, std::initializer_list<std::string_view> texts) {
  for (const std::string_view text : texts) out.text(text);
}

void write_numbers(RowSink& out, std::initializer_list<double> numbers) {
  for (const double number : numbers) out.number(number);
}

void write_cell_header(const Catalog& catalog, RowSink& out) {
  for (const Axis& axis : catalog.grid().axes()) out.text(axis.name);
  out.text("policy");
}

Value::List labels_of(const Catalog& catalog, Cell cell) {
  const Grid& grid = catalog.grid();
  Value::List labels;
  labels.reserve(grid.axes().size() + 1);
  for (std::size_t axis = 0; axis < grid.axes().size(); ++axis)
    labels.push_back(grid.value(cell.point, axis));
  labels.emplace_back(catalog.policies()[cell.policy]);
  return labels;
}

void export_stored(const Store& store, std::size_t table, RowSink& out) {
  const Catalog& catalog = store.catalog();
  const std::vector<Column>& columns = catalog.tables[table].columns;
  write_cell_header(catalog, out);
  out.text("trial");
  for (const Column& column : columns) out.text(column.name);
  out.end_row();

  for_each_cell(catalog, [&](Cell cell) {
    out.set_row_start(labels_of(catalog, cell));
    store.read(cell, table, [&](const Block& block) {
      throw_if_interrupted();
      for (std::size_t row = 0; row < block.rows(); ++row) {
        out.start_row();
        out.number(block.trial(row));
        for (std::size_t c = 0; c < columns.size(); ++c) {
          if (columns[c].names.empty()) {
            out.number(block.at(row, c));
          } else {
            out.text(columns[c].names.at(block.at(row, c)));
          }
        }
        out.end_row();
      }
    });
  });
}

void export_summary(const Store& store, RowSink& out) {
  const Catalog& catalog = store.catalog();
  const std::vector<Column>& metrics = catalog.tables.front().columns;
  write_cell_header(catalog, out);
  write_texts(out, {"metric", "trials", "mean", "ci_low", "ci_high"});
  out.end_row();

  for_each_cell(catalog, [&](Cell cell) {
    out.set_row_start(labels_of(catalog, cell));
    const std::vector<Estimate> estimates = summarise(store, cell);
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      const Estimate& estimate = estimates[m];
      if (estimate.count() == 0) continue;
      out.start_row();
      out.text(metrics[m].name);
      const double mean = estimate.mean();
      const double margin = estimate.margin();
      write_numbers(out,
                    {static_cast<double>(estimate.count()), mean, mean - margin, mean + margin});
      out.end_row();
    }
  });
}

void write_difference_header(RowSink& out) {
  write_texts(
      out, {"baseline", "metric", "trials", "difference", "ci_low", "ci_high", "effect_size", "p"});
}

void write_difference(const Comparison& comparison, const Estimate& difference, bool is_tested,
                      RowSink& out) {
  write_texts(out, {comparison.request.baseline, comparison.metric.name});
  const Estimate shown = difference.sd() > 0 ? difference : difference.without_interval();
  write_numbers(
      out, {static_cast<double>(difference.count()), difference.mean(), shown.low(), shown.high(),
            difference.effect_size(), is_tested ? difference.p_value() : missing});
}

/// Each policy against the baseline at each sweep point.
void export_point_comparisons(const Store& store, RowSink& out) {
  write_cell_header(store.catalog(), out);
  write_difference_header(out);
  write_texts(out, {"p_holm", "verdict"});
  out.end_row();

  const std::vector<Comparison> comparisons =
      verdicts(store, {.by = "policy", .keeps_conditions = true});
  for_each_cell(store.catalog(), [&](Cell cell) {
    for (const Comparison& comparison : comparisons) {
      if (cell.policy == comparison.baseline) continue;
      const ConditionResult& result = comparison.levels[cell.policy].conditions[cell.point];
      for (const Value& label : labels_of(store.catalog(), cell)) out.value(label);
      write_difference(comparison, result.difference, !std::isnan(result.adjusted_p), out);
      out.number(result.adjusted_p);
      out.text(standing_word(result.standing, comparison.metric.better));
      out.end_row();
    }
  });
}

std::vector<std::string> exportable_tables(const Catalog& catalog) {
  std::vector names(std::from_range, std::views::transform(catalog.tables, &TableLayout::name));
  names.insert(names.end(), {"summary", "comparisons"});
  return names;
}

}  // namespace

void export_table(const Store& store, const std::string& name, RowSink& out) {
  if (name == "summary") return export_summary(store, out);
  if (name == "comparisons") return export_point_comparisons(Store(store.folder()).as_asked(), out);
  const std::vector<std::string> names = exportable_tables(store.catalog());
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw InputError(
        fmt::format("this study has no table `{}`. {}", name, suggestion(name, names)));
  }
  export_stored(store, found - names.begin(), out);
}

void export_comparisons(std::span<const Comparison> comparisons, RowSink& out) {
  write_texts(out, {comparisons.front().request.by, "selected", "rank", "worst_rank", "mean"});
  write_difference_header(out);
  write_texts(out, {"p_holm", "verdict", "wins", "ties", "losses", "trials_to_settle"});
  out.end_row();
  for (const Comparison& comparison : comparisons) {
    for (const LevelResult& level : comparison.levels) {
      write_texts(out, {level.name, level.selected});
      for (const std::size_t rank : {level.rank, level.worst_rank}) {
        out.number(rank > 0 ? static_cast<double>(rank) : missing);
      }
      out.number(level.value.mean());
      write_difference(comparison, level.difference, !std::isnan(level.adjusted_p), out);
      out.number(level.adjusted_p);
      out.text(level.name == comparison.request.baseline
                   ? "baseline"
                   : standing_word(level.standing, comparison.metric.better));
      for (const Standing standing : {Standing::win, Standing::tie, Standing::loss}) {
        const bool is_tested = level.standing != Standing::untested;
        out.number(is_tested ? static_cast<double>(level.count(standing)) : missing);
      }
      out.number(level.trials_to_settle.value_or(missing));
      out.end_row();
    }
  }
}

}  // namespace sortie
