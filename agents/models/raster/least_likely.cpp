#include "agents/models/raster/least_likely.hpp"

#include <utility>

namespace sortie {

void LeastLikelySearch::Term::raise(FloatBatch other, std::int32_t other_version) {
  version = other > value ? other_version + IntegerBatch{} : version;
  value = larger(other, value);
}

Choice LeastLikelySearch::find(const Mixture& mixture, const Unsampled& unsampled) {
  follow(mixture);
  BestPoint best(unsampled);
  for (std::size_t block = 0; block < scan_.blocks(); ++block) {
    if (best.could_lose_to(-largest_[block].value)) best.offer_block(block, -log_density(block));
  }
  return best.choice();
}

void LeastLikelySearch::follow(const Mixture& mixture) {
  std::map<std::int32_t, WeightedGaussian> retired = std::exchange(gaussians_, {});
  std::vector<std::int32_t> added;
  for (std::size_t c = 0; c < mixture.components().size(); ++c) {
    const std::int32_t version = mixture.components()[c].version;
    if (gaussians_.insert(retired.extract(version)).inserted) continue;
    gaussians_[version] = mixture.gaussian(c);
    added.push_back(version);
  }
  for (const auto& entry : retired) {
    for (Term& term : largest_) {
      term.value = term.version == entry.first ? float_batch(-float_infinity) : term.value;
    }
  }
  for (const std::int32_t version : added) {
    throw_if_interrupted();
    const WeightedGaussian& gaussian = gaussians_[version];
    for (std::size_t block = 0; block < scan_.blocks(); ++block) {
      largest_[block].raise(gaussian.log_joint(scan_.block(block)), version);
    }
  }
}

FloatBatch LeastLikelySearch::log_density(std::size_t block) {
  throw_if_interrupted();
  Term& largest = largest_[block];
  terms_.clear();
  for (const auto& [version, gaussian] : gaussians_) {
    terms_.push_back(gaussian.log_joint(scan_.block(block)));
    largest.raise(terms_.back(), version);
  }
  FloatBatch sum = {};
  for (const FloatBatch term : terms_) sum += exp(term - largest.value);
  return largest.value + log(sum);
}

}  // namespace sortie
