// The engine that runs in the process. Each actor is a fiber, and the first uses the caller's
// stack. An actor that is still the earliest just moves the clock; any other switches straight to
// the next.
#pragma once

#include <exception>
#include <vector>

#include "sim/kernel/engine.hpp"
#include "sim/kernel/fibers/turn_queue.hpp"

namespace sortie {

class FairLink;
class Fiber;

/// It can run one mission after another.
class FiberEngine final : public Engine {
 public:
  std::unique_ptr<Link> make_link(const LinkPlan& plan) override;
  void run(std::span<const Actor> actors) override;

 private:
  friend class FairLink;

  void sleep_until(Moment moment) override;
  void block() override;
  void wake(std::uint32_t actor) override { turns_.push({moment_, actor}); }
  void block_until(Moment moment) override;
  void wake_early(std::uint32_t actor) override { turns_.hasten({moment_, actor}); }

  void perform(const Actor& actor);
  /// The fiber to go on with, now that the running one has nothing to do.
  Fiber& successor();
  Fiber& begin_turn(ActorTurn turn);
  void yield_to(Fiber& next);
  /// Makes the links' changes, for as long as they come no later than `moment` and the first turn.
  void change_links(Moment moment);
  void note_link_changes();

  TurnQueue turns_;
  Moment next_link_change_ = no_moment;
  std::vector<Fiber*> fibers_;  ///< By actor.
  std::vector<FairLink*> links_;
  std::size_t unfinished_ = 0;
  std::uint32_t sleeps_ = 0;
  std::exception_ptr failure_;
};

}  // namespace sortie
