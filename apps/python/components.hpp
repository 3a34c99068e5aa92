// Policies, environments and metrics written in Python, as the registry sees them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "apps/python/interpreter.hpp"
#include "sim/config/registry.hpp"

namespace sortie {

/// A Python object that any thread may drop.
using Shared = std::shared_ptr<py::object>;
Shared share(py::object object);

/// `plain` holds only None, bool, float, str, list and dict.
Value to_value(py::handle plain);

/// Gives a PolicyMaker for the function that makes a policy's Python object, or an Environment for
/// the function that draws a trial's world.
using MakeComponent = std::function<std::shared_ptr<const Component>(const Shared& function)>;
/// By the role and the family's name. Each world's files add their own.
std::map<std::pair<Role, std::string>, MakeComponent>& python_families();

/// The Python type of the Situation that these policies are given: a named tuple.
py::handle situation_type();

/// Returns its place in the registry. A Python one of the same family and name is replaced; any
/// other is an InputError.
Entry& register_python_entry(Entry added);

/// `configure(options as JSON)` returns the code's fingerprint, and the function for `make`. A
/// default that its option does not allow is an InputError.
void register_python_component(Entry added, py::function configure, MakeComponent make);

void bind_components(py::module_& module);
void bind_metrics(py::module_& module);

}  // namespace sortie
