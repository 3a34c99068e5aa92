// The files that travel with the library: the SimGrid worker and the example scenarios. They lie
// beside it in a build tree, an installation and a wheel alike, so any of these can be moved.
#pragma once

#include <filesystem>
#include <vector>

namespace sortie {

std::filesystem::path library_folder();

std::filesystem::path worker_program();

/// In order of path.
std::vector<std::filesystem::path> example_scenarios();

/// `source` itself, unless it is no file but an example's name, such as "first_study".
std::filesystem::path find_scenario(const std::filesystem::path& source);

}  // namespace sortie
