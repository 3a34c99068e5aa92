// Where the rows of a table or the cells of a grid lie as a map's sites, and how one file's sites
// are matched with another's.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "environments/formats/grid_file.hpp"
#include "sim/expedition/sites.hpp"

namespace sortie {

struct SiteLayout {
  Sites sites;  ///< Its coordinates are taken as metres, unless the file says otherwise.
  /// A map's axes ascend. These say that a grid's run the other way.
  bool is_leftward = false;
  bool is_downward = false;
  bool seems_in_degrees = false;  ///< And on no known planet.
  std::string coordinate_system = {};

  /// Of a grid's cell, which is counted as the file stores it.
  std::uint32_t site_of(std::size_t stored) const;
};

SiteLayout lay_out(const GridFile& grid);
/// On a grid if they fit one, and otherwise scattered. They may come in any order, and repeat.
SiteLayout lay_out(std::span<const Position> positions, std::string_view x_heading);

/// For each site of one map, a site of another or `no_source`.
using SiteSources = std::vector<std::uint32_t>;
constexpr std::uint32_t no_source = std::numeric_limits<std::uint32_t>::max();

/// The cell of `from` that each site of `onto` lies in; from scattered sites, the nearest that lies
/// in its cell, or at its very position. A grid with no coordinates must have the other's shape.
/// Throws an InputError if the two do not overlap.
SiteSources match_sites(const SiteLayout& from, const SiteLayout& onto);

template <class T>
std::vector<T> gather(const std::vector<T>& values, const SiteSources& sources, T otherwise) {
  std::vector<T> gathered;
  gathered.reserve(sources.size());
  for (const std::uint32_t source : sources)
    gathered.push_back(source == no_source ? otherwise : values[source]);
  return gathered;
}

}  // namespace sortie
