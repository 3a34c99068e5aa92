// An M/M/1 queue on the bare engine, at 90% load. Prints the mean stay of N customers, which tends
// to 10.
#include <deque>
#include <string>

#include <boost/random/exponential_distribution.hpp>
#include <fmt/format.h>

#include "sim/kernel/fibers/fiber_engine.hpp"
#include "sim/random.hpp"

int main(int /*count*/, char** arguments) {
  using namespace sortie;
  const long customers = std::stol(arguments[1]);
  FiberEngine engine;
  Signal arrival(engine);
  std::deque<Ticks> queue;
  Ticks stays{0};
  RandomStream random({}, Purpose("queue"));
  const auto wait = [&](double rate) {
    engine.spend(to_ticks(boost::random::exponential_distribution<>(rate)(random)));
  };

  const auto source = [&] {
    for (long i = 0; i < customers; ++i) {
      wait(0.9);
      queue.push_back(engine.now());
      arrival.notify();
    }
  };
  const auto server = [&] {
    for (long i = 0; i < customers; ++i) {
      if (queue.empty()) arrival.wait();
      wait(1);
      stays += engine.now() - queue.front();
      queue.pop_front();
    }
  };
  engine.run(std::vector<Engine::Actor>{source, server});
  fmt::print("{}\n", to_seconds(stays) / static_cast<double>(customers));
}
