#include "sim/expedition/survey_route.hpp"

#include <algorithm>
#include <cstdlib>

namespace sortie {
namespace {

using Line = TerrainEnvironment::Line;

/// One of so many equal parts of a line. Each has at least one cell.
Line part_of(Line line, std::size_t part, std::size_t parts) {
  const std::size_t cells = line.last.column - line.first.column + 1;
  const auto column = [&](std::size_t i) {
    return line.first.column + static_cast<std::int32_t>(i * cells / parts);
  };
  return {{column(part), line.first.row},
          {std::max(column(part), column(part + 1) - 1), line.first.row}};
}

/// A band is a row of the first sweep, with the rows that it skips.
std::vector<Line> strip_of(const TerrainEnvironment& map, SurveyPattern pattern,
                           std::size_t rover) {
  const std::size_t spacing = pattern.spacing;
  const std::size_t rovers = pattern.rovers;
  const std::size_t bands = (map.lines.size() + spacing - 1) / spacing;
  const std::size_t first = rover * bands / rovers;
  const std::size_t end = std::max(first + 1, (rover + 1) * bands / rovers);
  std::vector<Line> strip(map.lines.begin() + first * spacing,
                          map.lines.begin() + std::min(end * spacing, map.lines.size()));
  if (rovers <= bands) return strip;
  const auto first_rover = [&](std::size_t band) { return (band * rovers + bands - 1) / bands; };
  for (Line& line : strip) {
    line = part_of(line, rover - first_rover(first), first_rover(first + 1) - first_rover(first));
  }
  return strip;
}

/// Both ends of each row, in the order driven.
std::vector<MapCell> sweep(const std::vector<Line>& strip, std::size_t spacing, bool is_outward) {
  std::vector<MapCell> waypoints;
  for (std::size_t pass = 0; pass < std::min(spacing, strip.size()); ++pass) {
    const std::size_t rows = (strip.size() - pass + spacing - 1) / spacing;
    for (std::size_t i = 0; i < rows; ++i, is_outward = !is_outward) {
      const Line& line = strip[pass + spacing * (pass % 2 == 0 ? i : rows - 1 - i)];
      waypoints.push_back(is_outward ? line.first : line.last);
      waypoints.push_back(is_outward ? line.last : line.first);
    }
  }
  return waypoints;
}

}  // namespace

std::vector<MapCell> survey_route(const TerrainEnvironment& map, SurveyPattern pattern,
                                  std::size_t rover) {
  return sweep(strip_of(map, pattern, rover), pattern.spacing, true);
}

std::vector<MapCell> shifted_survey_route(const TerrainEnvironment& map, SurveyPattern pattern,
                                          std::size_t rover, RandomStream& random) {
  std::vector<Line> strip = strip_of(map, pattern, rover);
  if (random.index_below(2) == 1) std::ranges::reverse(strip);
  std::vector<MapCell> waypoints = sweep(strip, pattern.spacing, random.index_below(2) == 1);

  // The row of the start is cut in two: its far end comes first, and its near end last.
  const std::size_t row = random.index_below(strip.size());
  std::rotate(waypoints.begin(), waypoints.begin() + 2 * row + 1, waypoints.end());
  const MapCell near = waypoints.back();
  const std::int32_t length = waypoints.front().column - near.column;
  const std::int32_t way = length < 0 ? -1 : 1;
  const auto skipped = static_cast<std::int32_t>(random.index_below(std::abs(length) + 1));
  waypoints.insert(waypoints.begin(), {near.column + way * skipped, near.row});
  if (skipped == 0) {
    waypoints.pop_back();
  } else {
    waypoints.push_back({near.column + way * (skipped - 1), near.row});
  }
  return waypoints;
}

}  // namespace sortie
