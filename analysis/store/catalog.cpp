#include "analysis/store/catalog.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

constexpr std::array<const char*, 3> better_names{"lower", "higher", "neither"};

template <class Named>
std::size_t index_of(const std::vector<Named>& items, std::string_view name, const char* what) {
  std::vector<std::string> names;
  for (const Named& item : items) {
    if (item.name == name) return names.size();
    names.push_back(item.name);
  }
  throw InputError(
      fmt::format("this study has no {} `{}`. {}", what, name, suggestion(name, names)));
}

Value from_map(const std::map<std::string, std::string>& map) {
  Value::Table table;
  for (const auto& [key, text] : map) table.push_back({key, text});
  return table;
}

std::map<std::string, std::string> to_map(const Value& table) {
  std::map<std::string, std::string> map;
  if (table.is_null()) return map;
  for (const Value::Field& field : table.table()) map[field.key] = field.value.text();
  return map;
}

std::vector<std::string> to_texts(const Value& list) {
  std::vector<std::string> texts;
  if (list.is_null()) return texts;
  for (const Value& item : list.list()) texts.push_back(item.text());
  return texts;
}

Value from_columns(const std::vector<Column>& columns) {
  Value::List list;
  for (const Column& column : columns) {
    list.emplace_back(Value::Table{{"name", column.name},
                                   {"unit", column.unit},
                                   {"better", better_names.at(static_cast<int>(column.better))},
                                   {"needs_equal_samples", column.needs_equal_samples},
                                   {"words", column.words}});
    if (column.needs_no_samples) list.back().field("needs_no_samples") = true;
    if (column.names.empty()) continue;
    list.back().field("names") = Value::list_of(std::views::values(column.names));
  }
  return list;
}

std::vector<Column> to_columns(const Value& list) {
  std::vector<Column> columns;
  if (list.is_null()) return columns;
  for (const Value& column : list.list()) {
    const auto better = std::ranges::find(better_names, column["better"].text());
    columns.push_back({column["name"].text(), column["unit"].text(),
                       static_cast<Better>(better - better_names.begin()),
                       column["needs_equal_samples"].as<bool>(), to_label(column["words"])});
    columns.back().needs_no_samples = column["needs_no_samples"] == true;
    for (const std::string& name : to_texts(column["names"]))
      columns.back().names.emplace(name_code(name), name);
  }
  return columns;
}

}  // namespace

void Catalog::set_scenario(Value scenario) {
  scenario_ = std::move(scenario);
  grid_ = Grid(scenario_);
  policies_.clear();
  for (const Value::Field& policy : scenario_["policies"].table()) policies_.push_back(policy.key);
}

std::uint32_t Catalog::trials() const {
  return static_cast<std::uint32_t>(scenario_["trials"].number());
}

std::string Catalog::title() const { return to_label(scenario_["title"]); }

Column Catalog::swept_key(std::size_t axis) const {
  const std::string& name = grid_.axes()[axis].name;
  const auto found = std::ranges::find(swept_keys, name, &Column::name);
  return found != swept_keys.end() ? *found : Column{name};
}

void Catalog::take_names(const std::vector<TableLayout>& alike) {
  for (auto [own, other] : std::views::zip(tables, alike)) {
    for (auto [column, source] : std::views::zip(own.columns, other.columns))
      column.names.insert_range(source.names);
  }
}

std::size_t Catalog::table_index(std::string_view name) const {
  return index_of(tables, name, "table");
}

std::size_t Catalog::metric_index(std::string_view name) const {
  return index_of(tables.front().columns, name, "metric");
}

std::optional<std::size_t> Catalog::find_metric(std::string_view name) const {
  const std::vector<Column>& metrics = tables.front().columns;
  const auto found = std::ranges::find(metrics, name, &Column::name);
  return found == metrics.end() ? std::nullopt : std::optional(found - metrics.begin());
}

Value Catalog::to_value() const {
  Value::Table simulations;
  Value::Table types;
  for (const auto& [policy, code] : policy_code) {
    simulations.push_back({policy, code.simulation});
    types.push_back({policy, from_map(code.types)});
  }
  Value::List layouts;
  for (const TableLayout& table : tables) {
    layouts.emplace_back(
        Value::Table{{"name", table.name}, {"columns", from_columns(table.columns)}});
  }
  return Value::Table{{"scenario", scenario_},
                      {"world", world},
                      {"folder", folder},
                      {"build", build},
                      {"simulation_code", simulation_code},
                      {"tables", layouts},
                      {"swept_keys", from_columns(swept_keys)},
                      {"asked", asked_part},
                      {"verdict_metrics", Value::list_of(verdict_metrics)},
                      {"required_metrics", Value::list_of(required_metrics)},
                      {"is_fixed_world", is_fixed_world},
                      {"is_one_mission", is_one_mission},
                      {"unranked_metrics", from_map(unranked_metrics)},
                      {"notes", Value::list_of(notes)},
                      {"inputs", from_map(inputs)},
                      {"policy_code", simulations},
                      {"type_code", types},
                      {"shard", Value::List{shard.index, shard.count}}};
}

Catalog Catalog::from_value(const Value& value) {
  Catalog catalog;
  catalog.set_scenario(value["scenario"]);
  catalog.world = value["world"].text();
  catalog.folder = value["folder"].text();
  catalog.build = value["build"].text();
  catalog.simulation_code =
      value[value["simulation_code"].is_null() ? "build" : "simulation_code"].text();
  for (const Value& table : value["tables"].list()) {
    catalog.tables.push_back({table["name"].text(), to_columns(table["columns"])});
  }
  catalog.swept_keys = to_columns(value["swept_keys"]);
  catalog.asked_part = value["asked"];
  catalog.verdict_metrics = to_texts(value["verdict_metrics"]);
  catalog.required_metrics = to_texts(value["required_metrics"]);
  catalog.is_fixed_world = value["is_fixed_world"].as<bool>();
  catalog.is_one_mission = value["is_one_mission"] == true;
  catalog.unranked_metrics = to_map(value["unranked_metrics"]);
  catalog.notes = to_texts(value["notes"]);
  catalog.inputs = to_map(value["inputs"]);
  for (const auto& [policy, simulation] : to_map(value["policy_code"])) {
    catalog.policy_code[policy] = {simulation, to_map(value["type_code"][policy])};
  }
  const Value::List& shard = value["shard"].list();
  catalog.shard = {static_cast<std::uint32_t>(shard.at(0).number()),
                   static_cast<std::uint32_t>(shard.at(1).number())};
  return catalog;
}

}  // namespace sortie
