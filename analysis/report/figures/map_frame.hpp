// What all figures of an expedition's map share: axes in true proportion, pictures and a scale bar.
#pragma once

#include <functional>

#include "analysis/report/drawing/figure.hpp"

namespace sortie {

class MapFrame {
 public:
  /// `map` is a preview's, and must outlive it.
  explicit MapFrame(const Value& map);

  std::size_t columns() const { return columns_; }
  std::size_t rows() const { return rows_; }
  Spot centre(std::size_t column, std::size_t row) const;
  /// `missing` where the picture has nothing, or there is no such picture.
  static double pixel(const Value& picture, std::size_t column, std::size_t row);

  /// With its axes.
  Figure figure(std::string name, std::string title, std::string caption) const;
  Layer picture(const std::function<Colour(std::size_t column, std::size_t row)>& colour) const;
  void add_scale_bar(Panel& panel, const Figure& figure) const;
  /// With 0 for `per_row`, as many as suit the map's shape.
  void arrange(Figure& figure, std::size_t per_row) const;

 private:
  const Value& map_;
  std::size_t columns_;
  std::size_t rows_;
  Spot metres_{1, 1};  ///< In a unit of each axis.
  Scale x_;
  Scale y_;
};

/// From x, y, x, y, …, or from nothing.
std::vector<Spot> spots_of(const Value& places);

}  // namespace sortie
