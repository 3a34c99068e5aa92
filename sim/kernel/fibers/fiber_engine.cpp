#include "sim/kernel/fibers/fiber_engine.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "sim/kernel/fibers/fair_link.hpp"
#include "sim/kernel/fibers/fiber.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {

std::unique_ptr<Link> FiberEngine::make_link(const LinkPlan& plan) {
  return std::make_unique<FairLink>(*this, plan);
}

void FiberEngine::run(std::span<const Actor> actors) {
  move_to(start_of(Ticks(0)));
  if (actors.empty()) return;
  running_ = 0;
  unfinished_ = actors.size();
  turns_.reset(actors.size());
  note_link_changes();
  fibers_.assign(1, &Fiber::current());
  std::deque<Fiber> others;
  for (const Actor& actor : actors.subspan(1)) {
    wake(fibers_.size());
    fibers_.push_back(&others.emplace_back([this, &actor]() -> Fiber& {
      perform(actor);
      return successor();
    }));
  }

  perform(actors.front());
  successor().resume();
  for (Fiber& fiber : others) {
    if (!fiber.has_ended()) fiber.resume();  // It finds the failure, and unwinds.
  }
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void FiberEngine::perform(const Actor& actor) {
  try {
    if (!failure_) actor();
  } catch (...) {
    if (!failure_) failure_ = std::current_exception();
  }
  --unfinished_;
}

void FiberEngine::sleep_until(Moment moment) {
  if (++sleeps_ % 1024 == 0) throw_if_interrupted();
  if (next_link_change_ <= moment) change_links(moment);
  const ActorTurn own{moment, running_};
  if (own < turns_.first()) return move_to(moment);
  yield_to(begin_turn(turns_.exchange_first(own)));
}

void FiberEngine::block() { yield_to(successor()); }

void FiberEngine::block_until(Moment moment) {
  turns_.push({moment, running_});
  block();
}

Fiber& FiberEngine::successor() {
  if (failure_) return *fibers_.front();
  change_links(end_of(never - Ticks(1)));
  if (turns_.first().moment != no_moment) return begin_turn(turns_.pop());
  if (unfinished_ > 0) failure_ = deadlock();
  return *fibers_.front();
}

Fiber& FiberEngine::begin_turn(ActorTurn turn) {
  move_to(turn.moment);
  running_ = turn.actor;
  return *fibers_[running_];
}

void FiberEngine::yield_to(Fiber& next) {
  next.resume();
  if (failure_) throw Cancelled();
}

void FiberEngine::change_links(Moment moment) {
  while (next_link_change_ <= std::min(moment, turns_.first().moment)) {
    move_to(next_link_change_);
    for (FairLink* link : links_) link->catch_up();
    note_link_changes();
  }
}

void FiberEngine::note_link_changes() {
  next_link_change_ = no_moment;
  for (const FairLink* link : links_) {
    next_link_change_ = std::min(next_link_change_, link->next_change());
  }
}

}  // namespace sortie
