// P(wrong | x): the chance that a mixture would put x in the wrong class (Foil and Wettergreen,
// equations 4 to 6). It is kept as log odds, since the probability of any outlier rounds to 1.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "agents/models/raster/mixture.hpp"

namespace sortie {

/// Gathers ln[P(wrong) / P(right)] a component at a time. Number is double or FloatBatch.
template <class Number>
class OddsOfWrong {
 public:
  /// From ln α P(x), ln P(x | c) and ln m_c of the first component.
  OddsOfWrong(Number new_class, Number log_density, Number log_count)
      : likeliest_(log_density), assigned_(log_density + log_count), scale_(new_class) {}

  void add(Number log_density, Number log_count) {
    const Number joint = log_density + log_count;
    // Equation 5: c′ is the component of highest density, whatever its count.
    const auto takes_over = log_density > likeliest_;
    const Number rival = takes_over ? assigned_ : joint;
    assigned_ = takes_over ? joint : assigned_;
    likeliest_ = takes_over ? log_density : likeliest_;
    // Equation 6: every other class, and a new one, is a way to be wrong.
    const auto is_largest = rival > scale_;
    const Number ratio = exp(is_largest ? scale_ - rival : rival - scale_);
    rivals_ = is_largest ? rivals_ * ratio + 1 : rivals_ + ratio;
    scale_ = is_largest ? rival : scale_;
  }

  Number log_odds() const { return scale_ + log(rivals_) - assigned_; }

 private:
  Number likeliest_;
  Number assigned_;  ///< ln m_c′ P(x | c′)
  Number scale_;
  Number rivals_ = Number{} + 1;  ///< The sum of the other terms, divided by exp(scale).
};

inline double probability_from_log_odds(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

/// At one point. An empty mixture is always wrong.
inline double log_odds_wrong(const Mixture& mixture, const NewClassOptions& prior, Spectrum x) {
  const auto components = mixture.components();
  if (components.empty()) return float_infinity;
  const auto log_count = [&](std::size_t c) { return std::log(components[c].members.count()); };
  OddsOfWrong<double> odds(std::log(prior.alpha) + mixture.log_prior_density(x, prior),
                           mixture.log_density(0, x), log_count(0));
  for (std::size_t c = 1; c < components.size(); ++c) {
    odds.add(mixture.log_density(c, x), log_count(c));
  }
  return odds.log_odds();
}

/// The same at many points, for the mixture as it stands now.
class LogOddsWrong {
 public:
  LogOddsWrong(const Mixture& mixture, const NewClassOptions& prior)
      : new_class_(mixture.new_class(prior)) {
    for (std::size_t c = 0; c < mixture.components().size(); ++c) {
      classes_.push_back(mixture.gaussian(c));
    }
  }

  FloatBatch operator()(PointBlock block) const {
    if (classes_.empty()) return float_batch(float_infinity);
    OddsOfWrong<FloatBatch> odds(new_class_.log_joint(block), classes_[0].log_density(block),
                                 float_batch(classes_[0].log_weight));
    for (std::size_t c = 1; c < classes_.size(); ++c) {
      odds.add(classes_[c].log_density(block), float_batch(classes_[c].log_weight));
    }
    return odds.log_odds();
  }

 private:
  WeightedGaussian new_class_;
  std::vector<WeightedGaussian> classes_;
};

}  // namespace sortie
