// Missions that Python drives: episodes for learners, and real campaigns.
#pragma once

#include "apps/python/interpreter.hpp"

namespace sortie {

void bind_stepping(py::module_& module);

}  // namespace sortie
