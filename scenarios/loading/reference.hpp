// What Sortie offers, written out from the registry and the option declarations.
#pragma once

#include <string>

#include "scenarios/loading/study.hpp"

namespace sortie {

/// Every policy, environment and metric, a line each.
std::string list_components();

/// The options, defaults and source of each policy, environment, metric or scenario table of that
/// name. Throws an InputError if there is none.
std::string describe_component(const std::string& name);

/// All of that, as the manual's reference page.
std::string reference_page();

/// What a study has read, and how many missions it would run.
std::string describe_study(const Study& study);

}  // namespace sortie
