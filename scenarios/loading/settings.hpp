// A scenario's sections as they stand at one sweep point after another. A section is read once for
// each form that the sweep gives it, however many points share that form.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "scenarios/loading/sweep.hpp"
#include "sim/config/registry.hpp"
#include "sim/input_files.hpp"
#include "sim/policy.hpp"
#include "sim/random.hpp"

namespace sortie {

/// A policy of the scenario, configured for one sweep point.
template <class Maker>
struct ConfiguredPolicy {
  Purpose purpose;  ///< Of its own random stream.
  std::shared_ptr<const Maker> maker;
};

/// Gives what runs in the place of the scenario's policy of that type, in one of these families.
using StandIn =
    std::function<const Entry&(const std::string& type, std::span<const std::string> families)>;

class Settings {
 public:
  Settings(const Scenario& scenario, const Sweep& sweep, InputFiles& files, StandIn stand_in = {});

  /// Sections and references from the previous point become invalid.
  void move_to(std::size_t point);

  std::uint64_t seed();
  InputFiles& files() { return files_; }

  /// A top-level key or table, to read or to fail at. It holds nothing if the scenario lacks it.
  Section section(const std::string& name);

  /// A top-level table read as `Options`. Ask for one table with one type only.
  template <Declares Options>
  std::shared_ptr<const Options> options(const std::string& name) {
    Form& found = form(subtree({name}));
    if (!found.product) {
      Value resolved;
      found.product = std::make_shared<Options>(read_options<Options>(found.section, &resolved));
      note_resolved(subtree({name}), resolved);
    }
    return std::static_pointer_cast<const Options>(found.product);
  }

  /// The registry's entry for `environment.type`.
  const Entry& environment_entry();

  /// `Interface` is the interface of the entry's family.
  template <class Interface>
  std::shared_ptr<const Interface> environment() {
    return std::static_pointer_cast<const Interface>(
        component(subtree({"environment"}), Role::environment, ""));
  }

  /// The scenario's policies, each checked against a briefing like the one that it will get.
  template <class Interface, class Maker = PolicyMaker<Interface>>
  std::vector<ConfiguredPolicy<Maker>> policies(const typename Interface::Briefing& briefing) {
    std::vector<ConfiguredPolicy<Maker>> configured;
    configured.reserve(policy_subtrees_.size());
    for (Subtree* each : policy_subtrees_) {
      configured.push_back(policy<Interface, Maker>(*each, briefing));
    }
    return configured;
  }

  std::size_t policy_count() const { return policy_subtrees_.size(); }
  /// For a world that runs several families: the first of them that has that policy's type.
  const std::string& policy_family(std::size_t index, std::span<const std::string> families) {
    return entry(*policy_subtrees_[index], Role::policy, families).family;
  }
  /// One of the scenario's policies.
  template <class Interface>
  ConfiguredPolicy<PolicyMaker<Interface>> policy(std::size_t index,
                                                  const typename Interface::Briefing& briefing) {
    return policy<Interface, PolicyMaker<Interface>>(*policy_subtrees_[index], briefing);
  }

  /// A table elsewhere in the scenario that names a policy or an environment by its `type`.
  template <class Interface, class Maker = PolicyMaker<Interface>>
  ConfiguredPolicy<Maker> policy_at(const KeyPath& path,
                                    const typename Interface::Briefing& briefing) {
    return policy<Interface, Maker>(subtree(path), briefing);
  }
  template <class Interface>
  std::shared_ptr<const Interface> environment_at(const KeyPath& path) {
    return std::static_pointer_cast<const Interface>(
        component(subtree(path), Role::environment, Interface::family));
  }

  /// Whether a case or the sweep changes this key, such as "mission.long_dwell".
  bool varies(std::string_view key) const { return !sweep_.axes_touching(split_key(key)).empty(); }

  /// Whether a case or the sweep sets this very key, and not just a table that holds it.
  bool sets(const KeyPath& key) const {
    return std::ranges::contains(sweep_.keys(), key, &Sweep::Override::path);
  }

  /// The scenario, with the defaults of all that has been read filled in.
  Value resolved_scenario() const;

  /// By the key of a policy or environment: the types that it has had.
  std::map<KeyPath, std::set<const Entry*>> entries_used() const;

 private:
  /// One form of a subtree: its value under some overrides, and what was made of it.
  struct Form {
    std::unique_ptr<Value> value;
    Section section;
    const Entry* entry = nullptr;
    std::shared_ptr<const void> product = {};
  };

  /// A table of the scenario that is read as a whole.
  struct Subtree {
    KeyPath path;
    std::vector<std::size_t> axes;
    bool type_varies = false;
    std::unordered_map<std::size_t, Form> forms = {};
    Value resolved = {};
    std::set<const Entry*> entries = {};
  };

  template <class Interface, class Maker>
  ConfiguredPolicy<Maker> policy(Subtree& subtree, const typename Interface::Briefing& briefing) {
    auto maker =
        std::static_pointer_cast<const Maker>(component(subtree, Role::policy, Interface::family));
    maker->check(form(subtree).section, briefing);
    return {Purpose("policy").of(subtree.path.back()), std::move(maker)};
  }

  Subtree& subtree(const KeyPath& path);
  Form& form(Subtree& subtree);
  /// An empty family stands for any.
  const Entry& entry(Subtree& subtree, Role role, std::span<const std::string> families);
  std::shared_ptr<const Component> component(Subtree& subtree, Role role, std::string_view family);
  void note_resolved(Subtree& subtree, const Value& resolved);

  const Scenario& scenario_;
  const Sweep& sweep_;
  InputFiles& files_;
  StandIn stand_in_;
  std::size_t point_ = 0;
  std::map<KeyPath, Subtree> subtrees_;
  std::vector<Subtree*> policy_subtrees_;
};

}  // namespace sortie
