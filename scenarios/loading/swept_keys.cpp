#include "scenarios/loading/swept_keys.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/config/key_path.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

/// The options of a table that names a policy or an environment by its `type`; else none.
std::span<const Option> options_of_type(const Value& table, std::string_view key) {
  const Role role = key == "environment" ? Role::environment : Role::policy;
  const Entry* entry = Registry::instance().find(role, to_label(table["type"]));
  return entry != nullptr ? entry->options : std::span<const Option>();
}

/// An option's own words stand for all of the key up to it. "mission" and "environment" go without
/// saying, and the items of a list are counted from 1.
Column label(const std::string& key, const Value& scenario, const World& world) {
  const KeyPath path = split_key(key);
  Column column{key};
  std::vector<std::string> words;
  std::vector<std::string> items;
  std::span<const Option> options;
  const Value* table = &scenario;
  bool is_list = false;
  for (const std::string& part : path) {
    table = &(*table)[part];
    const auto option = std::ranges::find(options, part, &Option::name);
    const auto known = std::ranges::find(world.tables, part, &World::Table::name);
    if (std::exchange(is_list, false) && std::ranges::all_of(part, ::isdigit)) {
      items.push_back(std::to_string(std::stoul(part) + 1));
      continue;
    }
    if (part != "mission" && part != "environment" && part != "policies") words.push_back(part);
    if (option != options.end()) {
      if (!option->words.empty()) words = {option->words};
      column.unit = option->unit;
      is_list = option->list_depth > 0;
      options = option->fields;
    }
    if (&part == path.data() && known != world.tables.end()) options = known->options;
    if (table->find("type") != nullptr) options = options_of_type(*table, part);
  }
  words.insert(words.end(), items.begin(), items.end());
  column.words = fmt::to_string(fmt::join(words, " "));
  std::ranges::replace(column.words, '_', ' ');
  return column;
}

}  // namespace

std::vector<Column> label_swept_keys(const Catalog& catalog, const World& world) {
  std::vector<Column> keys;
  for (const Axis& axis : catalog.grid().axes()) {
    keys.push_back(label(axis.name, catalog.scenario(), world));
  }
  return keys;
}

}  // namespace sortie
