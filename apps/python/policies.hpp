// Policies written in Python, as the registry and the missions see them.
#pragma once

#include "apps/python/interpreter.hpp"
#include "sim/config/registry.hpp"

namespace sortie {

/// The Python type of the Situation that these policies are given: a named tuple.
py::handle situation_type();

/// `configure(options as JSON)` returns the code's fingerprint, and a function that makes a policy
/// from the fields of a briefing. A Python policy of the same family and name is replaced; any
/// other is an InputError, as is a default that its option does not allow.
void register_python_policy(const std::string& family, About about, std::vector<Option> options,
                            py::function configure);

}  // namespace sortie
