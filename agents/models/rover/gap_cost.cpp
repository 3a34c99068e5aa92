#include "agents/models/rover/gap_cost.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>
#include <ranges>

#include "sim/numerics/kriging.hpp"

namespace sortie {
namespace {

constexpr double peak = 1 << 23;
constexpr auto lanes = static_cast<std::int32_t>(floats_per_batch);
// In spacings of the stops.
constexpr double reach = 2;
constexpr double core = 0.3;

template <class Batch, class T>
Batch load(const T* values) {
  Batch batch;
  std::memcpy(&batch, values, sizeof batch);
  return batch;
}

}  // namespace

GapCost::GapCost(const PlanningGrid& grid, std::span<const float> weights, double growth)
    : columns_(grid.columns),
      rows_(grid.rows),
      stride_(grid.columns + lanes),
      slope_(static_cast<float>(growth * std::numbers::ln2 / 8 / 4 / (1 << 23))) {
  const double spacing = std::max({grid.spacing, grid.step.x, grid.step.y});
  const auto nodes_in = [&](double step, std::int32_t count) {
    return static_cast<std::int32_t>(
        std::clamp<double>(reach * spacing / step, 2, std::max(count, 2)));
  };
  reach_ = {nodes_in(grid.step.x, columns_), nodes_in(grid.step.y, rows_)};
  row_step_ = static_cast<std::int32_t>(std::clamp<double>(spacing / grid.step.y / 3.5, 1, rows_));
  const auto level = [&](double spacings) {
    return peak * std::pow(1 + spacings * spacings / (core * core), -4);
  };
  typical_level_ = std::bit_cast<std::int32_t>(static_cast<float>(2 * level(0.5)));

  const std::int32_t half = reach_.column + longest_move().column;
  table_stride_ = 2 * half + 1 + lanes;
  for (std::int32_t row = 0; row <= reach_.row + longest_move().row + 1; ++row) {
    for (std::int32_t i = 0; i < table_stride_; ++i) {
      const double apart = distance({}, {(i - half) * grid.step.x, row * grid.step.y}) / spacing;
      const bool is_near = row <= reach_.row && std::abs(i - half) <= reach_.column;
      table_.push_back(
          is_near ? static_cast<std::int32_t>(std::max(0.0, level(apart) - level(reach))) : 0);
    }
  }

  const std::int32_t kept_rows = (rows_ + row_step_ - 1) / row_step_;
  closeness_.assign(std::size_t{1} * kept_rows * stride_,
                    static_cast<std::int32_t>(level(reach)) + 1);
  weights_.resize(closeness_.size());
  gaps_.assign(closeness_.size(), gap(closeness_[0] + IntegerBatch{})[0]);
  for (Node node = 0; node < grid.size(); ++node) {
    const float weight = grid.wanted[node] * (weights.empty() ? 1 : weights[node]);
    weights_[node / columns_ / row_step_ * stride_ + node % columns_] += weight;
    total_ += weight * gaps_[0];
  }
}

/// A float's bits are nearly its logarithm, and (1 + x/4)⁴ is nearly eˣ.
FloatBatch GapCost::gap(IntegerBatch closeness) const {
  const auto bits = std::bit_cast<IntegerBatch>(__builtin_convertvector(closeness, FloatBatch));
  const FloatBatch root = 1 + slope_ * (typical_level_ - __builtin_convertvector(bits, FloatBatch));
  return (root * root) * (root * root);
}

/// `visit` is given a place in the arrays, and what is added to the closeness there.
template <class Visit>
void GapCost::for_each_batch(std::optional<Node> removed, std::optional<Node> added,
                             const Visit& visit) const {
  const auto cell_of = [&](Node node) {
    return MapCell{static_cast<std::int32_t>(node % columns_),
                   static_cast<std::int32_t>(node / columns_)};
  };
  const MapCell from = cell_of(removed ? *removed : *added);
  const MapCell to = cell_of(added ? *added : *removed);
  const std::int32_t left = std::max(std::min(from.column, to.column) - reach_.column, 0);
  const std::int32_t right =
      std::min(std::max(from.column, to.column) + reach_.column + 1, columns_);
  const std::int32_t low = std::max(std::min(from.row, to.row) - reach_.row, 0);
  const std::int32_t high = std::min(std::max(from.row, to.row) + reach_.row, rows_ - 1);
  const std::int32_t nothing = reach_.row + 1;
  for (std::int32_t kept = low / row_step_; kept <= high / row_step_; ++kept) {
    const auto table_row = [&](MapCell cell, bool counts) {
      const std::int32_t apart = std::abs(kept * row_step_ + row_step_ / 2 - cell.row);
      return &table_[(counts ? std::min(apart, nothing) : nothing) * table_stride_ + reach_.column +
                     longest_move().column + left - cell.column];
    };
    const std::int32_t* less = table_row(from, removed.has_value());
    const std::int32_t* more = table_row(to, added.has_value());
    for (std::int32_t i = 0; i < right - left; i += lanes)
      visit(kept * stride_ + left + i, load<IntegerBatch>(more + i) - load<IntegerBatch>(less + i));
  }
}

double GapCost::change(std::optional<Node> removed, std::optional<Node> added) const {
  FloatBatch sum{};
  for_each_batch(removed, added, [&](std::size_t at, IntegerBatch more) {
    sum += load<FloatBatch>(&weights_[at]) *
           (gap(load<IntegerBatch>(&closeness_[at]) + more) - load<FloatBatch>(&gaps_[at]));
  });
  return sum_of(sum);
}

void GapCost::apply(std::optional<Node> removed, std::optional<Node> added) {
  FloatBatch sum{};
  for_each_batch(removed, added, [&](std::size_t at, IntegerBatch more) {
    const IntegerBatch closeness = load<IntegerBatch>(&closeness_[at]) + more;
    const FloatBatch gaps = gap(closeness);
    sum += load<FloatBatch>(&weights_[at]) * (gaps - load<FloatBatch>(&gaps_[at]));
    std::memcpy(&closeness_[at], &closeness, sizeof closeness);
    std::memcpy(&gaps_[at], &gaps, sizeof gaps);
  });
  total_ += sum_of(sum);
}

void GapCost::fix(Node node) {
  if (closeness_[node / columns_ / row_step_ * stride_ + node % columns_] < 4 * peak)
    apply({}, node);
}

double GapCost::total_with(std::span<const Node> nodes) const {
  std::vector<std::int32_t> closeness = closeness_;
  for (const Node node : nodes) {
    if (closeness[node / columns_ / row_step_ * stride_ + node % columns_] >= 4 * peak) continue;
    for_each_batch({}, node, [&](std::size_t at, IntegerBatch more) {
      more += load<IntegerBatch>(&closeness[at]);
      std::memcpy(&closeness[at], &more, sizeof more);
    });
  }
  double total = 0;
  for (std::size_t first = 0; first < closeness.size(); first += stride_) {
    FloatBatch sum{};
    for (std::size_t at = first; at < first + columns_; at += lanes)
      sum += load<FloatBatch>(&weights_[at]) * gap(load<IntegerBatch>(&closeness[at]));
    total += sum_of(sum);
  }
  return total;
}

double variance_left(const PlanningGrid& grid, std::span<const Node> nodes) {
  const auto places = std::views::transform(nodes, [&](Node node) { return grid.centre(node); });
  std::vector<Position> probes;
  std::vector<double> weights;
  for (Node node = 0; node < grid.size(); ++node) {
    if (grid.wanted[node] == 0) continue;
    probes.push_back(grid.centre(node));
    weights.push_back(grid.wanted[node]);
  }
  const Matern rough{0.3 * std::sqrt(grid.bounds.width() * grid.bounds.height()), false};
  const std::vector<double> variances =
      variances_left(std::vector(std::from_range, places), probes, rough, 0.003);
  return dot(variances.data(), weights.data(), weights.size()) /
         std::ranges::fold_left(weights, 0.0, std::plus());
}

}  // namespace sortie
