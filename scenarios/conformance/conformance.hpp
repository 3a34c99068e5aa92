// The rules that every policy must keep, whoever wrote it, tried on a set of small worlds.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/config/registry.hpp"

namespace sortie {

/// The outcome of one check.
struct Finding {
  std::string family;
  std::string check;
  std::string failure;  ///< Where and how the policy broke the rule; empty if it kept it.
};

/// Runs every check on a policy with that table of options. A required option that the table lacks
/// takes the initial value of its field. Throws an InputError if the policy refuses the options.
std::vector<Finding> check_conformance(const Entry& policy, Value options = {});

/// The same for each policy of that name, whatever its family.
std::vector<Finding> check_conformance(const std::string& name, const Value& options);

bool all_passed(std::span<const Finding> findings);

/// A line for each check.
std::string to_text(std::span<const Finding> findings);

}  // namespace sortie
