// Commented, runnable scenarios to start from. They are the files of scenarios/templates.
#pragma once

#include <map>
#include <string>

namespace sortie {

/// By kind.
std::map<std::string, std::string> scenario_templates();

}  // namespace sortie
