// Keys that reach into a scenario, such as `policies.wary.window_size` or
// `environment.change.0.at_time`. A part that holds a dot or a quote is quoted as in TOML.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/config/value.hpp"

namespace sortie {

using KeyPath = std::vector<std::string>;

KeyPath split_key(std::string_view key);
std::string join_key(std::span<const std::string> path);

/// The policy that a key reaches into, or "".
std::string policy_of(std::string_view key);

/// Whether one leads to the other, so that setting either affects both.
bool overlap(std::span<const std::string> a, std::span<const std::string> b);

/// Sets the part of `path` from `depth` on within `tree`, making tables as needed. Throws an
/// InputError at the value's origin if the path leads through a scalar or past a list's end.
void assign(Value& tree, const KeyPath& path, const Value& value, std::size_t depth = 0);

}  // namespace sortie
