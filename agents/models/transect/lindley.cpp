#include "agents/models/transect/lindley.hpp"

#include <cmath>

#include <boost/math/special_functions/digamma.hpp>

namespace sortie {
namespace {

double f(double x) {
  if (x < 32) return x * (boost::math::digamma(x + 1) - std::log(x));
  // The asymptotic series of ψ, whose next term is below 10⁻¹⁵ here.
  const double r = 1 / x;
  const double r2 = r * r;
  return 0.5 - r * (1.0 / 12 - r2 * (1.0 / 120 - r2 * (1.0 / 252 - r2 * (1.0 / 240))));
}

}  // namespace

double lindley_reward(double a, double b) { return (f(a) + f(b) - f(a + b)) * (1 / (a + b)); }

LindleyTable::LindleyTable(double prior) : prior_(prior) {
  static const std::shared_ptr<const Tables> uniform_prior = tabulate(1);
  tables_ = prior == 1 ? uniform_prior : tabulate(prior);
}

std::shared_ptr<const LindleyTable::Tables> LindleyTable::tabulate(double prior) {
  auto tables = std::make_shared<Tables>();
  for (std::int64_t count = 0; count < size; ++count) {
    const double m = 2 * prior + static_cast<double>(count);
    tables->f_of_count[count] = f(prior + static_cast<double>(count));
    tables->f_of_m[count] = f(m);
    tables->inverse_m[count] = 1 / m;
  }
  return tables;
}

}  // namespace sortie
