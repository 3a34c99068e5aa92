#include <algorithm>
#include <stdexcept>

#include "sim/kernel/fibers/fiber_engine.hpp"
#include "sim/kernel/stepped_mission.hpp"
#include "sim/kernel/thread_stack.hpp"
#include "sim/random.hpp"
#include "tests/support/catch.hpp"

namespace sortie {
namespace {

using Actors = std::vector<Engine::Actor>;
using Turns = std::vector<std::pair<std::int64_t, int>>;

struct CountsItsEnd {
  ~CountsItsEnd() { ++ended; }
  int& ended;
};

TEST_CASE("actors take turns in order of time, and then of their numbers") {
  FiberEngine engine;
  for (const int count : {1, 2, 7, 300}) {
    Turns seen;
    Turns expected;
    Actors actors;
    for (int actor = 0; actor < count; ++actor) {
      RandomStream random({1, 0}, Purpose("waits"), actor);
      std::vector<Ticks> waits;
      for (std::int64_t time = 0; waits.size() < 20; expected.emplace_back(time, actor)) {
        time += waits.emplace_back(1 + random.index_below(4)).count();
      }
      actors.emplace_back([&, actor, waits] {
        for (const Ticks wait : waits) {
          engine.spend(wait);
          seen.emplace_back(engine.now().count(), actor);
        }
      });
    }
    engine.run(actors);
    std::sort(expected.begin(), expected.end());
    CHECK(seen == expected);
  }
}

TEST_CASE("a signal wakes all that wait, at the same tick, once the sender blocks") {
  FiberEngine engine;
  Signal signal(engine);
  Turns seen;
  const auto waiter = [&](int actor) {
    return [&, actor] {
      signal.wait();
      seen.emplace_back(engine.now().count(), actor);
    };
  };
  const auto sender = [&] {
    engine.spend(Ticks(5));
    signal.notify();
    seen.emplace_back(engine.now().count(), 1);
    engine.spend(Ticks(1));
    seen.emplace_back(engine.now().count(), 1);
  };
  engine.run(Actors{waiter(0), sender, waiter(2)});
  CHECK(seen == Turns{{5, 1}, {5, 0}, {5, 2}, {6, 1}});
}

TEST_CASE("an actor that finishes the tick comes after the others of that tick") {
  FiberEngine engine;
  Turns seen;
  const auto actor = [&](int number) {
    return [&, number] {
      engine.spend(Ticks(3));
      if (number == 0) engine.finish_tick();
      seen.emplace_back(engine.now().count(), number);
    };
  };
  engine.run(Actors{actor(0), actor(1)});
  CHECK(seen == Turns{{3, 1}, {3, 0}});
}

TEST_CASE("a failure unwinds every actor, and leaves the engine fit for the next mission") {
  FiberEngine engine;
  for (int failing = 0; failing < 3; ++failing) {
    int ended = 0;
    Actors actors;
    for (int actor = 0; actor < 3; ++actor) {
      actors.emplace_back([&, actor] {
        const CountsItsEnd guard{ended};
        engine.spend(Ticks(actor == failing ? 1 : 100));
        throw std::runtime_error(actor == failing ? "first" : "too late");
      });
    }
    CHECK_THROWS_WITH(engine.run(actors), "first");
    CHECK(ended == 3);
    engine.run_alone([&] { engine.spend(Ticks(2)); });
    CHECK(engine.now() == Ticks(2));
  }
}

TEST_CASE("a deadlock and a wait past the end of the clock are errors") {
  FiberEngine engine;
  Signal signal(engine);
  const Engine::Actor stuck = [&] { signal.wait(); };
  const Engine::Actor idle = [] {};
  for (const Actors& actors : {Actors{stuck}, Actors{idle, stuck}, Actors{stuck, idle, stuck}}) {
    CHECK_THROWS_WITH(engine.run(actors), says("deadlocked"));
  }
  CHECK_THROWS_WITH(engine.run_alone([&] { engine.spend(Ticks::max()); }),
                    says("end of the clock"));
}

TEST_CASE("a fiber's errand runs on the thread's stack, and hands back its result or exception") {
  FiberEngine engine;
  const auto second = [&] {
    CHECK(!is_on_thread_stack());
    CHECK(on_thread_stack(is_on_thread_stack));
    CHECK_THROWS_WITH(on_thread_stack([] { throw std::runtime_error("errand"); }), "errand");
    engine.spend(Ticks(2));
  };
  engine.run(Actors{[&] { engine.spend(Ticks(1)); }, second});
  CHECK(engine.now() == Ticks(2));
}

/// Two actors, which each ask three times how long to work.
struct Questioner {
  FiberEngine engine;
  std::pair<std::int64_t, int> asked;
  Ticks answer{0};
  int ended = 0;

  void operator()(SteppedMission& mission) {
    const auto actor = [&](int number) {
      return [&, number] {
        const CountsItsEnd guard{ended};
        for (int step = 0; step < 3; ++step) {
          asked = {engine.now().count(), number};
          mission.suspend();
          engine.spend(answer);
        }
      };
    };
    engine.run(Actors{actor(0), actor(1)});
  }
};

TEST_CASE(
    "suspended missions show their decisions in order of time, however they are interleaved") {
  Questioner one;
  Questioner other;
  SteppedMission first(std::ref(one));
  SteppedMission second(std::ref(other));
  Turns seen;
  while (first.resume()) {
    REQUIRE(second.resume());
    seen.push_back(one.asked);
    one.answer = Ticks(one.asked.second == 0 ? 5 : 2);
    other.answer = Ticks(1);
  }
  CHECK(seen == Turns{{0, 0}, {0, 1}, {2, 1}, {4, 1}, {5, 0}, {10, 0}});
  CHECK(!second.resume());
  CHECK(other.engine.now() == Ticks(3));
}

TEST_CASE("a suspended mission that is dropped unwinds the actors that had started") {
  for (const int steps : {0, 1, 2, 3}) {
    Questioner questioner;
    questioner.answer = Ticks(1);
    {
      SteppedMission mission(std::ref(questioner));
      for (int step = 0; step < steps; ++step) mission.resume();
    }
    CHECK(questioner.ended == std::min(steps, 2));
  }
}

TEST_CASE("a suspended mission's exception reaches its caller") {
  SteppedMission mission([](SteppedMission& self) {
    self.suspend();
    throw std::runtime_error("late");
  });
  CHECK(mission.resume());
  CHECK_THROWS_WITH(mission.resume(), "late");
  CHECK(!mission.resume());
}

}  // namespace
}  // namespace sortie
