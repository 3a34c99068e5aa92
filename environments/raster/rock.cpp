#include "environments/raster/rock.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include <boost/random/poisson_distribution.hpp>
#include <fmt/format.h>

#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

constexpr Purpose rock("minerals");

constexpr std::array elements{"Mg", "Al", "Si", "S",  "Cl", "Ca", "Ti", "Mn", "Fe", "Na",
                              "P",  "K",  "Cr", "Ni", "Zn", "Br", "Sr", "Y",  "Zr", "Ba"};

/// Expected counts of the first nine elements. The figures are plausible, not measured.
constexpr std::size_t major_elements = 9;
constexpr std::array<std::array<double, major_elements>, 11> compositions{{
    {5200, 250, 52000, 700, 2600, 1500, 300, 4800, 230000},     // olivine
    {2400, 1300, 76000, 800, 2900, 88000, 4200, 3600, 120000},  // pyroxene
    {300, 11500, 92000, 600, 2200, 46000, 700, 400, 14000},     // feldspar
    {3600, 200, 9000, 1800, 4200, 14000, 200, 7400, 270000},    // carbonate
    {3900, 900, 21000, 74000, 7000, 6000, 600, 1200, 52000},    // magnesium sulfate
    {500, 900, 6000, 500, 1500, 3000, 150000, 5200, 250000},    // ilmenite
    {200, 300, 5000, 3000, 160000, 2500, 200, 300, 11000},      // halite
    {150, 200, 3500, 170000, 1800, 190000, 150, 200, 7000},     // calcium sulfate
    {300, 400, 7000, 1500, 16000, 260000, 300, 900, 16000},     // apatite
    {400, 700, 12000, 1600, 3000, 9000, 800, 190000, 45000},    // manganese oxide
    {100, 500, 185000, 900, 1200, 1200, 900, 100, 5000},        // silica
}};
constexpr std::size_t common_phases = 5;
constexpr std::size_t rare_phases = compositions.size() - common_phases;

constexpr std::size_t crystal_size = 9;  // All lengths are in pixels.
constexpr std::size_t crystals_per_patch = 4;
constexpr double patch_purity = 0.75;
constexpr double beam_width = 2;
constexpr std::size_t pixels_per_grain = 1200;

double around_one(double spread, RandomStream& random) {
  const double first = random.uniform();
  return 1 + spread * (first - random.uniform());
}

/// One crystal's expected counts: its phase's, each a little off.
std::vector<double> crystal_spectrum(std::size_t phase, std::size_t channels, Trial trial,
                                     RandomStream& random) {
  RandomStream traces(trial, rock.of("traces"), phase);
  RandomStream variation({random(), trial.index}, rock.of("variation"));
  std::vector<double> spectrum(channels);
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const double trace = traces.uniform();
    const double typical = channel < major_elements ? compositions[phase][channel]
                                                    : 100 + 8000 * trace * trace * trace * trace;
    spectrum[channel] = typical * around_one(0.15, variation);
  }
  return spectrum;
}

/// Voronoi cells around the nodes of a jittered lattice.
class Crystals {
 public:
  Crystals(RockSize size, Trial trial)
      : columns_(size.width / crystal_size + 1), rows_(size.height / crystal_size + 1) {
    RandomStream random(trial, rock.of("crystals"));
    for (std::size_t node = 0; node < columns_ * rows_; ++node) {
      const std::size_t column = node % columns_;
      const std::size_t row = node / columns_;
      centres_.push_back({(column + random.uniform()) * crystal_size,  //
                          (row + random.uniform()) * crystal_size});
      const std::size_t patch = row / crystals_per_patch * columns_ + column / crystals_per_patch;
      const std::size_t phase =
          random.uniform() < patch_purity
              ? RandomStream(trial, rock.of("patches"), patch).index_below(common_phases)
              : random.index_below(common_phases);
      spectra_.push_back(crystal_spectrum(phase, size.channels, trial, random));
    }
  }

  /// Blends the two nearest crystals by their shares of the beam.
  void expect(std::size_t x, std::size_t y, std::span<double> counts) const {
    using Neighbour = std::pair<double, std::size_t>;
    Neighbour nearest{HUGE_VAL, 0};
    Neighbour second = nearest;
    const std::size_t column = x / crystal_size;
    const std::size_t row = y / crystal_size;
    for (std::size_t j = row - (row > 0); j < std::min(row + 2, rows_); ++j) {
      for (std::size_t i = column - (column > 0); i < std::min(column + 2, columns_); ++i) {
        const std::size_t node = j * columns_ + i;
        second = std::min(second, {distance(centres_[node], {1.0 * x, 1.0 * y}), node});
        if (second < nearest) std::swap(nearest, second);
      }
    }
    const double share = std::min(1.0, 0.5 + (second.first - nearest.first) / (2 * beam_width));
    for (std::size_t channel = 0; channel < counts.size(); ++channel) {
      counts[channel] = share * spectra_[nearest.second][channel] +
                        (1 - share) * spectra_[second.second][channel];
    }
  }

 private:
  std::size_t columns_;
  std::size_t rows_;
  std::vector<Position> centres_;
  std::vector<std::vector<double>> spectra_;
};

/// Lays small discs of the rare phases over the expected counts.
void scatter_grains(RockSize size, Trial trial, std::vector<double>& counts) {
  constexpr std::size_t reach = 5;
  RandomStream random(trial, rock.of("grains"));
  for (std::size_t grain = 0; grain <= size.width * size.height / pixels_per_grain; ++grain) {
    const std::size_t column = random.index_below(size.width);
    const std::size_t row = random.index_below(size.height);
    const double coarseness = random.uniform();
    const double radius = 0.5 + 3 * coarseness * coarseness;
    const std::vector<double> spectrum =
        crystal_spectrum(common_phases + grain % rare_phases, size.channels, trial, random);
    for (std::size_t y = row - std::min(row, reach); y < std::min(row + reach, size.height); ++y) {
      for (std::size_t x = column - std::min(column, reach);
           x < std::min(column + reach, size.width); ++x) {
        const double inside = radius - distance({1.0 * x, 1.0 * y}, {1.0 * column, 1.0 * row});
        const double share = std::clamp(0.5 + inside / beam_width, 0.0, 1.0);
        double* pixel = &counts[(y * size.width + x) * size.channels];
        for (std::size_t channel = 0; channel < size.channels; ++channel) {
          pixel[channel] += share * (spectrum[channel] - pixel[channel]);
        }
      }
    }
  }
}

/// Turns expected counts into measured ones. A rough surface dims or brightens each whole pixel.
void measure(std::size_t channels, Trial trial, std::vector<double>& counts) {
  RandomStream random(trial, rock.of("counts"));
  for (std::size_t first = 0; first < counts.size(); first += channels) {
    throw_if_interrupted();
    const double brightness = around_one(0.1, random);
    for (double& count : std::span(counts).subspan(first, channels)) {
      count = boost::random::poisson_distribution<std::int32_t>(count * brightness)(random);
    }
  }
}

}  // namespace

Raster generate_rock(RockSize size, Trial trial) {
  Raster raster;
  for (std::size_t channel = 0; channel < size.channels; ++channel) {
    raster.channels.push_back(channel < elements.size() ? elements[channel]
                                                        : fmt::format("channel_{}", channel + 1));
  }
  raster.position_unit = "pixel";
  raster.positions.reserve(size.width * size.height);
  raster.counts.resize(size.width * size.height * size.channels);
  const Crystals crystals(size, trial);
  for (std::size_t point = 0; point < size.width * size.height; ++point) {
    throw_if_interrupted();
    const std::size_t x = point % size.width;
    const std::size_t y = point / size.width;
    raster.positions.push_back({1.0 * x, 1.0 * y});
    crystals.expect(x, y, std::span(raster.counts).subspan(point * size.channels, size.channels));
  }
  scatter_grains(size, trial, raster.counts);
  measure(size.channels, trial, raster.counts);
  return raster;
}

}  // namespace sortie
