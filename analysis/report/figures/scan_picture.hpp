// A raster in false colours, with its targets and picks: in a report, and as the figure of a plan.
#pragma once

#include "analysis/report/drawing/figure.hpp"

namespace sortie {

/// What lies behind the picks. It gives the figure its axes and legend.
std::vector<Layer> picture_scan(const Value& preview, Figure& figure);

void add_picks(Panel& panel, const std::vector<Spot>& picks);

/// In true proportion, as far as the page allows.
void arrange_scans(Figure& figure);

}  // namespace sortie
