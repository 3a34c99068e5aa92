#include "agents/models/transect/look_ahead.hpp"

#include <algorithm>
#include <utility>

namespace sortie {
namespace {

/// Samples that still fit, this site's included.
std::int64_t samples_ahead(const Situation& at) {
  return std::min(at.samples_left,
                  1 + (at.time_left - at.sample_cost) / (at.sample_cost + at.search_cost));
}

/// Sites that can still be sampled, this one included, once `depth` more samples are paid for.
std::int64_t sites_ahead(const Situation& at, std::int64_t depth) {
  const Ticks spare = at.time_left - at.sample_cost - depth * (at.sample_cost + at.search_cost);
  return 1 + spare / at.search_cost;
}

}  // namespace

bool LookAhead::is_short(const Situation& situation, std::size_t classes, double most_states) {
  if (situation.time_left == unlimited_time || situation.time_left < situation.sample_cost) {
    return false;
  }
  const std::int64_t depths = samples_ahead(situation);
  if (depths > deepest) return false;
  double states = 0;
  double ways = 1;
  for (std::int64_t depth = 0; depth < depths && states <= most_states; ++depth) {
    states += ways * static_cast<double>(sites_ahead(situation, depth));
    ways *= static_cast<double>(classes + depth) / static_cast<double>(depth + 1);
  }
  return states <= most_states;
}

LookAhead::Gains LookAhead::solve(const Situation& situation, std::span<const Prospect> prospects,
                                  std::size_t met) {
  const std::size_t depths = samples_ahead(situation);
  const std::size_t count = prospects.size();
  chances_.clear();
  for (const Prospect& prospect : prospects) chances_.push_back(prospect.chance);
  gains_.clear();
  lengths_.clear();
  ways_.assign(depths * count, 1);
  std::size_t rows = 0;
  for (std::size_t depth = 0; depth < depths; ++depth) {
    for (const Prospect& p : prospects) gains_.push_back(hoeffding_gain(p.samples + depth));
    lengths_.push_back(sites_ahead(situation, depth));
    for (std::size_t q = 1; depth > 0 && q < count; ++q) {
      ways_[depth * count + q] = ways_[depth * count + q - 1] + ways_[(depth - 1) * count + q];
    }
    rows += ways_[depth * count + count - 1];
  }
  zeros_.assign(lengths_[0] + 1, 0);
  table_.assign(rows * zeros_.size(), 0);
  is_solved_.assign(rows, 0);
  added_.assign(count, 0);
  next_rows_.resize(depths * count);

  const double* now = row(0, 0);
  return {gains_[met] + next_rows_[met][0], now[1]};
}

const double* LookAhead::row(std::size_t rank, std::size_t depth) {
  if (depth == lengths_.size()) return zeros_.data();
  double* gain = &table_[rank * zeros_.size()];
  if (std::exchange(is_solved_[rank], 1) != 0) return gain;

  const double** next = &next_rows_[depth * classes()];
  std::size_t from_here_on = depth;
  for (std::size_t j = 0; j < classes(); ++j) {
    rank += ways_[from_here_on * classes() + classes() - 1 - j];
    from_here_on -= added_[j]++;
    next[j] = row(rank, depth + 1);
    --added_[j];
  }
  for (std::size_t passes = lengths_[depth]; passes-- > 0;) {
    double sum = 0;
    for (std::size_t j = 0; j < classes(); ++j) {
      const double sampled = gains_[added_[j] * classes() + j] + next[j][passes];
      sum += chances_[j] * std::max(gain[passes + 1], sampled);
    }
    gain[passes] = sum;
  }
  return gain;
}

}  // namespace sortie
