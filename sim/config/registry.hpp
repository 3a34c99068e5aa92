// Every world, policy, environment and metric, by name. Files register themselves when they are
// loaded, so built-ins and plug-ins arrive the same way.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "sim/options.hpp"

namespace sortie {

class InputFiles;

/// A policy or environment with its options read. It never changes, so threads share it.
class Component {
 public:
  virtual ~Component() = default;
};

/// How a component introduces itself.
struct About {
  std::string name;
  std::string summary;
  std::string source = {};  ///< A citation, where there is one.
};

enum class Role {
  policy,
  environment,
  metric,
  world,
  figures,
  plan_figure,
  learner,
  conformance_cases,
  scenario_template,
  format,
  removed
};

struct Entry {
  /// Reads a scenario's table, without its `type`, and reports the options with their defaults.
  using Configure = std::function<std::shared_ptr<const Component>(const Section& table,
                                                                   InputFiles&, Value& resolved)>;

  /// For the roles that have no options, and so stand for one object.
  template <class Object>
  static Entry holding(Role role, const std::string& family, const About& about, Object object) {
    Entry entry{role, family, about};
    entry.object = std::make_shared<const Object>(std::move(object));
    return entry;
  }
  /// Requires the type that it holds.
  template <class Object>
  const Object& as() const {
    return *static_cast<const Object*>(object.get());
  }

  Role role;
  /// For a policy, its learner and its conformance cases, the interface's; otherwise the world's
  /// name.
  std::string family;
  About about;
  std::vector<Option> options = {};
  Configure configure = {};
  std::shared_ptr<const void> object = {};
  const char* source_file = "";  ///< Of a policy.
  /// The checksum of the plug-in that supplied it; empty for a built-in.
  std::string code_checksum = {};
  /// For code that can change at any moment: its checksum now.
  std::function<std::string()> current_checksum = {};
};

/// Add entries before a study is loaded; it may then be read from any thread.
class Registry {
 public:
  static Registry& instance();

  /// Never throws, since it runs while a library loads. Of two entries with one role, family and
  /// name, `find` gives the first: whoever loads a plug-in checks for that.
  void add(Entry entry);

  /// An empty `family` matches any.
  const Entry* find(Role role, std::string_view name, std::string_view family = {}) const;
  /// In order of registration.
  std::vector<const Entry*> all(Role role, std::string_view family = {}) const;
  /// Sorted, without repeats.
  std::vector<std::string> names(Role role, std::string_view family = {}) const;

  /// For plug-in loaders, which stamp or withdraw what a plug-in added.
  std::deque<Entry>& entries() { return entries_; }

 private:
  std::deque<Entry> entries_;
};

/// Registers an environment. E derives from a world's interface, which names its `family`, and is
/// built from (const E::Options&, const Section&, InputFiles&).
template <class E>
struct RegisterEnvironment {
  explicit RegisterEnvironment(About about) {
    using Options = typename E::Options;
    Registry::instance().add(
        {Role::environment, E::family, std::move(about), describe_options<Options>(),
         [](const Section& table, InputFiles& files, Value& resolved) {
           return std::make_shared<const E>(read_options<Options>(table, &resolved), table, files);
         }});
  }
};

}  // namespace sortie
