// How many cores this process may use. A cluster's scheduler or a container grants fewer than the
// machine has.
#pragma once

#include <filesystem>

namespace sortie {

/// The cores that it may run on, or fewer if a control group limits its CPU time.
unsigned usable_cores();

/// The tightest quota of the process's control groups and their parents, in cores; infinite if
/// there is none. /proc and /sys are looked for under `root`.
double cpu_quota(const std::filesystem::path& root = "/");

}  // namespace sortie
