// Actors on SimGrid. Only the worker program links this folder.
#pragma once

#include <memory>

#include "sim/kernel/engine.hpp"

namespace sortie {

/// SimGrid allows one engine in a process, and it runs one mission.
std::unique_ptr<Engine> make_simgrid_engine();

}  // namespace sortie
