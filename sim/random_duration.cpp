#include "sim/random_duration.hpp"

#include <cmath>

#include <boost/random/normal_distribution.hpp>

namespace sortie {
namespace {

struct DurationTable : RandomDuration {
  void declare(Declarations& options) {
    options.add("mean", mean, "").required().above(0);
    options.add("sd", sd, "");
  }
};

}  // namespace

Ticks RandomDuration::draw(RandomStream random) const {
  if (is_certain()) return mean;
  const double variance = std::log1p(std::pow(to_seconds(sd) / to_seconds(mean), 2));
  boost::random::normal_distribution<double> normal(-variance / 2, std::sqrt(variance));
  return to_ticks(std::clamp(to_seconds(mean) * std::exp(normal(random)), 1e-6, longest_seconds));
}

RandomDuration OptionType<RandomDuration>::read(const Section& in, const Option& option) {
  if (!in.value().is<Value::Table>()) return {OptionType<Ticks>::read(in, option)};
  const auto table = read_options<DurationTable>(in);
  return {table.mean, table.sd};
}

Value OptionType<RandomDuration>::write(RandomDuration field) {
  if (field.sd == Ticks(0)) return to_seconds(field.mean);
  return Value::Table{{"mean", to_seconds(field.mean)}, {"sd", to_seconds(field.sd)}};
}

}  // namespace sortie
