// The program that `sortie` starts to run missions on SimGrid. It is not for people to call.
#include <cstdio>
#include <exception>

#include "scenarios/running/worker.hpp"
#include "sim/kernel/simgrid/engine.hpp"

int main() try {
  sortie::serve_missions(sortie::make_simgrid_engine);
} catch (const std::exception& error) {
  std::fprintf(stderr, "sortie-worker: %s\n", error.what());
  return 1;
}
