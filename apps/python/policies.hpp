// Policies written in Python, as the registry and the missions see them.
#pragma once

#include <map>

#include "apps/python/interpreter.hpp"
#include "sim/config/registry.hpp"

namespace sortie {

/// A Python object that any thread may drop.
using Shared = std::shared_ptr<py::object>;

/// Gives a PolicyMaker for the function that makes a policy's Python object.
using MakerOfFamily = std::function<std::shared_ptr<const Component>(const Shared& make)>;
/// By the family's name. Each world's file adds its own.
std::map<std::string, MakerOfFamily>& python_families();

/// The Python type of the Situation that these policies are given: a named tuple.
py::handle situation_type();

/// `configure(options as JSON)` returns the code's fingerprint, and a function that makes a policy
/// from the fields of a briefing. A Python policy of the same family and name is replaced; any
/// other is an InputError, as is a default that its option does not allow.
void register_python_policy(const std::string& family, About about, std::vector<Option> options,
                            py::function configure);

}  // namespace sortie
