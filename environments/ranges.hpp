// A rectangle as a scenario gives it: { x = [a, b], y = [c, d] }.
#pragma once

#include <cmath>
#include <vector>

#include "sim/options.hpp"
#include "sim/position.hpp"

namespace sortie {

struct Ranges {
  std::vector<double> x;
  std::vector<double> y;

  void declare(Declarations& options) {
    options.add("x", x, "The lowest and highest x. Any, if not given.");
    options.add("y", y, "The same for y.");
  }

  void check(const Section& table) const {
    for (const auto& [key, ends] : {std::pair("x", &x), std::pair("y", &y)}) {
      if (ends->empty() || (ends->size() == 2 && ends->front() <= ends->back())) continue;
      table[key].expected("[lowest, highest]");
    }
  }

  Position low() const { return {x.empty() ? -HUGE_VAL : x[0], y.empty() ? -HUGE_VAL : y[0]}; }
  Position high() const { return {x.empty() ? HUGE_VAL : x[1], y.empty() ? HUGE_VAL : y[1]}; }
};

}  // namespace sortie
