// Fastest paths over a grid, where a step to a neighbour takes a time that depends on the cell
// entered. Cells are numbered row by row. One thread owns it.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "sim/numerics/bucket_queue.hpp"
#include "sim/time.hpp"

namespace sortie {

enum Heading { along_x, along_y, diagonal };

/// The time to enter a cell, by heading. All are `never` if it is closed.
using StepTimes = std::array<Ticks, 3>;

class GridSearch {
 public:
  /// Two of a list of cells, by their places in it, and about the time from either to the other.
  struct Edge {
    std::uint32_t one;
    std::uint32_t other;
    Ticks time;
  };

  /// `kinds` has each cell's place in `steps`.
  GridSearch(std::int32_t columns, std::span<const std::uint16_t> kinds,
             std::vector<StepTimes> steps, bool allows_diagonals);

  const StepTimes& entering(std::uint32_t cell) const { return steps_[kinds_[node_of(cell)]]; }

  /// Visits each open neighbour, with the time to enter it.
  void each_step(std::uint32_t cell, const std::function<void(std::uint32_t, Ticks)>& visit) const;

  /// Cells that can reach each other share a number. Closed ones have 0.
  std::uint32_t island(std::uint32_t cell);
  std::uint32_t largest_island();

  /// By cell; `never` where there is no way.
  std::vector<Ticks> times_from(std::uint32_t cell);
  /// By cell, to the nearest of the `goals`.
  std::vector<Ticks> times_to(std::span<const std::uint32_t> goals);

  /// The first step of a fastest way from a cell to those goals, given what `times_to` found.
  std::uint32_t downhill(std::uint32_t cell, std::span<const Ticks> times_to_goals) const;

  Ticks time(std::uint32_t from, std::uint32_t to);
  /// The cells entered. Of equally fast paths it is the straightest. Requires that there is one.
  std::vector<std::uint32_t> path(std::uint32_t from, std::uint32_t to);

  /// Visits cells in about the order of their times, up to the limit that `visit` last returned.
  /// It may visit one again with a better time.
  void explore(std::uint32_t from, const std::function<Ticks(std::uint32_t, Ticks)>& visit);

  /// A small network that stands for the grid: each cell goes with the nearest of `cells`, and
  /// those whose ground touches are joined (Mehlhorn, 1988). They must be open and distinct.
  std::vector<Edge> network(std::span<const std::uint32_t> cells);

 private:
  // Nodes are the cells with a closed border around them.
  std::uint32_t node_of(std::uint32_t cell) const {
    return cell + 2 * (cell / columns_) + columns_ + 3;
  }
  std::uint32_t cell_of(std::uint32_t node) const {
    return node - 2 * (node / (columns_ + 2)) - columns_ - 1;
  }
  std::int64_t step(std::uint32_t node, Heading heading) const {
    return steps_[kinds_[node]][heading].count();
  }

  template <class Visit>
  void for_each_neighbour(std::uint32_t node, const Visit& visit) const;
  template <class Goal>
  void search(std::span<const std::uint32_t> cells, Goal& goal);
  std::vector<Ticks> times_found() const;
  void find_islands();

  std::uint32_t columns_;
  std::uint32_t rows_;
  bool allows_diagonals_;
  std::vector<StepTimes> steps_;
  StepTimes fastest_{never, never, never};
  std::vector<std::uint16_t> kinds_;
  std::vector<std::int64_t> times_;  ///< Of the last search. A closed node's is below 0.
  std::vector<std::uint32_t> reached_;
  BucketQueue queue_;
  std::vector<std::uint32_t> islands_;
  std::uint32_t largest_island_ = 0;
};

}  // namespace sortie
