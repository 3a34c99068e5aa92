#include "agents/models/rover/annealing.hpp"

#include <algorithm>
#include <cmath>

#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

class Annealer {
 public:
  Annealer(const Tour& tour, const Trip& trip, GapCost gaps)
      : trip_(trip), grid_(*trip.grid), gaps_(std::move(gaps)), is_taken_(grid_.size() + 1) {
    path_.push_back(trip.from);
    path_.append_range(tour);
    for (const Node node : path_) is_taken_[node] = true;
    for (const Node node : tour) gaps_.apply({}, node);
    seconds_ = trip.duration(tour);
  }

  Tour run(Annealing annealing) {
    constexpr int rounds = 200;
    const double stops = std::max<double>(path_.size(), 8);
    const auto moves = static_cast<std::size_t>(annealing.moves_per_stop * stops / rounds) + 1;
    const double share = gaps_.total() / stops;
    price_ = 0.5 * gaps_.total() / trip_.seconds;
    stiffness_ = 3 * price_ / trip_.seconds;
    for (int round = 0; round < rounds; ++round) {
      throw_if_interrupted();
      const double progress = 1.0 * round / rounds;
      temperature_ =
          share * annealing.temperature * std::pow(5e-4 / annealing.temperature, progress);
      for (std::size_t move = 0; move < moves; ++move) try_move();
      price_ *= std::clamp(1 + 2 * (seconds_ / trip_.seconds - 1), 0.9, 1.1);
    }
    while (path_.size() > 1 && seconds_ > trip_.seconds) drop_least_useful();
    is_limit_hard_ = true;
    price_ /= 20;
    temperature_ = 0;
    for (std::size_t move = 0; move < moves * rounds / 8; ++move) try_move();
    return {path_.begin() + 1, path_.end()};
  }

 private:
  std::size_t draw(std::size_t count) { return (random_() >> 32U) * count >> 32U; }

  /// A node within so many spacings of another, if it is one that the rover can stop at.
  std::optional<Node> near(Node node, double spacings, bool is_move) {
    const MapCell most = is_move ? gaps_.longest_move() : MapCell{grid_.columns, grid_.rows};
    const auto shifted = [&](std::int32_t at, double step, std::int32_t limit) {
      const auto range =
          static_cast<std::int32_t>(std::clamp<double>(spacings * grid_.spacing / step, 1, limit));
      return at + static_cast<std::int32_t>(draw(2 * range + 1)) - range;
    };
    if (node == grid_.entry()) node = grid_.nearest_stop(grid_.places[node], false);
    const std::int32_t column = shifted(node % grid_.columns, grid_.step.x, most.column);
    const std::int32_t row = shifted(node / grid_.columns, grid_.step.y, most.row);
    if (column < 0 || column >= grid_.columns || row < 0 || row >= grid_.rows) return std::nullopt;
    const Node found = row * grid_.columns + column;
    return grid_.is_stop(found) && !is_taken_[found] ? std::optional(found) : std::nullopt;
  }

  /// The place of another stop, more likely of a near one.
  std::size_t neighbour(std::size_t place) {
    std::size_t best = 1 + draw(path_.size() - 1);
    const Position at = grid_.places[path_[place]];
    const auto apart = [&](std::size_t other) {
      return other + 1 >= place && other <= place + 1
                 ? HUGE_VAL
                 : squared_distance(at, grid_.places[path_[other]]);
    };
    double least = apart(best);
    const std::size_t stride = 1 + draw(8);
    for (std::size_t other = 1 + draw(stride); other < path_.size(); other += stride) {
      if (const double square = apart(other); square < least) {
        least = square;
        best = other;
      }
    }
    return best;
  }

  /// From a node to the stop at that place, or else to the end of the tour.
  double on_to(Node node, std::size_t place) const {
    if (place == path_.size()) return trip_.leave(node);
    return node == grid_.entry() ? trip_.drive(node, path_[place])
                                 : trip_.drive(path_[place], node);
  }
  /// What a stop adds between those at two places.
  double detour(std::size_t before, Node node, std::size_t after) const {
    return trip_.drive(path_[before], node) + on_to(node, after) - on_to(path_[before], after) +
           trip_.stop();
  }

  /// The most by which the gaps may grow, if a change that adds these seconds is to be taken.
  double allowance(double seconds) {
    const double over = seconds_ - trip_.seconds;
    if (is_limit_hard_) return over + seconds > 0 ? -HUGE_VAL : -price_ * seconds;
    return -temperature_ * std::log(1 - random_.uniform()) -
           seconds * (price_ + stiffness_ * (2 * over + seconds));
  }

  bool takes(double seconds, std::optional<Node> removed, std::optional<Node> added) {
    const double allowed = allowance(seconds);
    // No reading is worth more than a few stops' share.
    if (allowed < -4 * gaps_.total() / path_.size()) return false;
    if ((removed || added ? gaps_.change(removed, added) : 0) >= allowed) return false;
    if (removed || added) gaps_.apply(removed, added);
    if (removed) is_taken_[*removed] = false;
    if (added) is_taken_[*added] = true;
    seconds_ += seconds;
    return true;
  }

  void try_move() {
    const std::size_t kind = draw(20);
    if (kind < 3 || path_.size() == 1) return try_adding(draw(path_.size()));
    const std::size_t place = 1 + draw(path_.size() - 1);
    if (kind < 4) return try_dropping(place);
    if (kind < 13) return try_shifting(place, kind < 10 ? 0.2 : 0.7);
    if (kind < 17) return try_reversing(kind < 16 ? place : place - 1);
    try_reordering(place);
  }

  void try_adding(std::size_t after) {
    if (path_.size() > trip_.most_stops) return;
    const std::optional<Node> node = near(path_[after], 1.3, false);
    if (!node || !takes(detour(after, *node, after + 1), {}, node)) return;
    path_.insert(path_.begin() + after + 1, *node);
  }

  void try_dropping(std::size_t place) {
    if (takes(-detour(place - 1, path_[place], place + 1), path_[place], {}))
      path_.erase(path_.begin() + place);
  }

  void try_shifting(std::size_t place, double spacings) {
    const std::optional<Node> node = near(path_[place], spacings, true);
    if (!node) return;
    const double seconds = trip_.drive(path_[place - 1], *node) + on_to(*node, place + 1) -
                           on_to(path_[place - 1], place) - on_to(path_[place], place + 1);
    if (!takes(seconds, path_[place], node)) return;
    path_[place] = *node;
  }

  /// Joins a stop to a neighbour, by reversing what lies between them (2-opt).
  void try_reversing(std::size_t place) {
    auto [before, last] =
        std::pair<std::size_t, std::size_t>(std::minmax({place, neighbour(place)}));
    if (before > 0 && draw(2) == 0) {
      --before;
      --last;
    }
    if (last <= before + 1) return;
    const double seconds = on_to(path_[before], last) + on_to(path_[before + 1], last + 1) -
                           on_to(path_[before], before + 1) - on_to(path_[last], last + 1);
    if (!takes(seconds, {}, {})) return;
    std::reverse(path_.begin() + before + 1, path_.begin() + last + 1);
  }

  /// Moves a few stops in a row to beside a neighbour, either way round (Or-opt).
  void try_reordering(std::size_t first) {
    const std::size_t end = std::min(first + 1 + draw(3), path_.size());
    const std::size_t after = neighbour(first) - draw(2);
    if (after + 1 >= first && after < end) return;
    const Node head = path_[first];
    const Node tail = path_[end - 1];
    const double forward = trip_.drive(path_[after], head) + on_to(tail, after + 1);
    const double backward = trip_.drive(path_[after], tail) + on_to(head, after + 1);
    const double seconds = std::min(forward, backward) - on_to(path_[after], after + 1) +
                           on_to(path_[first - 1], end) - on_to(path_[first - 1], first) -
                           on_to(tail, end);
    if (!takes(seconds, {}, {})) return;
    const auto at = [&](std::size_t place) { return path_.begin() + place; };
    if (backward < forward) std::reverse(at(first), at(end));
    if (after < first) {
      std::rotate(at(after + 1), at(first), at(end));
    } else {
      std::rotate(at(first), at(end), at(after + 1));
    }
  }

  void drop_least_useful() {
    std::pair<double, std::size_t> best{HUGE_VAL, path_.size() - 1};
    for (std::size_t place = 1; place < path_.size(); ++place) {
      const double saved = detour(place - 1, path_[place], place + 1);
      if (saved > 0) best = std::min(best, {gaps_.change(path_[place], {}) / saved, place});
    }
    const std::size_t place = best.second;
    seconds_ -= detour(place - 1, path_[place], place + 1);
    gaps_.apply(path_[place], {});
    is_taken_[path_[place]] = false;
    path_.erase(path_.begin() + place);
  }

  const Trip& trip_;
  const PlanningGrid& grid_;
  GapCost gaps_;
  Tour path_;                   ///< Where the rover is, and then the stops.
  std::vector<bool> is_taken_;  ///< By node.
  RandomStream random_{{}, Purpose("annealing")};
  double seconds_;
  double price_ = 0;      ///< Of a second,
  double stiffness_ = 0;  ///< and how fast that rises past the budget.
  double temperature_ = 0;
  bool is_limit_hard_ = false;
};

}  // namespace

Tour anneal(Tour tour, const Trip& trip, GapCost gaps, Annealing annealing) {
  if (trip.seconds <= 0 || trip.most_stops < 1) return {};
  if (tour.size() > trip.most_stops) tour.resize(static_cast<std::size_t>(trip.most_stops));
  std::erase(tour, trip.from);
  return Annealer(tour, trip, std::move(gaps)).run(annealing);
}

}  // namespace sortie
