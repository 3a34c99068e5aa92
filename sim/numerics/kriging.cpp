#include "sim/numerics/kriging.hpp"

#include <algorithm>
#include <numeric>

#include <Eigen/Cholesky>

namespace sortie {
namespace {

void divide(std::span<const Position> places, std::span<std::uint32_t> readings, Rectangle area,
            std::size_t most, std::vector<KrigingPatch>& patches) {
  if (readings.size() <= most) return patches.push_back({area, {readings.begin(), readings.end()}});
  Rectangle bounds = Rectangle::empty();
  for (const std::uint32_t reading : readings) bounds.take_in(places[reading]);
  const Coordinate along = bounds.longer_side();
  std::ranges::sort(readings, {}, [&](std::uint32_t i) { return std::pair(places[i].*along, i); });
  const std::size_t half = readings.size() / 2;
  Rectangle upper = area;
  area.high.*along = upper.low.*along = std::midpoint(places[readings[half - 1]].*along,
                                                      places[readings[half]].*along);
  divide(places, readings.first(half), area, most, patches);
  divide(places, readings.subspan(half), upper, most, patches);
}

double squared_gap(const Rectangle& a, const Rectangle& b) {
  const double x = std::max({0.0, a.low.x - b.high.x, b.low.x - a.high.x});
  const double y = std::max({0.0, a.low.y - b.high.y, b.low.y - a.high.y});
  return x * x + y * y;
}

/// The readings in and nearest to a patch, and a few from further off, which matter where readings
/// crowd along lines.
std::vector<std::uint32_t> neighbourhood(std::span<const Position> places, const Rectangle& area,
                                         std::span<const KrigingPatch> patches) {
  constexpr std::size_t near_patches = 16;
  constexpr std::size_t near = 224;
  constexpr std::size_t far = 48;
  using Ranked = std::vector<std::pair<double, std::uint32_t>>;
  Ranked by_gap;
  for (const KrigingPatch& patch : patches)
    by_gap.emplace_back(squared_gap(area, patch.area), by_gap.size());
  const std::span nearest = std::span(by_gap).first(std::min(near_patches, by_gap.size()));
  std::ranges::partial_sort(by_gap, by_gap.begin() + std::ssize(nearest));

  Ranked ranked;
  for (const auto& [gap, patch] : nearest) {
    for (const std::uint32_t i : patches[patch].readings)
      ranked.emplace_back(squared_distance(places[i], area.nearest(places[i])), i);
  }
  std::ranges::sort(ranked);
  std::vector<std::uint32_t> chosen;
  for (std::size_t i = 0; i < ranked.size(); i += i < near ? 1 : 1 + (ranked.size() - near) / far) {
    chosen.push_back(ranked[i].second);
  }
  return chosen;
}

/// The first so many columns, from the diagonal down.
Eigen::MatrixXd correlations(std::span<const Position> places, std::size_t columns,
                             Matern correlation) {
  const std::size_t count = places.size();
  std::vector<double> xs(padded(count));
  std::vector<double> ys(xs.size());
  std::ranges::transform(places, xs.begin(), &Position::x);
  std::ranges::transform(places, ys.begin(), &Position::y);
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Zero(xs.size(), columns);
  for (std::size_t k = 0; k < columns; ++k) {
    for (std::size_t i = k - k % doubles_per_batch; i < count; i += doubles_per_batch) {
      store_batch(&matrix(i, k),
                  correlation(load_batch(&xs[i]) - xs[k], load_batch(&ys[i]) - ys[k]));
    }
  }
  return matrix.topRows(count);
}

void weigh(const KrigingData& data, const KrigingModel& model, KrigingPatch& patch) {
  std::vector<Position> places;
  Eigen::VectorXd residuals(patch.readings.size());
  Eigen::VectorXd nuggets(patch.readings.size());
  for (const std::uint32_t reading : patch.readings) {
    const std::span<const double> row = data.row(reading);
    residuals[std::ssize(places)] = row.back() - dot(row.data(), model.trend.data(), data.terms);
    nuggets[std::ssize(places)] = model.nugget + data.extra_nuggets[reading];
    places.push_back(data.places[reading]);
  }
  Eigen::MatrixXd matrix = correlations(places, places.size(), model.correlation);
  matrix.diagonal() += nuggets;
  residuals = matrix.llt().solve(residuals);
  patch.weights.assign(residuals.begin(), residuals.end());
}

}  // namespace

std::vector<KrigingPatch> divide_readings(std::span<const Position> places, std::size_t most) {
  std::vector<std::uint32_t> readings(places.size());
  std::ranges::iota(readings, 0);
  std::vector<KrigingPatch> patches;
  divide(places, readings, {}, places.size() <= most_readings_together ? places.size() : most,
         patches);
  return patches;
}

std::vector<KrigingPatch> krige(const KrigingData& data, const KrigingModel& model) {
  const std::vector<KrigingPatch> cores = divide_readings(data.places, 112);
  std::vector<KrigingPatch> patches = cores;
  for (KrigingPatch& patch : patches) {
    if (cores.size() > 1) patch.readings = neighbourhood(data.places, patch.area, cores);
    weigh(data, model, patch);
  }
  return patches;
}

std::vector<double> variances_left(std::span<const Position> places,
                                   std::span<const Position> probes, Matern correlation,
                                   double nugget) {
  std::vector all(std::from_range, places);
  all.append_range(probes);
  const Eigen::MatrixXd columns = correlations(all, places.size(), correlation);
  Eigen::MatrixXd among = columns.topRows(places.size());
  among.diagonal().array() += nugget;
  Eigen::MatrixXd explained = columns.bottomRows(probes.size()).transpose();
  among.llt().matrixL().solveInPlace(explained);
  std::vector<double> variances(probes.size());
  for (std::size_t i = 0; i < probes.size(); ++i)
    variances[i] = 1 - dot(explained.col(i).data(), explained.col(i).data(), places.size());
  return variances;
}

/// With S = K⁻¹k, the variance is Σw − Σ wSk. A correlation (1 + a)e⁻ᵃ has the gradient
/// −3e⁻ᵃ d / l² in the offset d between its places.
VarianceSlopes variance_slopes(std::span<const Position> places, std::span<const Position> probes,
                               std::span<const double> weights, double length, double nugget) {
  const auto count = std::ssize(places);
  const auto probe_count = std::ssize(probes);
  Eigen::MatrixXd all = Eigen::MatrixXd::Zero(padded(count + probe_count), 2);
  for (Eigen::Index i = 0; i < count + probe_count; ++i) {
    const Position at = i < count ? places[i] : probes[i - count];
    all.row(i) << at.x, at.y;
  }
  Eigen::MatrixXd correlations(all.rows(), count);
  Eigen::MatrixXd pulls(all.rows(), count);
  for (Eigen::Index k = 0; k < count; ++k) {
    for (Eigen::Index i = 0; i < all.rows(); i += doubles_per_batch) {
      const DoubleBatch dx = load_batch(&all(i, 0)) - places[k].x;
      const DoubleBatch dy = load_batch(&all(i, 1)) - places[k].y;
      const DoubleBatch a = sqrt(dx * dx + dy * dy) * (std::numbers::sqrt3 / length);
      const DoubleBatch decay = exp(-a);
      store_batch(&correlations(i, k), (1 + a) * decay);
      store_batch(&pulls(i, k), decay);
    }
  }
  Eigen::MatrixXd among = correlations.topRows(count);
  among.diagonal().array() += nugget;
  const Eigen::MatrixXd inverse = among.llt().solve(Eigen::MatrixXd::Identity(count, count));
  const Eigen::MatrixXd towards = correlations.middleRows(count, probe_count);
  const Eigen::MatrixXd solved = towards * inverse;
  const Eigen::Map<const Eigen::VectorXd> weight(weights.data(), probe_count);
  const Eigen::MatrixXd weighted = weight.asDiagonal() * solved;
  const Eigen::MatrixXd crossed = -solved.transpose() * weighted;

  VarianceSlopes result{weight.sum() - dot(weighted.data(), towards.data(), towards.size()), {}};
  for (Eigen::Index k = 0; k < count; ++k) {
    Position slope;
    for (Eigen::Index i = 0; i < count + probe_count; ++i) {
      const double pull = pulls(i, k) * (i < count ? crossed(i, k) : weighted(i - count, k));
      slope = {slope.x + pull * (places[k].x - all(i, 0)),
               slope.y + pull * (places[k].y - all(i, 1))};
    }
    result.slopes.push_back({slope.x * 6 / (length * length), slope.y * 6 / (length * length)});
  }
  return result;
}

std::vector<double> squared_surprises(std::span<const Position> places,
                                      std::span<const double> values, Matern correlation,
                                      double nugget) {
  const auto count = std::ssize(places);
  // The added constant lets the field's mean be anything.
  Eigen::MatrixXd matrix = correlations(places, places.size(), correlation).array() + 1;
  matrix.diagonal().array() += nugget;
  const Eigen::MatrixXd inverse = matrix.llt().solve(Eigen::MatrixXd::Identity(count, count));
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  std::vector<double> surprises(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    double error = 0;
    for (Eigen::Index k = 0; k < count; ++k) error += inverse(k, i) * (values[k] - mean);
    surprises[i] = error * error / inverse(i, i);
  }
  return surprises;
}

}  // namespace sortie
