#include "scenarios/loading/scenario.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "analysis/store/grid.hpp"
#include "scenarios/loading/toml_reader.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/key_path.hpp"
#include "sim/config/section.hpp"
#include "sim/config/value_text.hpp"
#include "sim/input_files.hpp"
#include "sim/system/installation.hpp"
#include "sim/time.hpp"

namespace sortie {
namespace {

constexpr std::uintmax_t largest_file = 8 << 20;
constexpr std::size_t most_cases = 10'000;

void collect_leaves(const Value& table, const std::string& prefix, Value::Table& leaves) {
  for (const Value::Field& field : table.table()) {
    // Inside a nested table a dot is part of a name: policies."sigma3.5".threshold.
    const std::string key =
        prefix.empty() ? join_key(split_key(field.key)) : prefix + "." + join_key({&field.key, 1});
    if (field.value.is<Value::Table>()) {
      collect_leaves(field.value, key, leaves);
    } else {
      leaves.push_back({key, field.value});
    }
  }
}

/// Rewrites a table of overrides with whole keys, in the file's order.
void flatten(Value& overrides, const std::string& name) {
  const Section section(overrides, name);
  if (!overrides.is<Value::Table>()) section.expected("a table of keys and values");
  Value::Table leaves;
  collect_leaves(overrides, "", leaves);
  std::ranges::stable_sort(leaves, {}, [](const Value::Field& f) { return f.value.origin.line; });
  std::set<std::string_view> keys;
  for (const Value::Field& leaf : leaves) {
    if (!keys.insert(leaf.key).second) Section(leaf.value, leaf.key).fail("is given twice");
  }
  overrides.as<Value::Table>() = std::move(leaves);
}

void check_sweep_values(const Section& values) {
  if (!values.value().is<Value::List>() || values.value().list().empty()) {
    values.expected("a list of the values to try");
  }
  std::set<std::string> seen;
  for (const Value& value : values.value().list()) {
    const std::string text = to_inline_toml(value);
    if (!seen.insert(text).second) values.fail(fmt::format("lists {} twice", text));
  }
}

void erase_if_empty(Value& tree, const char* key) {
  if (tree[key] == Value(Value::Table{})) tree.erase(key);
}

/// By its label, even one such as 1.10 that reads as a number, or as another spelling of its time.
const Value* find_on_axis(const Axis& axis, std::string_view text) {
  auto found = std::ranges::find(axis.values, text, to_label);
  if (const auto time = parse_duration(text);
      time && found == axis.values.end() && axis.name != "case") {
    found = std::ranges::find(axis.values, time,
                              [](const Value& each) { return parse_duration(to_label(each)); });
  }
  return found == axis.values.end() ? nullptr : &*found;
}

/// If `assignment` is to one of `policies`: that policy's key, and what follows. A name may hold
/// dots and equals signs, which a shell leaves unquoted, so only the names can tell where it ends.
std::pair<std::string, std::string_view> take_policy(std::string_view assignment,
                                                     const Value& policies) {
  std::pair<std::string, std::string_view> longest{"", assignment};
  if (!policies.is<Value::Table>()) return longest;
  for (const Value::Field& policy : policies.table()) {
    for (const std::string& name : {policy.key, to_inline_toml(policy.key)}) {
      const std::string start = "policies." + name;
      if (!assignment.starts_with(start + '.') && !assignment.starts_with(start + '=')) continue;
      const std::string_view rest = assignment.substr(start.size());
      if (rest.size() >= longest.second.size() || !rest.contains('=')) continue;
      longest = {join_key(KeyPath{"policies", policy.key}), rest};
    }
  }
  return longest;
}

}  // namespace

Scenario::Scenario(Value tree, std::filesystem::path folder)
    : tree_(std::move(tree)), folder_(std::move(folder)) {
  double points = 1;
  if (tree_.find("cases") != nullptr) {
    Value& cases = tree_.field("cases");
    if (!cases.is<Value::Table>() || cases.table().size() > most_cases) {
      Section(cases, "cases").expected("up to 10,000 tables such as [cases.NAME]");
    }
    for (Value::Field& each : cases.as<Value::Table>()) flatten(each.value, "cases." + each.key);
    points = std::max<double>(1, static_cast<double>(cases.table().size()));
  }
  if (tree_.find("sweep") != nullptr) {
    flatten(tree_.field("sweep"), "sweep");
    for (const Value::Field& axis : tree_["sweep"].table()) {
      check_sweep_values({axis.value, "sweep." + toml_key(axis.key)});
      points *= static_cast<double>(axis.value.list().size());
    }
  }
  if (points > most_sweep_points) {
    Section(tree_["sweep"], "sweep")
        .fail(fmt::format("makes {:.4g} points; the limit is {}", points,
                          counted(most_sweep_points, "point")));
  }
  erase_if_empty(tree_, "cases");
  erase_if_empty(tree_, "sweep");
}

Scenario Scenario::from_file(const std::filesystem::path& source) {
  const std::filesystem::path file = find_scenario(source);
  if (std::filesystem::is_regular_file(file) && std::filesystem::file_size(file) > largest_file) {
    throw InputError(file.string() + " is larger than a scenario may be: the limit is 8 MiB");
  }
  return {parse_toml(read_file(file), file.string()), file.parent_path()};
}

void Scenario::set(std::string_view key, const Value& value) {
  if (key == "case") return keep_only_case(value);
  const KeyPath path = split_key(key);
  const std::string whole = join_key(path);
  if (path.front() == "sweep" || path.front() == "cases") {
    Section(value, whole).fail("edit the sweep and the cases in the file");
  }
  if (tree_["sweep"].find(whole) != nullptr) {
    tree_.field("sweep").field(whole).as<Value::List>() = {value};
    return;
  }

  bool every_case_sets_it = tree_.find("cases") != nullptr;
  const auto override_within = [&](Value::Field& entry) {
    const KeyPath other = split_key(entry.key);
    if (!overlap(path, other)) return false;
    if (other.size() > path.size()) {
      Section(value, whole).fail(fmt::format("a case sets {} inside it; set that", entry.key));
    }
    assign(entry.value, path, value, other.size());
    return true;
  };
  if (every_case_sets_it) {
    for (Value::Field& each : tree_.field("cases").as<Value::Table>()) {
      auto& overrides = each.value.as<Value::Table>();
      every_case_sets_it &= std::count_if(overrides.begin(), overrides.end(), override_within) > 0;
    }
  }
  if (const Value* sweep = tree_.find("sweep")) {
    for (const Value::Field& axis : sweep->table()) {
      if (!overlap(path, split_key(axis.key))) continue;
      Section(value, whole).fail(fmt::format("{} is swept; set that key whole", axis.key));
    }
  }
  if (!every_case_sets_it) assign(tree_, path, value);
}

std::string Scenario::set(std::string_view assignment) {
  const auto [policy, rest] = take_policy(assignment, tree_["policies"]);
  const std::size_t equals = rest.find('=', policy.empty() ? 1 : 0);
  if (equals == std::string_view::npos) {
    throw InputError(fmt::format("--set: found `{}`, expected KEY=VALUE", assignment));
  }
  std::string key =
      join_key(split_key(boost::trim_copy(policy + std::string(rest.substr(0, equals)))));
  const std::string_view text = rest.substr(equals + 1);
  const Grid grid(tree_);
  const std::optional<std::size_t> axis = grid.find_axis(key);
  const Value* known = axis ? find_on_axis(grid.axes()[*axis], text) : nullptr;
  set(key, known != nullptr ? *known : parse_argument(text, "--set"));
  return key;
}

void Scenario::keep_only_case(const Value& name) {
  const std::string wanted = to_label(name);
  std::vector<std::string> names;
  if (const Value* cases = tree_.find("cases")) {
    for (const Value::Field& each : cases->table()) names.push_back(each.key);
  }
  if (!std::ranges::contains(names, wanted)) {
    Section(name, "case")
        .fail(fmt::format("there is no `{}`. {}", wanted, suggestion(wanted, names)));
  }
  std::erase_if(tree_.field("cases").as<Value::Table>(),
                [&](const Value::Field& each) { return each.key != wanted; });
}

}  // namespace sortie
