// A small false-colour picture of a raster, for the report.
#pragma once

#include "analysis/metrics/raster_targets.hpp"
#include "sim/config/value.hpp"
#include "sim/raster/raster.hpp"

namespace sortie {

/// A table of `width` and `height` in cells; the picture's outer edges `x_min`, `x_max`, `y_min`
/// and `y_max`; the three `channels` that tell the most; and their `red`, `green` and `blue` levels
/// row by row from `y_min`, from 0 to 255, or −1 where no point lies. With targets, `targets` has
/// for each name the cells that hold a point of it. Requires positions.
Value false_colour_image(const Raster& raster, std::span<const Target> targets = {});

}  // namespace sortie
