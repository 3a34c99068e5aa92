#include "agents/models/rover/serpentine.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sortie {
namespace {

enum class Pattern {
  evenly_along,  ///< The whole path, with its turns.
  square,
  staggered,
};

struct Serpentine {
  Position corner;  ///< Where it starts.
  Position opposite;
  Coordinate along;  ///< Its lines.
  std::int32_t lines;
  double inset;  ///< Of the lines' ends from the edge, in gaps between lines.
  Pattern pattern;
  bool avoids_slow_ground;

  Coordinate across() const { return along == &Position::x ? &Position::y : &Position::x; }
  double length(Coordinate axis) const { return std::abs(opposite.*axis - corner.*axis); }
  double gap() const { return length(across()) / lines; }
  double margin() const { return std::min(inset * gap(), inset * length(along) / 3); }
  double line_length() const { return length(along) - 2 * margin(); }
  double path_length() const { return lines * line_length() + (lines - 1) * gap(); }

  /// So far along that line, in the direction driven; past its end, towards the next line.
  Position at(std::int32_t line, double metres) const {
    const double on = std::min(metres, line_length());
    const double out = margin() + (line % 2 == 0 ? on : line_length() - on);
    Position place;
    place.*along = std::lerp(corner.*along, opposite.*along, out / length(along));
    place.*across() = std::lerp(corner.*across(), opposite.*across(),
                                (line + 0.5 + (metres - on) / gap()) / lines);
    return place;
  }

  /// `count` is of all stops if they lie evenly along it, and otherwise of each line's.
  Position stop(std::int32_t number, std::int32_t count) const {
    if (pattern == Pattern::evenly_along) {
      const double metres = path_length() * (count > 1 ? 1.0 * number / (count - 1) : 0.5);
      const auto line =
          std::min(static_cast<std::int32_t>(metres / (line_length() + gap())), lines - 1);
      return at(line, metres - line * (line_length() + gap()));
    }
    const double gaps = pattern == Pattern::square ? count - 1 : count - 0.5;
    return at(number / count, line_length() * (count > 1 ? number % count / gaps : 0.5));
  }
};

class SerpentineSearch {
 public:
  SerpentineSearch(const Trip& trip, const GapCost& gaps)
      : trip_(trip), grid_(*trip.grid), gaps_(gaps), marks_(grid_.size()) {}

  /// With little time, it keeps to the ground near the start.
  Tour run() {
    const Position start = grid_.bounds.nearest(grid_.places[trip_.from]);
    double scale = 1;
    while (scale * std::max(grid_.columns, grid_.rows) >= 1) {
      const double before = least_;
      const Rectangle area{part_way(start, grid_.bounds.low, scale),
                           part_way(start, grid_.bounds.high, scale)};
      try_area(area, start);
      if (!best_.empty() && (least_ == before || best_lines_ > 3)) break;
      scale *= 0.75;
    }
    return best_;
  }

 private:
  void try_area(const Rectangle& area, Position start) {
    const auto [low, high] = area;
    std::vector<std::pair<Position, Position>> corners{{low, high},
                                                       {high, low},
                                                       {{low.x, high.y}, {high.x, low.y}},
                                                       {{high.x, low.y}, {low.x, high.y}}};
    std::ranges::stable_sort(corners, {},
                             [&](const auto& each) { return distance(each.first, start); });
    const bool is_in_corner =
        distance(corners[0].first, start) < distance(corners[1].first, start) / 4;
    const bool ends_anywhere = !trip_.onward && std::ranges::max(grid_.seconds_to_finish) == 0;
    corners.resize(is_in_corner ? 1 : ends_anywhere ? 2 : 4);
    for (const auto& [corner, opposite] : corners) {
      for (const Coordinate along : {&Position::x, &Position::y})
        try_lines({corner, opposite, along, 1, 0, Pattern::square, false});
    }
  }

  /// About as many lines as the spacing of an even cover gives, and on rough ground far fewer too.
  void try_lines(Serpentine shape) {
    const double usual = shape.length(shape.across()) / grid_.spacing;
    const double fewest =
        std::floor(grid_.is_straight ? std::max(0.7 * usual, usual - 4) - 1 : 0.3 * usual);
    const double most = std::ceil(std::min(1.25 * usual, usual + 4));
    const auto step = static_cast<std::int32_t>(std::ceil((most - fewest) / 14));
    for (shape.lines = static_cast<std::int32_t>(std::max(1.0, fewest)); shape.lines <= most;
         shape.lines += step) {
      for (const double inset : {0.25, 0.4, 0.5, 0.65, 0.8, 1.0}) {
        shape.inset = inset;
        for (const Pattern pattern : {Pattern::evenly_along, Pattern::square, Pattern::staggered}) {
          shape.pattern = pattern;
          for (const bool avoids : {false, true}) {
            shape.avoids_slow_ground = avoids;
            if (!avoids || grid_.has_slow_ground) try_shape(shape);
          }
        }
      }
    }
  }

  /// Finds the most stops that fit, by halving.
  void try_shape(const Serpentine& shape) {
    const std::int32_t each = shape.pattern == Pattern::evenly_along ? 1 : shape.lines;
    const double driving = shape.path_length() * grid_.pace * trip_.driving();
    const double in_time = (trip_.seconds - 0.4 * driving) / std::max(trip_.stop(), 1e-9);
    const double on_path = shape.path_length() / std::min(grid_.step.x, grid_.step.y) + shape.lines;
    // Stops that land on one node count once, so more may be laid out than there are uses for.
    const double allowed = trip_.most_stops * grid_.size() / grid_.stops.size();
    auto too_many =
        static_cast<std::int32_t>(std::max(0.0, std::min({in_time, on_path, allowed})) / each) + 1;
    std::int32_t count = std::max(shape.lines / each, 1);
    if (count >= too_many || !trip_.fits(lay_stops(shape, count, each))) return;
    while (too_many - count > 1) {
      const std::int32_t middle = std::midpoint(count, too_many);
      (trip_.fits(lay_stops(shape, middle, each)) ? count : too_many) = middle;
    }
    const double cost = gaps_.total_with(trip_.readings(lay_stops(shape, count, each)));
    if (cost >= least_) return;
    least_ = cost;
    best_ = tour_;
    best_lines_ = shape.lines;
  }

  const Tour& lay_stops(const Serpentine& shape, std::int32_t count, std::int32_t each) {
    tour_.clear();
    ++mark_;
    for (std::int32_t number = 0; number < count * each; ++number) {
      const Node node = grid_.nearest_stop(shape.stop(number, count), shape.avoids_slow_ground);
      if (std::exchange(marks_[node], mark_) != mark_) tour_.push_back(node);
    }
    return tour_;
  }

  const Trip& trip_;
  const PlanningGrid& grid_;
  const GapCost& gaps_;
  std::vector<std::uint32_t> marks_;  ///< By node: `mark_` if it is in `tour_`.
  std::uint32_t mark_ = 0;
  Tour tour_;
  Tour best_;
  double least_ = HUGE_VAL;
  std::int32_t best_lines_ = 0;
};

}  // namespace

Tour fitted_serpentine(Trip& trip, const GapCost& gaps, const RoverBriefing& briefing,
                       Position start) {
  Tour tour = SerpentineSearch(trip, gaps).run();
  if (trip.correct(tour, briefing, start)) tour = SerpentineSearch(trip, gaps).run();
  trip.cut_to_fit(tour, briefing, start);
  return tour;
}

}  // namespace sortie
