#include "scenarios/running/runner.hpp"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "analysis/report/report_files.hpp"
#include "analysis/store/extension.hpp"
#include "scenarios/running/job_queue.hpp"
#include "scenarios/running/mission_thread.hpp"
#include "scenarios/running/shard_choice.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/cores.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

constexpr std::chrono::milliseconds beat{100};
/// A finished mission waits at most one round to be handed in, and one more to be committed.
constexpr int beats_per_round = 4;

/// The threads of one run. The first failure stops them all.
class ThreadPool {
 public:
  ThreadPool(const Study& study, std::vector<Job> jobs, unsigned threads, SharedStore& store)
      : queue_(std::move(jobs), threads), working_(threads) {
    for (unsigned i = 0; i < threads; ++i) {
      threads_.emplace_back([this, &study, &store] { work(study, store); });
    }
  }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() { stop_.request_stop(); }

  bool wait_until_done(std::chrono::milliseconds timeout) {
    std::unique_lock lock(mutex_);
    return ended_.wait_for(lock, timeout, [&] { return working_ == 0; });
  }

  void fail(std::exception_ptr failure) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::move(failure);
    stop_.request_stop();
  }

  /// Only when all are done.
  void rethrow_any_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void work(const Study& study, SharedStore& store) {
    watch_for_interruption(stop_.get_token());
    try {
      MissionThread thread(study, store);
      while (std::optional<Job> job = queue_.take(stop_.get_token())) {
        queue_.finish(thread.run(std::move(*job)));
      }
    } catch (...) {
      fail(std::current_exception());
    }
    const std::scoped_lock lock(mutex_);
    --working_;
    ended_.notify_all();
  }

  JobQueue queue_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable ended_;
  unsigned working_;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;  // Last, so that they are joined first.
};

std::size_t run_jobs(const Study& study, std::vector<Job> jobs, const RunOptions& options,
                     StoreWriter& writer) {
  std::size_t missions = 0;
  std::size_t to_store = 0;
  for (const Job& job : jobs) {
    missions += job.missions();
    to_store += job.keeps_rows ? job.missions() : 0;
  }
  const auto threads = static_cast<unsigned>(
      std::min<std::size_t>(options.threads > 0 ? options.threads : usable_cores(), missions));

  SharedStore store(writer);
  ThreadPool pool(study, std::move(jobs), threads, store);
  for (int beats = 1; !pool.wait_until_done(beat); ++beats) {
    try {
      if (beats % beats_per_round == 0) store.end_round();
      throw_if_interrupted();
      if (options.watch) options.watch({store.missions(), to_store});
    } catch (...) {
      pool.fail(std::current_exception());
    }
  }
  store.end_round();
  pool.rethrow_any_failure();
  return store.missions();
}

}  // namespace

RunSummary run_study(const Study& study, const RunOptions& options) {
  Catalog catalog = study.catalog();
  for (const std::string& name : options.redo) {
    if (std::ranges::contains(catalog.policies(), name)) continue;
    throw InputError(
        fmt::format("--redo: unknown policy `{}`. {}", name, suggestion(name, catalog.policies())));
  }

  const ShardChoice choice(options.shard, options.out);
  Shard shard = choice.shard();
  const FolderLock lock(shard_folder(options.out, shard));
  std::optional<Store> stored;
  if (Store::exists(lock.folder())) {
    stored.emplace(lock.folder());
    catalog = extend(stored->catalog(), catalog, options.redo, lock.folder().string());
    stored->verify();
    if (shard.count == 1) shard = stored->catalog().shard;  // `out` may be a shard's own folder.
  }
  catalog.shard = shard;
  std::optional<Study> whole;
  if (stored && options.fills_gaps && !catalog.asked_part.is_null()) {
    whole.emplace(Scenario(catalog.scenario(), catalog.folder));
    const Catalog filled =
        extend(stored->catalog(), whole->catalog(), options.redo, lock.folder().string());
    catalog.inputs = filled.inputs;
    catalog.policy_code = filled.policy_code;
  }
  const Study& to_run = whole ? *whole : study;
  std::vector<Job> jobs =
      plan_jobs(to_run.catalog(), shard, stored ? &*stored : nullptr, options.redo);
  const bool outdates_report =
      stored && (!jobs.empty() || to_json(stored->catalog().asked()) != to_json(catalog.asked()));
  stored.reset();

  choice.remember_in(lock.folder());
  StoreWriter writer(lock, catalog, options.redo);
  if (outdates_report) withdraw_report(lock.folder());
  writer.commit();
  return {lock.folder(), run_jobs(to_run, std::move(jobs), options, writer)};
}

}  // namespace sortie
