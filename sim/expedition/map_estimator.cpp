#include "sim/expedition/map_estimator.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "sim/numerics/kriging.hpp"
#include "sim/numerics/spread.hpp"

namespace sortie {
namespace {

/// A whole grid is estimated from a table of correlations, ten times as fast as single sites are.
constexpr std::size_t most_cells_scored = 250'000;
constexpr std::size_t most_sites_scored = 25'000;
constexpr std::size_t readings_per_term = 10;

/// One for each site and instrument, so that a much-read site cannot crowd out its neighbours.
std::vector<LayerReading> averaged(std::span<const LayerReading> readings) {
  std::vector sorted(std::from_range, readings);
  const auto key = [](const LayerReading& each) { return std::pair(each.site, each.instrument); };
  std::ranges::stable_sort(sorted, {}, key);
  std::vector<LayerReading> means;
  for (const auto repeats :
       std::views::chunk_by(sorted, [&](auto& a, auto& b) { return key(a) == key(b); })) {
    means.push_back(repeats.front());
    means.back().value = spread_of(std::views::transform(repeats, &LayerReading::value)).mean;
  }
  return means;
}

}  // namespace

struct MapEstimator::Fit {
  std::vector<LayerReading> readings;
  KrigingData data = {};
  KrigingModel model = {};
  std::vector<KrigingPatch> patches = {};
  double mean = 0;
  std::vector<double> centres = {};  ///< Of the known layers in the trend, over the readings.
};

void MapEstimator::move_to(const Terrain& terrain) {
  sites_ = &terrain.sites;
  summaries_.resize(plan_.layers.size() + 1);
  in_trend_.clear();
  for (std::size_t layer = 0; layer < plan_.layers.size(); ++layer) {
    if (plan_.layers[layer].role == MapLayer::known) in_trend_.push_back(layer);
    summarise(terrain.layers[layer], summaries_[layer]);
  }
  if (plan_.map->elevation_trend) {
    in_trend_.push_back(plan_.layers.size());
    summarise(terrain.elevation, summaries_.back());
  }
  std::erase_if(in_trend_, [&](std::size_t layer) { return summaries_[layer].sd == 0; });
}

void MapEstimator::summarise(const SiteValues& values, Summary& summary) const {
  summary.recent.clear();
  if (values == summary.values) return;
  const Spread spread = spread_of(*values);
  summary = {values, spread.mean, std::sqrt(spread.variance)};
  if (!sites_->is_scattered() && sites_->size() <= most_cells_scored) return;
  // One site at random from each run of so many, since a regular lattice might echo a survey's.
  const std::size_t run = (spread.count + most_sites_scored - 1) / most_sites_scored;
  RandomStream random({}, Purpose("scored sites"));
  std::size_t seen = 0;
  std::size_t chosen = 0;
  for (std::uint32_t site = 0; site < values->size(); ++site) {
    if (std::isnan((*values)[site])) continue;
    if (seen % run == 0) chosen = seen + random.index_below(run);
    if (seen++ == chosen) summary.scored.push_back(site);
  }
}

Position MapEstimator::place_of(std::uint32_t site) const {
  const Position metres = sites_->in_metres(site);
  return {metres.x / sites_->longer_side(), metres.y / sites_->longer_side()};
}

MapEstimator::Fit MapEstimator::fit(std::size_t layer,
                                    std::span<const LayerReading> readings) const {
  Fit fit{readings.size() > most_readings_together ? averaged(readings)
                                                   : std::vector(std::from_range, readings)};
  const Spread spread = spread_of(std::views::transform(fit.readings, &LayerReading::value));
  fit.mean = spread.mean;
  if (fit.readings.size() >= readings_per_term * (1 + in_trend_.size())) {
    for (const std::size_t known : in_trend_) {
      const auto at_reading = [&](const LayerReading& each) {
        return (*summaries_[known].values)[each.site];
      };
      const Spread seen = spread_of(std::views::transform(fit.readings, at_reading));
      fit.centres.push_back(seen.count > 0 ? seen.mean : summaries_[known].mean);
    }
  }
  double least_noise = HUGE_VAL;
  for (const Instrument& instrument : plan_.instruments) {
    if (std::ranges::contains(instrument.layers, layer))
      least_noise = std::min(least_noise, instrument.noise);
  }

  KrigingData& data = fit.data;
  data.terms = 1 + fit.centres.size();
  for (const LayerReading& reading : fit.readings) {
    const double noise = plan_.instruments[reading.instrument].noise;
    const double excess = noise * noise - least_noise * least_noise;
    data.places.push_back(place_of(reading.site));
    data.extra_nuggets.push_back(spread.variance > 0 ? excess / spread.variance : 0);
    data.rows.push_back(1);
    for (std::size_t term = 0; term < fit.centres.size(); ++term)
      data.rows.push_back(term_at(fit, term, reading.site));
    data.rows.push_back(reading.value - fit.mean);
  }
  fit.model = likeliest_model(data);
  fit.patches = krige(data, fit.model);
  return fit;
}

/// Where a known layer has a gap, its mean stands in.
double MapEstimator::term_at(const Fit& fit, std::size_t term, std::uint32_t site) const {
  const Summary& known = summaries_[in_trend_[term]];
  const double value = (*known.values)[site];
  return ((std::isnan(value) ? known.mean : value) - fit.centres[term]) / known.sd;
}

double MapEstimator::trend_at(const Fit& fit, std::uint32_t site) const {
  double sum = fit.mean + fit.model.trend[0];
  for (std::size_t term = 0; term < fit.centres.size(); ++term)
    sum += fit.model.trend[term + 1] * term_at(fit, term, site);
  return sum;
}

std::vector<double> MapEstimator::estimate_grid(const Fit& fit) const {
  const MapGrid& grid = sites_->grid;
  const Position step{grid.x.metres / sites_->longer_side(), grid.y.metres / sites_->longer_side()};
  const LagTable table(fit.model.correlation, grid.x.cells, grid.y.cells, step);
  const auto cell_from = [](double edge, double length, std::int32_t cells) {
    return static_cast<std::int32_t>(std::clamp<double>(std::ceil(edge / length), 0, cells));
  };
  std::vector<double> map(grid.cells());
  std::vector<double> sums;
  for (const KrigingPatch& patch : fit.patches) {
    const std::int32_t left = cell_from(patch.area.low.x, step.x, grid.x.cells);
    const std::int32_t right = cell_from(patch.area.high.x, step.x, grid.x.cells);
    const std::int32_t end = cell_from(patch.area.high.y, step.y, grid.y.cells);
    std::vector<MapCell> cells;
    cells.reserve(patch.readings.size());
    for (const std::uint32_t i : patch.readings)
      cells.push_back(sites_->cell(fit.readings[i].site));
    std::vector<const double*> rows(cells.size());
    for (std::int32_t row = cell_from(patch.area.low.y, step.y, grid.y.cells); row < end; ++row) {
      for (std::size_t i = 0; i < cells.size(); ++i)
        rows[i] = table.between(cells[i].column, cells[i].row, row);
      sums.assign(padded(right - left), 0);
      add_weighted_rows(sums, patch.weights, rows, left);
      for (std::int32_t column = left; column < right; ++column) {
        const std::uint32_t site = grid.index({column, row});
        map[site] = trend_at(fit, site) + sums[column - left];
      }
    }
  }
  return map;
}

std::vector<double> MapEstimator::estimate(std::size_t layer,
                                           std::span<const LayerReading> readings,
                                           std::span<const std::uint32_t> sites) const {
  return estimate(fit(layer, readings), sites);
}

std::function<double(std::uint32_t)> MapEstimator::map_of(
    std::size_t layer, std::span<const LayerReading> readings) const {
  return [this, found = fit(layer, readings)](std::uint32_t site) {
    return estimate(found, {&site, 1})[0];
  };
}

std::vector<double> MapEstimator::estimate(const Fit& found,
                                           std::span<const std::uint32_t> sites) const {
  std::vector<Position> places;
  std::vector<double> map;
  for (const std::uint32_t site : sites) {
    places.push_back(place_of(site));
    map.push_back(trend_at(found, site));
  }
  for (const KrigingPatch& patch : found.patches) {
    std::vector<double> weights = patch.weights;
    weights.resize(padded(weights.size()));
    std::vector<double> xs(weights.size());
    std::vector<double> ys(weights.size());
    for (std::size_t i = 0; i < patch.readings.size(); ++i) {
      xs[i] = found.data.places[patch.readings[i]].x;
      ys[i] = found.data.places[patch.readings[i]].y;
    }
    for (std::size_t k = 0; k < places.size(); ++k) {
      if (!patch.area.holds(places[k])) continue;
      DoubleBatch sum{};
      for (std::size_t i = 0; i < weights.size(); i += doubles_per_batch) {
        sum += load_batch(&weights[i]) * found.model.correlation(load_batch(&xs[i]) - places[k].x,
                                                                 load_batch(&ys[i]) - places[k].y);
      }
      map[k] += sum_of(sum);
    }
  }
  return map;
}

MapError MapEstimator::error(std::size_t layer, std::span<const LayerReading> readings) {
  Summary& summary = summaries_[layer];
  // What one reading at a random site would give.
  if (readings.empty()) return {std::numbers::sqrt2 * summary.sd, summary.sd};
  for (const auto& [same, rmse] : summary.recent) {
    if (std::ranges::equal(same, readings)) return {rmse, summary.sd};
  }
  const std::vector<std::uint32_t>& scored = summary.scored;
  std::vector<double> errors =
      scored.empty() ? estimate_grid(fit(layer, readings)) : estimate(layer, readings, scored);
  for (std::size_t i = 0; i < errors.size(); ++i)
    errors[i] -= (*summary.values)[scored.empty() ? i : scored[i]];
  const Spread spread = spread_of(errors);
  const double rmse = std::sqrt(spread.variance + spread.mean * spread.mean);
  if (summary.recent.size() == 2) summary.recent.pop_front();
  summary.recent.emplace_back(std::vector(std::from_range, readings), rmse);
  return {rmse, summary.sd};
}

}  // namespace sortie
