#include "analysis/tables/trace_table.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

constexpr std::size_t rows_per_page = 5000;
constexpr std::size_t longest_list = 12;
constexpr std::array<std::string_view, 11> columns{
    "time",      "rover",    "event",   "site",      "cue",         "score",
    "threshold", "decision", "reading", "time_left", "samples_left"};

std::string brief(const Value& value) {
  if (value.is<double>()) return rounded(value.number());
  std::vector<std::string> items;
  if (value.is<Value::List>()) {
    for (const Value& item : value.list()) {
      items.push_back(items.size() < longest_list ? brief(item) : "…");
      if (items.size() > longest_list) break;
    }
    return fmt::format("[{}]", fmt::join(items, " "));
  }
  if (!value.is<Value::Table>()) return to_label(value);
  for (const Value::Field& field : value.table()) {
    if (!field.value.is_null()) items.push_back(field.key + " " + brief(field.value));
  }
  return fmt::to_string(fmt::join(items, ", "));
}

}  // namespace

void TraceTable::add(const Value& event) {
  if (rows_.empty()) rows_.emplace_back(columns.begin(), columns.end()).emplace_back("detail");
  TextRow& row = rows_.emplace_back(columns.size() + 1);
  for (const Value::Field& field : event.table()) {
    if (field.key == "metrics") continue;
    const std::size_t column = std::ranges::find(columns, field.key) - columns.begin();
    if (column == columns.size()) {
      row.back() +=
          fmt::format("{}{}: {}", row.back().empty() ? "" : "; ", field.key, brief(field.value));
    } else {
      row[column] = field.key.starts_with("time") ? to_label(field.value) : brief(field.value);
    }
  }
  const Value* metrics = event.find("metrics");
  if (rows_.size() > rows_per_page || metrics != nullptr) flush();
  if (metrics == nullptr) return;
  std::vector<TextRow> scores{{"metric", "value"}};
  for (const Value::Field& metric : metrics->table()) {
    if (!metric.value.is_null()) scores.push_back({metric.key, to_label(metric.value)});
  }
  write_("\n" + text_table(scores, "<<"));
}

void TraceTable::flush() {
  if (!rows_.empty()) write_(text_table(rows_, "><<><>><<>><"));
  rows_.clear();
}

}  // namespace sortie
