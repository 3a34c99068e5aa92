// A condition on a spectrum's channels, such as "Cr / Fe > 0.05 and Si < 20000".
//
// It also has a grade, which is positive just where it holds and grows with how clearly it does.
// `a > b` has the grade (a − b) / (|a| + |b|), `and` takes the lesser grade, `or` the greater, and
// `not` the negative. A comparison with an undefined side, such as 0 / 0, is false.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "sim/config/section.hpp"
#include "sim/raster/raster.hpp"

namespace sortie {

/// Each thread needs its own.
class Condition {
 public:
  /// Throws an InputError that says what is wrong with the text.
  Condition(std::string_view text, std::span<const std::string> channels);
  ~Condition();

  /// Fails through `place` unless it holds the text of a condition on these channels.
  static void check(const Section& place, std::span<const std::string> channels);

  /// The places of those that it reads.
  std::span<const std::size_t> channels() const;

  /// From −1 to 1, and never 0.
  double grade(Spectrum spectrum);
  bool holds(Spectrum spectrum) { return grade(spectrum) > 0; }

 private:
  struct Program;
  std::unique_ptr<Program> program_;
};

}  // namespace sortie
