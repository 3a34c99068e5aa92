#include "sim/system/cores.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <thread>

#include <sched.h>

namespace sortie {
namespace {

namespace fs = std::filesystem;

/// Where there is no quota, version 1 of control groups gives -1, and version 2 "max".
double quota_of(const fs::path& group) {
  double time = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> time >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> time;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? time / period : HUGE_VAL;
}

}  // namespace

double cpu_quota(const fs::path& root) {
  double quota = HUGE_VAL;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                              std::getline(groups, controllers, ':') &&
                                              std::getline(groups, path);) {
    if (!controllers.empty() && !("," + controllers + ",").contains(",cpu,")) continue;
    fs::path group = root / "sys/fs/cgroup" / controllers;
    quota = std::min(quota, quota_of(group));
    for (const fs::path& name : fs::path(path).relative_path()) {
      quota = std::min(quota, quota_of(group /= name));
    }
  }
  return quota;
}

unsigned usable_cores() {
  cpu_set_t allowed;
  const double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : std::max(1U, std::thread::hardware_concurrency());
  return static_cast<unsigned>(std::min(cores, std::ceil(cpu_quota())));
}

}  // namespace sortie
