#include "sim/system/cores.hpp"

#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sortie {
namespace {

TEST_CASE("the tightest quota among a control group and its parents counts") {
  const test::Scratch root;
  CHECK(std::isinf(cpu_quota(root.path())));
  root.write("proc/self/cgroup", "0::/slurm/job:7/step\n");
  root.write("sys/fs/cgroup/slurm/job:7/step/cpu.max", "max 100000\n");
  CHECK(std::isinf(cpu_quota(root.path())));
  root.write("sys/fs/cgroup/slurm/job:7/cpu.max", "250000 100000\n");
  root.write("sys/fs/cgroup/slurm/cpu.max", "800000 100000\n");
  CHECK(cpu_quota(root.path()) == 2.5);
}

TEST_CASE("a container's quota counts under version 1 of control groups") {
  const test::Scratch root;
  root.write("proc/self/cgroup", "5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n0::/\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  CHECK(std::isinf(cpu_quota(root.path())));
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  CHECK(cpu_quota(root.path()) == 0.5);
}

}  // namespace
}  // namespace sortie
