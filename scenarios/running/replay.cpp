#include "scenarios/running/replay.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/statistics/design.hpp"
#include "analysis/store/store.hpp"
#include "scenarios/loading/one_mission.hpp"
#include "scenarios/running/worker.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/kernel/fibers/fiber_engine.hpp"

namespace sortie {
namespace {

Study narrow(Scenario scenario, const ReplayRequest& request) {
  for (const std::string& setting : request.settings) scenario.set(setting);
  return Study(one_mission(std::move(scenario), request.policy));
}

/// Refuses settings that lead away from the study's sweep points.
void check_stored(const Catalog& stored, const Scenario& scenario, const ReplayRequest& request) {
  for (const std::string& setting : request.settings) {
    Scenario pinned = scenario;
    const std::string key = pinned.set(setting);
    const Grid grid(pinned.tree());
    if (!grid.find_axis(key)) {
      throw InputError(fmt::format(
          "--set {}: a stored mission is picked by its case and swept keys only. To try other "
          "settings, trace the scenario file.",
          setting));
    }
    for (const Factor& factor : factors_of(stored, {})) {
      const std::optional<std::size_t> axis = grid.find_axis(factor.name);
      if (axis) factor.find(to_label(grid.value(0, *axis)), "--set");
    }
  }
}

Study load(const std::filesystem::path& source, const ReplayRequest& request) {
  if (!std::filesystem::is_directory(source)) return narrow(Scenario::from_file(source), request);

  const Catalog stored = Store(source).catalog();
  if (request.trial >= stored.trials()) {
    throw InputError(fmt::format("--trial: found {}, but the study's trials run from 0 to {}",
                                 request.trial, stored.trials() - 1));
  }
  const Scenario scenario(stored.scenario(), stored.folder);
  check_stored(stored, scenario, request);
  Study study = narrow(scenario, request);
  const Catalog& now = study.catalog();
  std::vector<std::string> changed;
  for (const auto& [name, checksum] : now.inputs) {
    const auto before = stored.inputs.find(name);
    if (before == stored.inputs.end() || before->second != checksum) changed.push_back(name);
  }
  if (!now.policy_code.at(request.policy).agrees_with(stored.policy_code.at(request.policy))) {
    changed.push_back("the code of " + request.policy);
  }
  if (changed.empty()) return study;
  throw InputError(
      fmt::format("{} changed after {} was run, so a replay might not be the stored mission. Trace "
                  "the scenario file to see the mission as it is now.",
                  listed(changed, "and"), source.string()));
}

}  // namespace

Replay::Replay(const std::filesystem::path& source, const ReplayRequest& request)
    : study_(load(source, request)), trial_(request.trial) {}

void Replay::run(const std::function<void(Value)>& sink) const {
  const Simulation& simulation = study_.at(0);
  std::optional<Worker> worker;
  if (simulation.traits().needs_simgrid) worker.emplace(study_);
  double last_time = 0;  // Data may arrive after the last rover has stopped.
  Trace trace([&](Value event) {
    last_time = event["time"].number();
    sink(std::move(event));
  });
  MissionRows rows(catalog().tables.size());
  FiberEngine engine;
  (worker ? worker->simulator(0) : simulation.simulator())->run({0, trial_, engine, &trace}, rows);

  Value::Table metrics;
  for (const Column& column : catalog().tables.front().columns) {
    const double value = rows.front()[metrics.size()];
    metrics.push_back({column.name, std::isnan(value) ? Value() : value});
  }
  if (const auto time_used = catalog().find_metric(time_used_metric)) {
    last_time = std::fmax(last_time, rows.front()[*time_used]);
  }
  sink(Value::Table{{"time", last_time}, {"event", "end"}, {"metrics", std::move(metrics)}});
}

}  // namespace sortie
