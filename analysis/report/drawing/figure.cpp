#include "analysis/report/drawing/figure.hpp"

#include <algorithm>
#include <cmath>

namespace sortie {

Scale Scale::of_names(std::string label, const std::vector<std::string>& names) {
  Scale scale{std::move(label), -0.5, static_cast<double>(names.size()) - 0.5};
  for (const std::string& name : names) {
    scale.ticks.push_back({static_cast<double>(scale.ticks.size()), name});
  }
  scale.has_grid = false;
  return scale;
}

Scale Scale::of_rows(std::string label, const std::vector<std::string>& names) {
  Scale scale = of_names(std::move(label), names);
  scale.is_reversed = true;
  return scale;
}

std::vector<Colour> blended(std::span<const Colour> colours) {
  constexpr unsigned steps = 6;
  std::vector<Colour> all;
  for (std::size_t i = 0; i < steps * (colours.size() - 1); ++i) {
    Colour& mix = all.emplace_back();
    for (const unsigned shift : {0U, 8U, 16U}) {
      const auto part = [&](std::size_t of) { return colours[of] >> shift & 255U; };
      mix |= (part(i / steps) * (steps - i % steps) + part(i / steps + 1) * (i % steps)) / steps
             << shift;
    }
  }
  all.push_back(colours.back());
  return all;
}

Colour ColourBar::at(double value) const {
  const auto steps = static_cast<double>(colours.size());
  const double step = std::clamp((value - low) / (high - low) * steps, 0.0, steps - 1);
  return std::isnan(step) ? white : colours[static_cast<std::size_t>(step)];
}

void Figure::arrange(std::size_t per_row, double shape, double widest) {
  constexpr double room = 820;
  constexpr double gap = 20;
  columns = std::max<std::size_t>(1, std::min(per_row, panels.size()));
  panel_width = std::min(widest, std::floor(room / static_cast<double>(columns)) - gap);
  panel_height = std::round(panel_width * shape);
}

}  // namespace sortie
