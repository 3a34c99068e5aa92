#include "scenarios/running/mission_thread.hpp"

#include <ranges>

#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_values_held = 1 << 19;
constexpr std::size_t example_events_per_topic = 1000;

std::string name_mission(const Catalog& catalog, std::size_t point, const Batch& batch) {
  const std::string where = catalog.grid().label(point);
  return fmt::format("policy {}, trial {}{}{}", batch.policy, batch.trials.end,
                     where.empty() ? "" : ", ", where);
}

/// A plug-in's world may give any number of values.
[[noreturn]] void refuse_shape(const TableLayout& table, std::size_t values) {
  throw std::runtime_error(fmt::format("the world gave {} for the {} of `{}`",
                                       counted(values, "value"),
                                       counted(table.columns.size(), "column"), table.name));
}

}  // namespace

void SharedStore::add(const Batch& batch) {
  const std::scoped_lock lock(mutex_);
  writer_.add(batch);
  missions_ += batch.trials.size();
}

void SharedStore::add_exhibit(const std::string& point, const std::string& policy,
                              const Value& exhibit) {
  const std::scoped_lock lock(mutex_);
  writer_.add_exhibit(point, policy, exhibit);
}

void SharedStore::end_round() {
  const std::scoped_lock lock(mutex_);
  writer_.commit();
  ++round_;
}

Job MissionThread::run(Job job) {
  const Catalog& catalog = study_.catalog();
  move_to(job.point);
  const std::string key = catalog.grid().key(job.point);
  batches_.resize(job.policies.size());
  for (std::size_t i = 0; i < batches_.size(); ++i) {
    batches_[i].point = key;
    batches_[i].policy = catalog.policies()[job.policies[i]];
    batches_[i].trials = {job.trials.first, job.trials.first};
    batches_[i].rows.resize(catalog.tables.size());
  }

  const unsigned first_round = store_.round();
  unsigned round = first_round;
  try {
    for (; job.trials.size() > 0 && round == first_round; ++job.trials.first) {
      for (std::size_t i = 0; i < batches_.size(); ++i) {
        run_mission(job, job.policies[i], batches_[i]);
        if (round == store_.round() && values_held_ < most_values_held) continue;
        round = store_.round();
        hand_in(job);
      }
    }
  } catch (...) {
    hand_in(job);
    throw;
  }
  hand_in(job);
  return job;
}

void MissionThread::move_to(std::size_t point) {
  if (simulator_ && point == point_) return;
  point_ = point;
  if (simulator_ && simulator_->move_to(study_.at(point))) return;
  simulator_.reset();  // Its world may be large.
  if (study_.at(point).traits().needs_simgrid) {
    if (!worker_) worker_ = std::make_unique<Worker>(study_);
    simulator_ = worker_->simulator(point);
  } else {
    simulator_ = study_.at(point).simulator();
  }
  rows_.resize(study_.catalog().tables.size());
}

void MissionThread::run_mission(const Job& job, std::size_t policy, Batch& batch) try {
  const Mission mission{policy, batch.trials.end, engine_};
  for (std::vector<double>& rows : rows_) rows.clear();
  if (job.keeps_events) {
    run_example(mission, batch);
  } else {
    simulator_->run(mission, rows_);
  }

  const std::vector<TableLayout>& tables = study_.catalog().tables;
  if (rows_[0].size() != tables[0].columns.size()) refuse_shape(tables[0], rows_[0].size());
  std::size_t listed = 0;
  for (std::size_t table = 1; table < rows_.size(); ++table) {
    const std::size_t values = rows_[table].size();
    if (values > 0 && values % tables[table].columns.size() != 0)
      refuse_shape(tables[table], values);
    listed += values;
  }

  batch.rows[0].append_range(rows_[0]);
  for (std::size_t table = 1; listed > 0 && table < rows_.size(); ++table) {
    for (const auto row : rows_[table] | std::views::chunk(tables[table].columns.size())) {
      batch.rows[table].append_range(row);
      batch.rows[table].push_back(mission.trial);
    }
  }
  values_held_ += rows_[0].size() + listed;
  ++batch.trials.end;
} catch (const Interrupted&) {
  throw;
} catch (const InputError& error) {
  throw InputError(name_mission(study_.catalog(), point_, batch) + ": " + error.what());
} catch (const std::exception& error) {
  std::throw_with_nested(
      std::runtime_error(name_mission(study_.catalog(), point_, batch) + ": " + error.what()));
}

void MissionThread::run_example(Mission mission, const Batch& batch) {
  Value::List events;
  Trace trace([&](Value event) { events.push_back(std::move(event)); }, example_events_per_topic);
  mission.trace = &trace;
  simulator_->run(mission, rows_);
  store_.add_exhibit(batch.point, batch.policy, std::move(events));
  if (mission.policy == 0) store_.add_exhibit(batch.point, "", study_.at(point_).preview());
}

void MissionThread::hand_in(const Job& job) {
  for (Batch& batch : batches_) {
    if (job.keeps_rows && batch.trials.size() > 0) store_.add(batch);
    batch.trials.first = batch.trials.end;
    for (std::vector<double>& rows : batch.rows) rows.clear();
  }
  values_held_ = 0;
}

}  // namespace sortie
