// Runs the concurrent actors of a mission, one at a time, in the order of (moment, actor). There
// are two engines, which give the same results: FiberEngine in the process, and SimGrid in a
// worker.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sim/kernel/clock.hpp"
#include "sim/kernel/moment.hpp"

namespace sortie {

class Link;
struct LinkPlan;

/// It is also its actors' clock. A mission makes its links, and then calls `run` once.
class Engine : public Clock {
 public:
  /// Plain blocking code. It must let through exceptions that it does not know, and must not block
  /// in a `catch` clause or a destructor.
  using Actor = std::function<void()>;

  /// The link must last until `run` has returned.
  virtual std::unique_ptr<Link> make_link(const LinkPlan& plan) = 0;

  /// Starts the actors at time 0. Returns when all have ended, and the links have sent what they
  /// can. If one throws, the others are unwound and its exception is rethrown. A deadlock throws
  /// too.
  virtual void run(std::span<const Actor> actors) = 0;
  void run_alone(const Actor& actor) { run({&actor, 1}); }

  // The rest is for the actor that is running.

  Moment moment() const { return moment_; }

  void spend(Ticks duration) final {
    if (duration >= never - now_) refuse_duration();
    if (duration > Ticks(0)) sleep_until(start_of(now_ + duration));
  }

  /// Returns when the other actors have acted at this tick, and all transfers that round to it have
  /// ended.
  void finish_tick() {
    if (moment_ < end_of(now_)) sleep_until(end_of(now_));
  }

 protected:
  friend class Signal;

  virtual void sleep_until(Moment moment) = 0;
  /// Sleeps until woken.
  virtual void block() = 0;
  /// Lets a blocked actor go on at this moment, in its turn.
  virtual void wake(std::uint32_t actor) = 0;
  /// Sleeps until that moment, unless `wake_early` comes first.
  virtual void block_until(Moment moment) = 0;
  virtual void wake_early(std::uint32_t actor) = 0;

  void move_to(Moment moment) {
    moment_ = moment;
    now_ = tick_of(moment);
  }

  [[noreturn]] static void refuse_duration();
  static std::exception_ptr deadlock();

  Moment moment_{};
  std::uint32_t running_ = 0;
};

/// Lets actors sleep until another has something for them.
class Signal {
 public:
  explicit Signal(Engine& engine) : engine_(&engine) {}

  void wait() {
    waiting_.push_back(engine_->running_);
    engine_->block();
  }

  /// The same, but it returns at `time` at the latest. That must be still to come.
  void wait_until(Ticks time) {
    const std::uint32_t actor = engine_->running_;
    waiting_until_.push_back(actor);
    engine_->block_until(start_of(time));
    std::erase(waiting_until_, actor);
  }

  /// Wakes all that wait. They go on at this moment, once the caller blocks or ends.
  void notify() {
    for (const std::uint32_t actor : waiting_) engine_->wake(actor);
    waiting_.clear();
    for (const std::uint32_t actor : waiting_until_) engine_->wake_early(actor);
  }

 private:
  Engine* engine_;
  std::vector<std::uint32_t> waiting_;
  std::vector<std::uint32_t> waiting_until_;
};

}  // namespace sortie
