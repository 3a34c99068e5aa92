// Lindley's value of an experiment: the information, in nats, that one more sample is expected to
// give about a success rate whose belief is Beta(a, b). With m = a + b,
//
//   R = (a/m)(ψ(a+1) − ln(a/m)) + (b/m)(ψ(b+1) − ln(b/m)) − ψ(m+1) = (f(a) + f(b) − f(m)) / m
//
// where f(x) = x (ψ(x+1) − ln x). The second form needs only tables of one variable, loses no
// digits for large counts, and gives mirrored beliefs exactly the same reward.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace sortie {

double lindley_reward(double a, double b);

/// The reward by counts, from a Beta(prior, prior) start. Copies share their tables.
class LindleyTable {
 public:
  explicit LindleyTable(double prior = 1);

  double reward(std::int64_t successes, std::int64_t samples) const {
    const std::int64_t failures = samples - successes;
    if (samples >= size) [[unlikely]] {
      return lindley_reward(prior_ + static_cast<double>(successes),
                            prior_ + static_cast<double>(failures));
    }
    const Tables& t = *tables_;
    return (t.f_of_count[successes] + t.f_of_count[failures] - t.f_of_m[samples]) *
           t.inverse_m[samples];
  }

 private:
  static constexpr std::int64_t size = 2048;

  struct Tables {
    std::array<double, size> f_of_count;
    std::array<double, size> f_of_m;
    std::array<double, size> inverse_m;
  };

  static std::shared_ptr<const Tables> tabulate(double prior);

  double prior_;
  std::shared_ptr<const Tables> tables_;
};

}  // namespace sortie
