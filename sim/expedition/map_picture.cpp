#include "sim/expedition/map_picture.hpp"

#include <algorithm>
#include <cmath>

#include "sim/expedition/slopes.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_layers_drawn = 2;

/// The site that each pixel shows.
class Pixels {
 public:
  explicit Pixels(const Sites& sites) {
    const MapGrid& grid = sites.grid;
    const auto thinned = [&](const MapGrid::Axis& axis) {
      constexpr double most_across = 240;
      const double longer = std::max(grid.x.cells, grid.y.cells);
      const double pixels = sites.is_scattered() ? std::ceil(axis.cells / longer * most_across / 2)
                                                 : std::min<double>(axis.cells, most_across);
      const double cells = axis.cells / pixels;
      return MapGrid::Axis{static_cast<std::int32_t>(pixels), axis.place((cells - 1) / 2),
                           axis.step * cells, axis.metres * cells};
    };
    grid_ = {thinned(grid.x), thinned(grid.y)};
    for (std::int32_t row = 0; row < grid_.y.cells; ++row) {
      for (std::int32_t column = 0; column < grid_.x.cells; ++column) {
        const Position centre = grid_.centre({column, row});
        sites_.push_back(sites.nearest(centre));
        is_blank_.push_back(sites.metres_between(centre, sites.position(sites_.back())) >
                            std::max(grid.x.metres, grid.y.metres));
      }
    }
  }

  const MapGrid& grid() const { return grid_; }
  std::span<const std::uint32_t> sites() const { return sites_; }

  /// `value` is given a pixel's number. Where it is NaN, or no site is near, there is nothing.
  Value picture(const std::function<double(std::size_t)>& value) const {
    Value::List rows;
    for (std::size_t pixel = 0; pixel < sites_.size(); ++pixel) {
      if (pixel % grid_.x.cells == 0) rows.emplace_back(Value::List{});
      const double number = is_blank_[pixel] ? missing : value(pixel);
      rows.back().as<Value::List>().push_back(std::isnan(number) ? Value() : Value(number));
    }
    return rows;
  }

 private:
  MapGrid grid_;
  std::vector<std::uint32_t> sites_;
  std::vector<bool> is_blank_;
};

std::vector<std::size_t> layers_drawn(const ExpeditionPlan& plan) {
  std::vector<std::size_t> drawn;
  for (std::size_t i = 0; i < plan.layers.size() && drawn.size() < most_layers_drawn; ++i) {
    if (plan.layers[i].role == MapLayer::hidden) drawn.push_back(i);
  }
  return drawn;
}

/// Five digits are plenty for a colour, and keep the store small.
double shortened(double value, double range) {
  const double scale = std::pow(10, 4 - std::floor(std::log10(range > 0 ? range : 1)));
  return std::round(value * scale) / scale;
}

Value values_picture(const Pixels& pixels, std::span<const double> by_pixel) {
  double low = missing;
  double high = missing;
  for (const double value : by_pixel) {
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  }
  return pixels.picture([&](std::size_t pixel) { return shortened(by_pixel[pixel], high - low); });
}

/// Lit from the top left of the page, 45° up.
Value relief_picture(const Pixels& pixels, const Terrain& terrain) {
  std::vector<double> heights;
  for (const std::uint32_t site : pixels.sites()) heights.push_back((*terrain.elevation)[site]);
  return pixels.picture([&](std::size_t pixel) {
    const Position rise = gradient(pixels.grid(), heights, Sites(pixels.grid()).cell(pixel));
    const double upward = terrain.sites.grid.is_image ? -rise.y : rise.y;
    const double light =
        (std::sqrt(0.5) + 0.5 * (rise.x - upward)) / std::sqrt(1 + squared_distance(rise, {}));
    return std::round(100 * std::clamp(light, 0.0, 1.0));
  });
}

}  // namespace

Value map_picture(const ExpeditionPlan& plan, Ground& ground) {
  const Terrain& terrain = ground.terrain();
  const Pixels pixels(terrain.sites);
  const MapGrid& grid = pixels.grid();
  const std::span<const std::uint32_t> sites = pixels.sites();
  Value map = Value::Table{
      {"x", Value::List{grid.x.origin, grid.x.step}},
      {"y", Value::List{grid.y.origin, grid.y.step}},
      {"metres", Value::List{grid.x.metres / grid.x.step, grid.y.metres / grid.y.step}},
      {"is_image", terrain.sites.grid.is_image}};
  map.field("labels") = pixels.picture([&](std::size_t pixel) {
    const std::uint32_t label = terrain.label(sites[pixel]);
    return label == Terrain::unmapped ? -1.0 : label;
  });
  if (terrain.elevation) map.field("relief") = relief_picture(pixels, terrain);
  if (ground.has_obstacles()) {
    map.field("closed") = pixels.picture([&](std::size_t pixel) {
      return ground.going(sites[pixel], terrain.label(sites[pixel])).is_closed() ? 1 : 0;
    });
  }
  Value::List layers;
  for (const std::size_t layer : layers_drawn(plan)) {
    std::vector<double> truth;
    for (const std::uint32_t site : sites) truth.push_back((*terrain.layers[layer])[site]);
    layers.emplace_back(Value::Table{{"name", plan.layers[layer].name},
                                     {"unit", plan.layers[layer].unit},
                                     {"truth", values_picture(pixels, truth)}});
  }
  map.field("layers") = std::move(layers);
  return map;
}

Value estimate_pictures(const ExpeditionPlan& plan, const Sites& sites,
                        const MapEstimator& estimator, const Totals& totals) {
  const Pixels pixels(sites);
  Value::List pictures;
  for (const std::size_t layer : layers_drawn(plan)) {
    const std::vector<LayerReading>& readings = totals.readings[layer];
    pictures.push_back(
        readings.empty()
            ? Value()
            : values_picture(pixels, estimator.estimate(layer, readings, pixels.sites())));
  }
  return pictures;
}

}  // namespace sortie
