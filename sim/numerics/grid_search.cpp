#include "sim/numerics/grid_search.hpp"

#include <algorithm>
#include <cstdlib>

namespace sortie {
namespace {

constexpr std::int64_t unreached = never.count();

/// A search of all the grid. Other goals change some of this.
struct Everywhere {
  static constexpr bool is_backward = false;
  std::int64_t limit = longest_time.count();

  /// No more than the time that is left from there.
  static std::int64_t least_left(std::uint32_t /*node*/) { return 0; }
  void visit(std::uint32_t /*node*/, std::int64_t /*time*/) {}
  void reach(std::uint32_t /*from*/, std::uint32_t /*to*/) {}
};

struct Backward : Everywhere {
  static constexpr bool is_backward = true;
};

/// A*, with the time that the fastest ground would take.
struct OneNode : Everywhere {
  std::uint32_t goal;
  std::int32_t stride;
  StepTimes fastest;

  std::int64_t least_left(std::uint32_t node) const {
    const auto at = static_cast<std::int32_t>(node);
    const auto to = static_cast<std::int32_t>(goal);
    const std::int64_t across = std::abs(at % stride - to % stride);
    const std::int64_t along = std::abs(at / stride - to / stride);
    const std::int64_t slanted = std::min(across, along);
    return slanted * fastest[diagonal].count() + (across - slanted) * fastest[along_x].count() +
           (along - slanted) * fastest[along_y].count();
  }
  void visit(std::uint32_t node, std::int64_t time) {
    if (node == goal) limit = time;
  }
};

struct NearestOwner : Everywhere {
  std::vector<std::uint32_t> owners;

  void reach(std::uint32_t from, std::uint32_t to) { owners[to] = owners[from]; }
};

struct WhileWanted : Everywhere {
  std::function<std::int64_t(std::uint32_t, std::int64_t)> ask;

  void visit(std::uint32_t node, std::int64_t time) { limit = std::min(limit, ask(node, time)); }
};

}  // namespace

GridSearch::GridSearch(std::int32_t columns, std::span<const std::uint16_t> kinds,
                       std::vector<StepTimes> steps, bool allows_diagonals)
    : columns_(columns),
      rows_(kinds.size() / columns),
      allows_diagonals_(allows_diagonals),
      steps_(std::move(steps)),
      kinds_(std::size_t{columns_ + 2} * (rows_ + 2)),
      times_(kinds_.size(), -1) {
  std::vector<std::uint8_t> is_used(steps_.size());
  for (std::uint32_t first = 0; first < kinds.size(); first += columns_) {
    std::uint32_t node = node_of(first);
    for (const std::uint16_t kind : kinds.subspan(first, columns_)) {
      is_used[kind] = 1;
      kinds_[node] = kind;
      times_[node++] = steps_[kind][diagonal] < never ? unreached : -1;
    }
  }
  Ticks slowest{1};
  for (std::size_t kind = 0; kind < steps_.size(); ++kind) {
    if (is_used[kind] == 0 || steps_[kind][diagonal] >= never) continue;
    slowest = std::max(slowest, steps_[kind][diagonal]);
    for (const Heading way : {along_x, along_y, diagonal})
      fastest_[way] = std::min(fastest_[way], steps_[kind][way]);
  }
  queue_ = {std::min({fastest_[along_x], fastest_[along_y], slowest}).count(), 2 * slowest.count()};
  // Capped, so that a sum of steps across the grid cannot overflow.
  for (Ticks& time : fastest_) time = std::min(time, longest_time / (columns_ + rows_));
  const Ticks two_steps = fastest_[along_x] + fastest_[along_y];
  fastest_[diagonal] = allows_diagonals ? std::min(fastest_[diagonal], two_steps) : two_steps;
}

template <class Visit>
void GridSearch::for_each_neighbour(std::uint32_t node, const Visit& visit) const {
  const std::uint32_t before = node - columns_ - 2;
  const std::uint32_t after = node + columns_ + 2;
  for (const std::uint32_t next : {node - 1, node + 1}) visit(next, along_x);
  for (const std::uint32_t next : {before, after}) visit(next, along_y);
  if (!allows_diagonals_) return;
  for (const std::uint32_t next : {before - 1, before + 1, after - 1, after + 1})
    visit(next, diagonal);
}

void GridSearch::each_step(std::uint32_t cell,
                           const std::function<void(std::uint32_t, Ticks)>& visit) const {
  for_each_neighbour(node_of(cell), [&](std::uint32_t next, Heading heading) {
    if (times_[next] >= 0) visit(cell_of(next), Ticks(step(next, heading)));
  });
}

template <class Goal>
[[gnu::flatten]] void GridSearch::search(std::span<const std::uint32_t> cells, Goal& goal) {
  for (const std::uint32_t node : reached_) times_[node] = unreached;
  reached_.clear();
  std::int64_t* const times = times_.data();
  const auto reach = [&](std::uint32_t node, std::int64_t time) {
    if (times[node] == unreached) reached_.push_back(node);
    times[node] = time;
    queue_.push(time + goal.least_left(node), node, time);
  };
  for (const std::uint32_t cell : cells) {
    if (times[node_of(cell)] == unreached) reach(node_of(cell), 0);
  }
  queue_.drain(times, goal.limit, [&](std::uint32_t node) {
    const std::int64_t so_far = times[node];
    goal.visit(node, so_far);
    for_each_neighbour(node, [&](std::uint32_t next, Heading heading) {
      const std::int64_t time = so_far + step(Goal::is_backward ? node : next, heading);
      if (time >= times[next]) return;
      reach(next, time);
      goal.reach(node, next);
    });
  });
}

std::vector<Ticks> GridSearch::times_found() const {
  std::vector<Ticks> found(std::size_t{columns_} * rows_);
  for (std::uint32_t first = 0; first < found.size(); first += columns_) {
    std::ranges::transform(std::span(times_).subspan(node_of(first), columns_), &found[first],
                           [](std::int64_t time) { return time < 0 ? never : Ticks(time); });
  }
  return found;
}

std::vector<Ticks> GridSearch::times_from(std::uint32_t cell) {
  Everywhere goal;
  search({&cell, 1}, goal);
  return times_found();
}

std::vector<Ticks> GridSearch::times_to(std::span<const std::uint32_t> goals) {
  Backward goal;
  search(goals, goal);
  return times_found();
}

std::uint32_t GridSearch::downhill(std::uint32_t cell,
                                   std::span<const Ticks> times_to_goals) const {
  std::uint32_t best = cell;
  for_each_neighbour(node_of(cell), [&](std::uint32_t next, Heading heading) {
    if (times_[next] >= 0 &&
        times_to_goals[cell_of(next)] + Ticks(step(next, heading)) == times_to_goals[cell]) {
      best = cell_of(next);
    }
  });
  return best;
}

Ticks GridSearch::time(std::uint32_t from, std::uint32_t to) {
  if (island(from) == 0 || island(from) != island(to)) return never;
  OneNode goal{{}, node_of(to), static_cast<std::int32_t>(columns_ + 2), fastest_};
  search({&from, 1}, goal);
  return Ticks(times_[goal.goal]);
}

std::vector<std::uint32_t> GridSearch::path(std::uint32_t from, std::uint32_t to) {
  time(from, to);
  const std::int64_t stride = columns_ + 2;
  const std::int64_t start = node_of(from);
  const std::int64_t end = node_of(to);
  const auto off_line = [&](std::int64_t node) {
    return std::abs((node % stride - start % stride) * (end / stride - start / stride) -
                    (node / stride - start / stride) * (end % stride - start % stride));
  };
  std::vector<std::uint32_t> cells;
  for (std::uint32_t node = end; node != start;) {
    cells.push_back(cell_of(node));
    std::uint32_t best = 0;
    for_each_neighbour(node, [&](std::uint32_t before, Heading heading) {
      if (times_[before] < 0 || times_[before] + step(node, heading) != times_[node]) return;
      if (best == 0 || off_line(before) < off_line(best)) best = before;
    });
    node = best;
  }
  std::ranges::reverse(cells);
  return cells;
}

void GridSearch::explore(std::uint32_t from,
                         const std::function<Ticks(std::uint32_t, Ticks)>& visit) {
  WhileWanted goal{{}, [&](std::uint32_t node, std::int64_t time) {
                     return visit(cell_of(node), Ticks(time)).count();
                   }};
  search({&from, 1}, goal);
}

std::vector<GridSearch::Edge> GridSearch::network(std::span<const std::uint32_t> cells) {
  NearestOwner goal{{}, std::vector<std::uint32_t>(times_.size())};
  for (std::size_t i = 0; i < cells.size(); ++i) goal.owners[node_of(cells[i])] = i;
  search(cells, goal);

  std::vector<std::vector<Edge>> by_cell(cells.size());
  const auto is_reached = [&](std::uint32_t node) {
    return times_[node] >= 0 && times_[node] < unreached;
  };
  for (std::uint32_t node = 0; node < times_.size(); ++node) {
    if (!is_reached(node)) continue;
    const std::uint32_t one = goal.owners[node];
    for_each_neighbour(node, [&](std::uint32_t next, Heading heading) {
      const std::uint32_t other = goal.owners[next];
      if (other <= one || !is_reached(next)) return;
      const Ticks time(times_[node] + times_[next] +
                       (step(node, heading) + step(next, heading)) / 2);
      const auto known = std::ranges::find(by_cell[one], other, &Edge::other);
      if (known == by_cell[one].end()) return by_cell[one].push_back({one, other, time});
      known->time = std::min(known->time, time);
    });
  }
  std::vector<Edge> edges;
  for (const std::vector<Edge>& own : by_cell) edges.append_range(own);
  return edges;
}

void GridSearch::find_islands() {
  islands_.resize(times_.size());
  std::vector<std::uint32_t> waiting;
  std::uint32_t number = 0;
  std::size_t most = 0;
  const auto take = [&](std::uint32_t node, Heading /*heading*/) {
    if (islands_[node] != 0 || times_[node] < 0) return;
    islands_[node] = number;
    waiting.push_back(node);
  };
  for (std::uint32_t first = 0; first < times_.size(); ++first) {
    if (islands_[first] != 0 || times_[first] < 0) continue;
    ++number;
    std::size_t size = 0;
    for (take(first, along_x); !waiting.empty(); ++size) {
      const std::uint32_t node = waiting.back();
      waiting.pop_back();
      for_each_neighbour(node, take);
    }
    if (size > most) largest_island_ = number;
    most = std::max(most, size);
  }
}

std::uint32_t GridSearch::island(std::uint32_t cell) {
  if (islands_.empty()) find_islands();
  return islands_[node_of(cell)];
}

std::uint32_t GridSearch::largest_island() {
  if (islands_.empty()) find_islands();
  return largest_island_;
}

}  // namespace sortie
