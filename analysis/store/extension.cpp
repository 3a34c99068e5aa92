#include "analysis/store/extension.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/config/errors.hpp"
#include "sim/config/key_path.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/shell_word.hpp"

namespace sortie {
namespace {

using Differences = std::vector<std::string>;
/// By the policy that they concern, or under "" if they concern every mission.
using CaseDifferences = std::map<std::string, Differences>;

std::string shown(const Value& value) {
  return value.is_null() ? "not set" : to_inline_toml(value);
}

std::set<std::string> keys_of_either(const Value& a, const Value& b) {
  std::set<std::string> keys;
  for (const Value* side : {&a, &b}) {
    for (const Value::Field& field : side->table()) keys.insert(field.key);
  }
  return keys;
}

void find_differences(const Value& before, const Value& now, const std::string& path,
                      Differences& found) {
  if (before == now) return;
  if (!before.is<Value::Table>() || !now.is<Value::Table>()) {
    found.push_back(fmt::format("{} was {}, and is now {}", path, shown(before), shown(now)));
    return;
  }
  for (const std::string& key : keys_of_either(before, now)) {
    find_differences(before[key], now[key],
                     fmt::format("{}{}{}", path, path.empty() ? "" : ".", key), found);
  }
}

void copy_setting(const Value& from, Value& to, std::span<const std::string> path) {
  if (!from.is<Value::Table>() || !to.is<Value::Table>()) return;
  const std::string& key = path.front();
  if (path.size() > 1) {
    if (to.find(key) != nullptr) copy_setting(from[key], to.field(key), path.subspan(1));
  } else if (from[key].is_null()) {
    to.erase(key);
  } else {
    to.field(key) = from[key];
  }
}

/// What every case overrides has no effect, and gets no default, so there `other` may have its way.
Catalog with_idle_settings_of(const Catalog& other, Catalog catalog) {
  const Value* cases = catalog.scenario().find("cases");
  if (cases == nullptr) return catalog;
  Value scenario = catalog.scenario();
  for (const Value::Field& entry : cases->table().front().value.table()) {
    const auto sets_it = [&](const Value::Field& each) { return each.value.find(entry.key); };
    if (std::ranges::all_of(cases->table(), sets_it)) {
      copy_setting(other.scenario(), scenario, split_key(entry.key));
    }
  }
  catalog.set_scenario(std::move(scenario));
  return catalog;
}

CaseDifferences case_differences(const Value& stored, const Value& incoming) {
  CaseDifferences found;
  if (incoming.find("cases") == nullptr) return found;
  for (const auto& [name, now] : incoming["cases"].table()) {
    const Value* before = stored["cases"].find(name);
    if (before == nullptr) continue;
    for (const std::string& key : keys_of_either(*before, now)) {
      find_differences((*before)[key], now[key], fmt::format("cases.{}.{}", name, key),
                       found[policy_of(key)]);
    }
  }
  return found;
}

/// The part of a scenario that an extension must leave alone.
Value fixed_settings(const Catalog& catalog) {
  Value settings = catalog.scenario();
  for (const char* key : {"title", "trials", "policies", "sweep", "cases"}) settings.erase(key);
  for (const char* key : {"baseline", "by", "metric"}) settings.field("analysis").erase(key);
  std::set<std::string> axes;
  for (const Axis& axis : catalog.grid().axes()) axes.insert(axis.name);
  settings.field("what is swept") = Value::list_of(axes);
  return settings;
}

Differences study_differences(const Catalog& stored, const Catalog& incoming, Differences found) {
  find_differences(fixed_settings(stored), fixed_settings(incoming), "", found);
  for (const auto& [name, checksum] : incoming.inputs) {
    const auto before = stored.inputs.find(name);
    if (before != stored.inputs.end() && before->second != checksum) {
      found.push_back(name + " has changed");
    }
  }
  if (found.empty() && stored.tables != incoming.tables) found.emplace_back("the metrics differ");
  return found;
}

void check_fingerprints(const Catalog& stored, const Catalog& incoming, CaseDifferences& in_cases,
                        std::span<const std::string> redo, const std::string& place) {
  Differences found;
  std::string flags;
  for (const std::string& name : incoming.policies()) {
    const Value* before = stored.scenario()["policies"].find(name);
    if (before == nullptr || std::ranges::contains(redo, name)) continue;
    const std::size_t earlier = found.size();
    find_differences(*before, incoming.scenario()["policies"][name], "policies." + name, found);
    found.insert(found.end(), in_cases[name].begin(), in_cases[name].end());
    if (!stored.policy_code.at(name).agrees_with(incoming.policy_code.at(name))) {
      found.push_back(fmt::format("the code of {} was {}, and is now {}", name,
                                  stored.policy_code.at(name).text(),
                                  incoming.policy_code.at(name).text()));
    }
    if (found.size() > earlier) flags += " --redo " + shell_word(name);
  }
  if (found.empty()) return;
  throw InputError(
      fmt::format("{} holds results of policies that have changed since:\n  {}\nReplace those "
                  "results by running with{}, or use another folder.",
                  place, fmt::join(found, "\n  "), flags));
}

void add_missing_fields(Value& table, const Value& from) {
  for (const Value::Field& field : from.table()) {
    if (table.find(field.key) == nullptr) table.field(field.key) = field.value;
  }
}

/// Asking for only some of what is stored leaves its order alone.
template <class Item, class Name>
void unite(std::vector<Item>& items, const std::vector<Item>& stored, Name name_of) {
  std::map<std::string, Item> asked;
  for (const Item& item : items) asked.emplace(name_of(item), item);
  std::vector<Item> in_stored_order;
  for (const Item& item : stored) {
    const auto found = asked.find(name_of(item));
    if (found == asked.end()) items.push_back(item);
    in_stored_order.push_back(found == asked.end() ? item : found->second);
  }
  if (items.size() == stored.size() && asked.size() < stored.size()) items = in_stored_order;
}

/// Both scenarios have the same axes.
Value united_scenario(const Value& stored, const Value& incoming) {
  Value both = incoming;
  both.field("trials") = std::max(stored["trials"].number(), incoming["trials"].number());
  add_missing_fields(both.field("policies"), stored["policies"]);
  if (const Value* cases = stored.find("cases")) {
    unite(both.field("cases").as<Value::Table>(), cases->table(),
          [](const Value::Field& each) { return each.key; });
    for (const Value::Field& each : cases->table()) {
      for (const Value::Field& entry : each.value.table()) {
        const std::string owner = policy_of(entry.key);
        if (owner.empty() || incoming["policies"].find(owner) != nullptr) continue;
        both.field("cases").field(each.key).field(entry.key) = entry.value;
      }
    }
  }
  if (const Value* sweep = stored.find("sweep")) {
    for (const Value::Field& axis : sweep->table()) {
      unite(both.field("sweep").field(axis.key).as<Value::List>(), axis.value.list(),
            to_inline_toml);
    }
  }
  return both;
}

}  // namespace

Catalog extend(const Catalog& stored, const Catalog& incoming, std::span<const std::string> redo,
               const std::string& place) {
  const Catalog before = with_idle_settings_of(incoming, stored);
  Catalog both = with_idle_settings_of(before, incoming);
  CaseDifferences in_cases = case_differences(before.scenario(), both.scenario());
  if (const Differences found = study_differences(before, both, in_cases[""]); !found.empty()) {
    throw InputError(fmt::format("{} holds a different study:\n  {}\nUse another folder.", place,
                                 fmt::join(found, "\n  ")));
  }
  check_fingerprints(before, both, in_cases, redo, place);

  const Value asked = both.asked();
  both.set_scenario(united_scenario(before.scenario(), both.scenario()));
  both.asked_part = asked == both.scenario() ? Value() : asked;
  both.take_names(stored.tables);
  both.inputs.insert(stored.inputs.begin(), stored.inputs.end());
  for (const auto& [name, code] : stored.policy_code) {
    if (std::ranges::contains(redo, name)) continue;
    both.policy_code.try_emplace(name, code)
        .first->second.types.insert(code.types.begin(), code.types.end());
  }
  return both;
}

Catalog join(const Catalog& first, const Catalog& second, const std::string& place) {
  Catalog both = extend(second, first, {}, place);
  // Even where they share no policy, since another build may score otherwise.
  if (first.simulation_code != second.simulation_code) {
    throw InputError(
        fmt::format("{} was run by Sortie {}, and not by {}", place, second.build, first.build));
  }
  const Value asked = united_scenario(second.asked(), both.asked());
  both.asked_part = asked == both.scenario() ? Value() : asked;

  if (both.required_metrics.empty()) both.required_metrics = second.required_metrics;
  if (!both.required_metrics.empty() && both.scenario()["analysis"]["metric"].is_null()) {
    both.verdict_metrics = both.required_metrics;
  }
  both.is_fixed_world |= second.is_fixed_world;
  both.is_one_mission &= second.is_one_mission;
  both.unranked_metrics.insert(second.unranked_metrics.begin(), second.unranked_metrics.end());
  const auto is_new = [&](const auto& note) { return !std::ranges::contains(first.notes, note); };
  std::ranges::copy_if(second.notes, std::back_inserter(both.notes), is_new);
  return both;
}

}  // namespace sortie
