#include "scenarios/loading/settings.hpp"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/study_options.hpp"

namespace sortie {
namespace {

/// Past this many forms of one subtree, a sweep is unlikely to come back to them.
constexpr std::size_t most_forms = 4096;

const Value& descend(const Value& tree, std::span<const std::string> path) {
  const Value* found = &tree;
  for (const std::string& key : path) found = &(*found)[key];
  return *found;
}

KeyPath child(KeyPath path, const std::string& key) {
  path.push_back(key);
  return path;
}

/// Says why `name` is no policy or environment of this family, and lists those that are.
[[noreturn]] void refuse_type(const Section& at, const std::string& name, Role role,
                              std::span<const std::string> families,
                              std::span<const std::string> names) {
  const char* kind = role == Role::policy ? "policy" : "environment";
  if (const Entry* other = Registry::instance().find(role, name)) {
    at.fail(fmt::format("`{}` is a {} {}, but a {} {} is needed here: {}.", name, other->family,
                        kind, listed(families), kind, listed(names)));
  }
  at.fail(fmt::format("there is no {} type `{}`. {} One of your own needs --plugin.", kind, name,
                      suggestion(name, names)));
}

}  // namespace

Settings::Settings(const Scenario& scenario, const Sweep& sweep, InputFiles& files,
                   StandIn stand_in)
    : scenario_(scenario), sweep_(sweep), files_(files), stand_in_(std::move(stand_in)) {
  for (const Value::Field& policy : scenario.tree()["policies"].table()) {
    policy_subtrees_.push_back(&subtree({"policies", policy.key}));
  }
}

void Settings::move_to(std::size_t point) {
  point_ = point;
  for (auto& [path, each] : subtrees_) {
    if (each.forms.size() > most_forms) each.forms.clear();
  }
}

std::uint64_t Settings::seed() {
  Form& found = form(subtree({"seed"}));
  if (!found.product) {
    Value table = Value::Table{{"seed", *found.value}};
    found.product = std::make_shared<std::uint64_t>(read_options<StudyOptions>({table, ""}).seed);
  }
  return *std::static_pointer_cast<const std::uint64_t>(found.product);
}

Section Settings::section(const std::string& name) { return form(subtree({name})).section; }

const Entry& Settings::environment_entry() {
  return entry(subtree({"environment"}), Role::environment, std::array{std::string()});
}

Settings::Subtree& Settings::subtree(const KeyPath& path) {
  if (const auto found = subtrees_.find(path); found != subtrees_.end()) return found->second;
  const bool type_varies = !sweep_.axes_touching(child(path, "type")).empty();
  return subtrees_.emplace(path, Subtree{path, sweep_.axes_touching(path), type_varies})
      .first->second;
}

Settings::Form& Settings::form(Subtree& subtree) {
  const Grid& grid = sweep_.grid();
  std::size_t key = 0;
  for (const std::size_t axis : subtree.axes)
    key += grid.coordinate(point_, axis) * grid.stride(axis);
  if (const auto found = subtree.forms.find(key); found != subtree.forms.end())
    return found->second;

  auto value = std::make_unique<Value>(descend(scenario_.tree(), subtree.path));
  for (const std::size_t axis : subtree.axes) {
    for (const Sweep::Override& change : sweep_.overrides(point_, axis)) {
      if (!overlap(change.path, subtree.path)) continue;
      if (change.path.size() >= subtree.path.size()) {
        assign(*value, change.path, *change.value, subtree.path.size());
      } else {
        *value = descend(*change.value, std::span(subtree.path).subspan(change.path.size()));
      }
    }
  }
  const Section section(*value, join_key(subtree.path), {scenario_.tree().origin.file});
  return subtree.forms.emplace(key, Form{std::move(value), section}).first->second;
}

const Entry& Settings::entry(Subtree& subtree, Role role, std::span<const std::string> families) {
  Form& found = form(subtree);
  if (found.entry != nullptr &&
      (families.front().empty() || std::ranges::contains(families, found.entry->family))) {
    return *found.entry;
  }
  if (!found.value->is<Value::Table>()) found.section.expected("a table");
  const Section type = found.section["type"];
  const bool is_named_by_table = subtree.path.front() == "policies" && type.value().is_null();
  std::vector<std::string> names;
  for (const std::string& family : families)
    names.append_range(Registry::instance().names(role, family));
  if (!is_named_by_table && !type.value().is<std::string>()) type.expected(listed(names));

  std::string name = is_named_by_table ? subtree.path.back() : type.value().text();
  if (stand_in_ && subtree.path.front() == "policies")
    return *(found.entry = &stand_in_(name, families));
  if (!std::ranges::contains(names, name)) {
    const auto spelt =
        std::ranges::find_if(names, [&](auto& n) { return boost::iequals(n, name); });
    if (spelt == names.end())
      refuse_type(is_named_by_table ? found.section : type, name, role, families, names);
    name = *spelt;
  }
  found.product = nullptr;
  found.entry = nullptr;
  for (const std::string& family : families) {
    if (found.entry == nullptr) found.entry = Registry::instance().find(role, name, family);
  }
  return *found.entry;
}

std::shared_ptr<const Component> Settings::component(Subtree& subtree, Role role,
                                                     std::string_view family) {
  const Entry& chosen = entry(subtree, role, std::array{std::string(family)});
  Form& found = form(subtree);
  if (!found.product) {
    Value options = *found.value;
    options.erase("type");
    Value resolved = Value::Table{};
    found.product = chosen.configure({options, found.section.path()}, files_, resolved);
    auto& fields = resolved.as<Value::Table>();
    fields.insert(fields.begin(), {"type", chosen.about.name});
    note_resolved(subtree, resolved);
    subtree.entries.insert(&chosen);
  }
  return std::static_pointer_cast<const Component>(found.product);
}

/// Keeps each option that no override touches at this point, since it then holds everywhere.
void Settings::note_resolved(Subtree& subtree, const Value& resolved) {
  if (subtree.type_varies) return;  // One type's defaults would be unknown keys to another.
  std::vector<Sweep::Override> active;
  for (const std::size_t axis : subtree.axes) {
    const std::vector<Sweep::Override> more = sweep_.overrides(point_, axis);
    active.insert(active.end(), more.begin(), more.end());
  }
  for (const Value::Field& field : resolved.table()) {
    if (subtree.resolved.find(field.key) != nullptr) continue;
    const KeyPath path = child(subtree.path, field.key);
    if (std::ranges::none_of(active, [&](const auto& each) { return overlap(each.path, path); })) {
      subtree.resolved.field(field.key) = field.value;
    }
  }
}

Value Settings::resolved_scenario() const {
  Value scenario = scenario_.tree();
  for (const auto& [path, each] : subtrees_) {
    if (each.resolved.is_null()) continue;
    Value table = each.resolved;
    if (const Value& written = descend(scenario_.tree(), path); written.is<Value::Table>()) {
      for (const Value::Field& field : written.table()) {
        const bool is_swept = scenario["sweep"].find(join_key(child(path, field.key))) != nullptr;
        if (!is_swept && table.find(field.key) == nullptr) table.field(field.key) = field.value;
      }
    }
    assign(scenario, path, table);
  }
  return scenario;
}

std::map<KeyPath, std::set<const Entry*>> Settings::entries_used() const {
  std::map<KeyPath, std::set<const Entry*>> used;
  for (const auto& [path, each] : subtrees_) {
    if (!each.entries.empty()) used[path] = each.entries;
  }
  return used;
}

}  // namespace sortie
