// A part of the map as planners see it: a lattice of a few thousand nodes at most, each with a site
// to stop at, and the driving times between them. On a small map the nodes are its cells.
#pragma once

#include <optional>
#include <vector>

#include "agents/models/rover/shares.hpp"

namespace sortie {

using Node = std::uint32_t;

class PlanningGrid {
 public:
  static constexpr std::uint32_t no_site = ~std::uint32_t{0};

  /// For about so many `stops`, by a rover that comes from where the view has it. The sites
  /// that are `left_out` must ascend.
  PlanningGrid(const RoverBriefing& briefing, const InstrumentSet& instruments, const Share& share,
               double stops, const RoverView& view, std::span<const std::uint32_t> left_out);

  std::size_t size() const { return std::size_t{1} * columns * rows; }
  /// A further node, for where the rover comes from. Drives can only start there.
  Node entry() const { return size(); }
  bool is_stop(Node node) const { return node < size() && sites[node] != no_site; }

  /// Nothing outside the lattice, which has a margin around the share.
  std::optional<Node> node_at(Position metres) const;
  /// Of the stops, or of those on ground that is not slow. Requires a stop.
  Node nearest_stop(Position metres, bool avoids_slow_ground) const;
  Position centre(Node node) const {
    const Node row = node / columns;
    return {origin.x + node % columns * step.x, origin.y + row * step.y};
  }

  /// About the seconds between two stops, the same either way.
  double seconds(Node from, Node to) const {
    if (from == entry()) return from_entry_[to];
    if (is_straight) return distance(places[from], places[to]) * pace;
    if (rows_[from].holds(to)) return rows_[from].seconds[to];
    return rows_[to].holds(from) ? rows_[to].seconds[from] : search(from, to);
  }

  std::int32_t columns = 1;
  std::int32_t rows = 1;
  Position origin;  ///< In metres, as are all positions here.
  Position step;
  Rectangle bounds;  ///< Of the share.
  double spacing;    ///< Between stops, were they spread evenly.
  double pace;       ///< Typical seconds a metre.
  bool is_straight;
  bool has_slow_ground = false;

  // By node.
  std::vector<std::uint32_t> sites;
  std::vector<Position> places;  ///< Of its site; and last, of the entry.
  std::vector<float> wanted;     ///< How many of the share's sites it stands for.
  std::vector<double> seconds_to_finish;

  std::vector<Node> stops;

 private:
  /// The times from one node, which hold up to `reach`.
  struct Row {
    std::vector<float> seconds;
    float reach = 0;

    bool holds(Node to) const { return reach > 0 && seconds[to] < reach; }
  };

  void lay_out(const Sites& map, const Share& share, double count, double margin);
  void choose_sites(const RoverBriefing& briefing, const InstrumentSet& instruments,
                    const RoverView& view, std::span<const std::uint32_t> left_out);
  void link_stops(const Router& router);
  std::vector<Node> nearest_of(const std::vector<Node>& chosen) const;
  double search(Node from, Node to) const;

  std::vector<double> from_entry_;
  std::array<std::vector<Node>, 2> nearest_;
  std::vector<std::vector<std::pair<Node, std::int64_t>>> links_;
  mutable std::vector<Row> rows_;
  mutable BucketQueue queue_;
  mutable std::vector<std::int64_t> ticks_;
};

}  // namespace sortie
