// The map that rovers drive over: sites with classes, yes/no outcomes, an elevation and layers of
// real values. All of these are the same whoever meets a site, and whenever.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "sim/environment.hpp"
#include "sim/expedition/sites.hpp"
#include "sim/random.hpp"

namespace sortie {

constexpr std::size_t most_map_classes = 1000;

/// A number for each site, with NaN where there is none. Trials that meet the same share it.
using SiteValues = std::shared_ptr<const std::vector<double>>;

struct MapLayer {
  enum Role {
    hidden,  ///< Rovers are there to map it.
    known,   ///< Policies and the estimator may read all of it.
    unused,
  };

  std::string name;
  std::string unit = {};
  Role role = hidden;
  bool is_function = false;  ///< It has values between the sites too.
};

/// A rectangle of cells.
struct MapRegion {
  MapCell first;
  MapCell last;

  bool holds(MapCell cell) const {
    return cell.column >= first.column && cell.column <= last.column && cell.row >= first.row &&
           cell.row <= last.row;
  }
};

/// The success rates that rovers are there to learn: each class's, in each region where it lies.
struct MapRates {
  std::vector<double> rates;
  std::vector<double> shares;  ///< Of the map's cells, in each rate's region.
  /// The place in `rates`, at `region_of` × classes + label. Only a site's own is valid.
  std::vector<std::uint32_t> places;
};

/// The map of one trial.
class Terrain {
 public:
  /// The label of a hole in the map of classes. Rovers cross it, and find no outcome there.
  static constexpr std::uint32_t unmapped = most_map_classes;

  virtual ~Terrain() = default;

  /// An index into the environment's `classes`, or `unmapped`.
  virtual std::uint32_t label(std::uint32_t site) const = 0;
  /// Requires a mapped site, on a map that has outcomes.
  virtual bool outcome(std::uint32_t site) const = 0;
  /// Of a layer that `is_function`.
  virtual double value_at(std::size_t layer, Position at) const {
    return (*layers[layer])[sites.nearest(at)];
  }

  Sites sites;
  /// Where a position that the scenario gives as (0, 0) lies: the corner of a random window.
  Position origin;
  SiteValues elevation;            ///< In metres; null if there is none.
  std::vector<SiteValues> layers;  ///< As the environment lists them.
  std::shared_ptr<const MapRates> truth;
};

class TerrainEnvironment : public Environment {
 public:
  static constexpr const char* family = "expedition";

  /// The first and last mapped cells of a row.
  struct Line {
    MapCell first;
    MapCell last;
  };

  /// What differs from trial to trial.
  struct Variation {
    bool elevation = false;
    bool classes = false;
    bool gaps = false;    ///< Which sites lack a class or a value.
    bool values = false;  ///< Of the outcomes or layers.
  };

  /// The environment must outlive the result.
  virtual std::unique_ptr<Terrain> draw(Trial trial) const = 0;

  /// False for a site that is a hole in every trial.
  virtual bool is_mapped(std::uint32_t site) const = 0;

  /// The last of the regions that holds the site, counted from 1; or 0.
  std::size_t region_of(std::uint32_t site) const {
    std::size_t number = regions.size();
    while (number > 0 && !regions[number - 1].holds(sites.cell(site))) --number;
    return number;
  }

  /// Sets `lines`, from `sites` and `is_mapped`.
  void find_lines();

  Sites sites;                    ///< In the coordinates that the scenario's positions have.
  std::string coordinate_system;  ///< As well-known text, if a file gave it.
  std::vector<MapLayer> layers;
  std::vector<MapRegion> regions;    ///< With success rates of their own.
  std::vector<std::string> classes;  ///< A map without classes is all of one.
  std::vector<Line> lines;           ///< Of the rows that have a mapped cell, in order.
  Variation varies;
  bool has_outcomes = false;
  std::string lacks_outcomes;  ///< Otherwise, why its file of classes has none.
  bool is_recorded = false;    ///< Its outcomes are a file's.
  bool has_elevation = false;
  bool classes_known = false;
  bool elevation_trend = false;  ///< The estimator's trend follows the elevation too.
};

}  // namespace sortie
