// SimGrid wakes simultaneous actors in an order of its own. So one more actor, the dispatcher,
// waits on SimGrid's clock and transfers, and gives the others their turns.
#include "sim/kernel/simgrid/engine.hpp"

#include <algorithm>
#include <exception>
#include <set>
#include <vector>

#include "sim/kernel/simgrid/link.hpp"

namespace sortie {
namespace {

namespace s4u = simgrid::s4u;
namespace versions = simgrid_versions;

class SimGridEngine final : public Engine {
 public:
  SimGridEngine() : engine_("sortie") {
    xbt_log_control_set("root.thresh:warning");  // Else it remarks on every very short sleep.
    // Plain fair sharing. The defaults model TCP, with its slow start and its window.
    s4u::Engine::set_config("network/model", std::string("CM02"));
    s4u::Engine::set_config("network/crosstraffic", false);
    s4u::Engine::set_config("network/TCP-gamma", 1e300);
  }

  std::unique_ptr<Link> make_link(const LinkPlan& plan) override {
    // SimGrid steps over an event if its clock misses it by more than this, as rounding can.
    precision_ = std::max(precision_, static_cast<double>(plan.horizon.count()) * 0x1p-52);
    s4u::Engine::set_config(versions::timing_precision, precision_);
    auto link = std::make_unique<SimGridLink>(*this, plan);
    links_.push_back(link.get());
    return link;
  }

  void run(std::span<const Actor> actors) override {
    versions::Platform platform(engine_);
    s4u::Host* home = platform.add_host();
    for (SimGridLink* link : links_) link->hosts = platform.add_link(link->bandwidth());
    platform.seal();

    std::size_t unfinished = actors.size();
    turn_ended_ = s4u::Semaphore::create(0);
    for (std::uint32_t index = 0; index < actors.size(); ++index) {
      turn_begun_.push_back(s4u::Semaphore::create(0));
      wake(index);
      add_actor(home, [&, index] {
        turn_begun_[index]->acquire();
        actors[index]();
        --unfinished;
        turn_ended_->release();
      });
    }
    add_actor(home, [&] {
      dispatch();
      if (unfinished > 0) std::rethrow_exception(deadlock());
    });
    engine_.run();
    if (failure_) std::rethrow_exception(failure_);
    if (unfinished > 0) std::rethrow_exception(deadlock());  // SimGrid only logs its own.
  }

 private:
  /// SimGrid aborts on an exception that leaves an actor.
  void add_actor(s4u::Host* host, const std::function<void()>& code) {
    versions::add_actor(host, [this, code] {
      try {
        return code();
      } catch (const std::exception&) {
        if (!failure_) failure_ = std::current_exception();
      }
      s4u::Actor::kill_all();
    });
  }

  void dispatch() {
    while (true) {
      for (SimGridLink* link : links_) link->launch();
      const auto link = std::ranges::min_element(links_, {}, &SimGridLink::next_change);
      const Moment change = link == links_.end() ? no_moment : (*link)->next_change();
      if (!turns_.empty() && turns_.begin()->first < change) {
        give_turn();
      } else if (change != no_moment) {
        move_to(std::max(change, moment_));
        (*link)->change();
      } else {
        return;
      }
    }
  }

  void give_turn() {
    const auto [moment, actor] = *turns_.begin();
    turns_.erase(turns_.begin());
    sleep_in_simgrid(moment);
    move_to(moment);
    running_ = actor;
    turn_begun_[actor]->release();
    turn_ended_->acquire();
  }

  void sleep_until(Moment moment) override {
    if (turns_.empty() && links_.empty()) {
      sleep_in_simgrid(moment);
      return move_to(moment);
    }
    block_until(moment);
  }

  void block() override {
    const s4u::SemaphorePtr& own_turn = turn_begun_[running_];
    turn_ended_->release();
    own_turn->acquire();
  }

  void wake(std::uint32_t actor) override { turns_.emplace(moment_, actor); }

  void block_until(Moment moment) override {
    turns_.emplace(moment, running_);
    block();
  }

  void wake_early(std::uint32_t actor) override {
    std::erase_if(turns_, [&](const auto& turn) { return turn.second == actor; });
    wake(actor);
  }

  s4u::Engine engine_;
  double precision_ = 1e-9;
  std::vector<SimGridLink*> links_;
  std::set<std::pair<Moment, std::uint32_t>> turns_;
  std::vector<s4u::SemaphorePtr> turn_begun_;  ///< By actor.
  s4u::SemaphorePtr turn_ended_;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<Engine> make_simgrid_engine() {
#ifdef __SANITIZE_ADDRESS__
  // AddressSanitizer cannot follow an exception across the stacks that SimGrid switches by itself.
  s4u::Engine::set_config("contexts/factory", std::string("thread"));
#endif
  return std::make_unique<SimGridEngine>();
}

}  // namespace sortie
