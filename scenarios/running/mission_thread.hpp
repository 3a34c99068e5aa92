// One thread's part in a run: it turns jobs into batches of rows and hands them to the store.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "analysis/store/store_writer.hpp"
#include "scenarios/loading/study.hpp"
#include "scenarios/running/plan.hpp"
#include "scenarios/running/worker.hpp"
#include "sim/kernel/fibers/fiber_engine.hpp"

namespace sortie {

/// The writer that a run's threads share. Time passes in rounds, and each ends with a commit.
class SharedStore {
 public:
  explicit SharedStore(StoreWriter& writer) : writer_(writer) {}

  void add(const Batch& batch);
  void add_exhibit(const std::string& point, const std::string& policy, const Value& exhibit);
  void end_round();

  unsigned round() const { return round_.load(std::memory_order_relaxed); }
  std::size_t missions() const { return missions_; }

 private:
  StoreWriter& writer_;
  std::mutex mutex_;
  std::atomic<std::size_t> missions_ = 0;
  alignas(64) std::atomic<unsigned> round_ = 0;  // Read after every mission: keep its line quiet.
};

class MissionThread {
 public:
  MissionThread(const Study& study, SharedStore& store) : study_(study), store_(store) {}

  /// Runs trials until the job or the round ends, and returns what is left of the job. Finished
  /// missions are handed in even if it throws.
  Job run(Job job);

 private:
  void move_to(std::size_t point);
  void run_mission(const Job& job, std::size_t policy, Batch& batch);
  void run_example(Mission mission, const Batch& batch);
  void hand_in(const Job& job);

  const Study& study_;
  SharedStore& store_;
  FiberEngine engine_;
  std::unique_ptr<Worker> worker_;
  std::unique_ptr<Simulator> simulator_;
  std::size_t point_ = 0;
  std::vector<Batch> batches_;  ///< One for each of the job's policies.
  MissionRows rows_;
  std::size_t values_held_ = 0;
};

}  // namespace sortie
