// Chooses the ends and ticks of a figure's axes.
#pragma once

#include "analysis/report/drawing/figure.hpp"

namespace sortie {

/// The figure's scales with their ends and ticks filled in, and no more ticks than can be read.
Scale settled_x(const Figure& figure);
Scale settled_y(const Figure& figure);

/// The width of its longest text, in pixels.
double widest_tick(const Scale& scale);

/// Whether the names along a horizontal axis are too long to stand side by side.
bool needs_slant(const Scale& scale, double length);

/// About `count` round numbers between the two.
std::vector<Tick> round_ticks(double low, double high, double count);

}  // namespace sortie
