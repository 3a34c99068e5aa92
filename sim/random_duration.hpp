// A duration that may be uncertain. A scenario gives it as a time, or as { mean, sd }.
#pragma once

#include "sim/options.hpp"
#include "sim/random.hpp"

namespace sortie {

struct RandomDuration {
  Ticks mean{0};
  Ticks sd{0};

  bool is_certain() const { return sd == Ticks(0) || mean == Ticks(0); }
  /// Log-normal, and at least a tick unless its mean is 0.
  Ticks draw(RandomStream random) const;
};

template <>
struct OptionType<RandomDuration> {
  static void shape(Option& option) { OptionType<Ticks>::shape(option); }
  static RandomDuration read(const Section& in, const Option& option);
  static Value write(RandomDuration field);
};

}  // namespace sortie
