#include "scenarios/loading/one_mission.hpp"

#include <fmt/format.h>

#include "analysis/store/grid.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/key_path.hpp"
#include "sim/config/registry.hpp"

namespace sortie {
namespace {

/// Drops every other policy, which may need a plug-in that is not at hand, with its overrides.
void keep_only_policy(Value& tree, const std::string& name) {
  if (!tree["policies"].is<Value::Table>()) return;  // The study will say what is wrong.
  std::vector<std::string> names;
  for (const Value::Field& policy : tree["policies"].table()) names.push_back(policy.key);
  if (tree["policies"].find(name) == nullptr) {
    throw InputError(
        fmt::format("--policy: unknown policy `{}`. {}", name, suggestion(name, names)));
  }
  std::erase_if(tree.field("policies").as<Value::Table>(),
                [&](const Value::Field& policy) { return policy.key != name; });
  for (const char* key : {"baseline", "by"}) {
    if (tree.find("analysis") != nullptr) tree.field("analysis").erase(key);
  }

  const auto drop_others = [&](Value& overrides) {
    std::erase_if(overrides.as<Value::Table>(), [&](const Value::Field& entry) {
      const std::string owner = policy_of(entry.key);
      return !owner.empty() && owner != name;
    });
  };
  if (tree.find("sweep") != nullptr) drop_others(tree.field("sweep"));
  if (tree.find("cases") == nullptr) return;
  for (Value::Field& each : tree.field("cases").as<Value::Table>()) drop_others(each.value);
}

}  // namespace

Scenario one_mission(Scenario scenario, const std::string& policy) {
  const Grid grid(scenario.tree());
  for (const Axis& axis : grid.axes()) scenario.set(axis.name, axis.values.front());
  Value tree = scenario.tree();
  keep_only_policy(tree, policy);
  return {std::move(tree), scenario.folder()};
}

Scenario one_stepped_mission(const Scenario& scenario, const std::string& policy) {
  Value tree = scenario.tree();
  const Value& policies = tree["policies"];
  if (policies.is_null() || (policies.find(policy) == nullptr && policies.is<Value::Table>() &&
                             Registry::instance().find(Role::policy, policy) != nullptr)) {
    tree.field("policies").field(policy) = Value::Table{};
  }
  Scenario single = one_mission({std::move(tree), scenario.folder()}, policy);
  const char* engine = "mission.engine";
  if (single.tree()["mission"]["engine"] == "simgrid" ||
      single.tree()["sweep"].find(engine) != nullptr)
    single.set(engine, "auto");
  return single;
}

}  // namespace sortie
