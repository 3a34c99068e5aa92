// The clocks that missions run on. Mission logic is plain blocking code against either.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "sim/time.hpp"

namespace sortie {

/// One actor's view of time, from 0 at the mission's start.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual Ticks now() const = 0;
  /// Returns when `duration` has passed.
  virtual void spend(Ticks duration) = 0;
};

/// A lone rover's clock: an integer, with no event queue.
class SoloClock final : public Clock {
 public:
  Ticks now() const override { return now_; }
  void spend(Ticks duration) override { now_ += duration; }

 private:
  Ticks now_{0};
};

class Link;
class Signal;

/// Runs the concurrent actors of one mission. SimGrid implements it, in the worker program.
class Engine {
 public:
  using Actor = std::function<void(Clock&)>;

  virtual ~Engine() = default;
  /// Returns when every actor has. Rethrows an actor's exception, and throws on a deadlock.
  virtual void run(std::span<const Actor> actors) = 0;

  /// The mission's one link, in use up to `horizon`. Call it before `run`.
  virtual std::unique_ptr<Link> make_link(double bytes_per_second, Ticks horizon) = 0;
  virtual std::unique_ptr<Signal> make_signal() = 0;
  /// For an actor: returns once all that others do up to and including `time` is done.
  virtual void wait_past(Ticks time) = 0;
};

/// Runs one actor on `engine`, or on a solo clock if that is null.
inline void run_alone(Engine* engine, const Engine::Actor& actor) {
  if (engine != nullptr) return engine->run({&actor, 1});
  SoloClock clock;
  actor(clock);
}

}  // namespace sortie
