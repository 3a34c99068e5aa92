// What a rover policy written in Python can ask of the map.
#pragma once

#include "apps/python/interpreter.hpp"

namespace sortie {

void bind_known_map(py::module_& module);

}  // namespace sortie
