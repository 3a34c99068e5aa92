// A scenario as its author wrote it, with the command line's changes, before its meaning is
// checked.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "sim/config/value.hpp"

namespace sortie {

constexpr std::size_t most_sweep_points = 1'000'000;

class Scenario {
 public:
  /// Relative paths start at `folder`. Checks the shape of `sweep` and `cases`, and rewrites their
  /// nested tables as whole keys, so that quotes around a dotted key are optional.
  Scenario(Value tree, std::filesystem::path folder);

  static Scenario from_file(const std::filesystem::path& source);  ///< Or an example's name.

  /// Overrides a key everywhere. A swept key is pinned to the value, and "case" picks one case.
  void set(std::string_view key, const Value& value);
  /// The same from "KEY=VALUE". Returns the key, spelt as in `sweep`.
  std::string set(std::string_view assignment);

  const Value& tree() const { return tree_; }
  const std::filesystem::path& folder() const { return folder_; }

 private:
  void keep_only_case(const Value& name);

  Value tree_;
  std::filesystem::path folder_;
};

}  // namespace sortie
