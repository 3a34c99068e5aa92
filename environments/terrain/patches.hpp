// A generated map of classes. Every square of `size` cells holds one seed at a random place, and a
// cell takes the class of the nearest seed among the nine squares around it.
#pragma once

#include <algorithm>
#include <limits>

#include "environments/random_field.hpp"
#include "environments/weighted_choice.hpp"
#include "sim/expedition/terrain.hpp"

namespace sortie {

class Patches {
 public:
  /// `cover` must outlive the patches.
  Patches(Trial trial, std::int32_t width, std::int32_t size, const WeightedChoice& cover)
      : seeds_(trial, Purpose("terrain/patches")),
        size_(size),
        squares_across_(width / size + 3),
        cover_(cover) {}

  std::uint32_t label(MapCell cell) const {
    if (size_ == 1) return cover_.pick(seeds_[2 * (cell.row * squares_across_ + cell.column)]);
    // In 65,536ths of a square, from the corner of the nine.
    const auto within = [&](std::int32_t place) {
      return unit + (2 * (place % size_) + 1) * unit / (2 * std::int64_t{size_});
    };
    const std::int64_t x = within(cell.column);
    const std::int64_t y = within(cell.row);
    const std::uint32_t corner = cell.row / size_ * squares_across_ + cell.column / size_;

    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    std::uint32_t nearest = 0;
    for (std::uint32_t row = 0; row < 3; ++row) {
      for (std::uint32_t column = 0; column < 3; ++column) {
        const std::uint32_t square = corner + row * squares_across_ + column;
        const std::uint32_t place = seeds_[2 * square + 1];
        const std::int64_t dx = column * unit + place % unit - x;
        const std::int64_t dy = row * unit + place / unit - y;
        const std::int64_t distance = dx * dx + dy * dy;
        nearest = distance < least ? square : nearest;
        least = std::min(least, distance);
      }
    }
    return cover_.pick(seeds_[2 * nearest]);
  }

 private:
  static constexpr std::int64_t unit = 1 << 16;

  RandomField seeds_;  ///< For each square, a word for the class and a word for the place.
  std::int32_t size_;
  std::uint32_t squares_across_;
  const WeightedChoice& cover_;
};

}  // namespace sortie
