#include "analysis/report/drawing/scale.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "analysis/report/drawing/lettering.hpp"

namespace sortie {
namespace {

constexpr double widest_name = 230;
constexpr double tick_height = 15;

std::string tick_text(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", std::abs(value), digits);
  return value < 0 ? "−" + text : text;
}

std::vector<Tick> log_ticks(double low, double high, double count) {
  const double decades = std::log10(high) - std::log10(low);
  if (decades < 1) return round_ticks(low, high, count);
  using Multiples = std::vector<double>;
  const Multiples multiples = decades * 3 <= count   ? Multiples{1, 2, 5}
                              : decades * 2 <= count ? Multiples{1, 3}
                                                     : Multiples{1};
  std::vector<Tick> ticks;
  const auto stride = static_cast<int>(std::ceil(decades / count));
  for (auto power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high);
       power += stride) {
    for (const double multiple : multiples) {
      const double at = multiple * std::pow(10, power);
      if (at >= low && at <= high) ticks.push_back({at, tick_text(at, 6)});
    }
  }
  return ticks;
}

/// Leaves a margin round the data, at the ends that are not given.
void choose_ends(Scale& scale, const Figure& figure, double Spot::* first, double Spot::* second) {
  double low = missing;
  double high = missing;
  const auto take_in = [&](double value) {
    if (scale.is_log) value = std::log(value);
    if (!std::isfinite(value)) return;
    low = std::fmin(low, value);
    high = std::fmax(high, value);
  };
  for (const Panel& panel : figure.panels) {
    for (const Layer& layer : panel.layers) {
      for (const Spot& spot : layer.spots) {
        take_in(spot.*first);
        take_in(spot.*second);
      }
    }
  }
  for (const double value : scale.rules) take_in(value);
  take_in(scale.low);
  take_in(scale.high);

  if (std::isnan(low)) low = high = 0;
  const bool is_flat = high - low <= 1e-9 * std::abs(high);
  const double margin = !is_flat ? 0.04 * (high - low) : high == 0 ? 1 : 0.1 * std::abs(high);
  const auto restored = [&](double value) { return scale.is_log ? std::exp(value) : value; };
  if (std::isnan(scale.low)) scale.low = restored(low - margin);
  if (std::isnan(scale.high) || scale.high <= scale.low) scale.high = restored(high + margin);
}

void complete_ticks(Scale& scale, double count) {
  for (Tick& tick : scale.ticks) tick.text = fitted(tick.text, widest_name);
  if (!scale.ticks.empty()) return;
  scale.ticks = (scale.is_log ? log_ticks : round_ticks)(scale.low, scale.high, count);
}

/// Keeps every second tick, or third, or…, so that each has `room` along the axis.
void thin_ticks(Scale& scale, double length, double room) {
  auto stride =
      static_cast<std::size_t>(std::ceil(room * static_cast<double>(scale.ticks.size()) / length));
  // A slightly longer stride is worth it if it reaches the last tick.
  for (std::size_t longer = stride; longer > 1 && 2 * longer <= 3 * stride; ++longer) {
    if ((scale.ticks.size() - 1) % longer != 0) continue;
    stride = longer;
    break;
  }
  std::vector<Tick> kept;
  for (std::size_t i = 0; i < scale.ticks.size(); i += stride) kept.push_back(scale.ticks[i]);
  scale.ticks = std::move(kept);
}

}  // namespace

std::vector<Tick> round_ticks(double low, double high, double count) {
  const double rough = (high - low) / count;
  if (!std::isnormal(rough)) return {};
  double step = std::pow(10, std::floor(std::log10(rough)));
  const double excess = rough / step;
  step *= excess > 7 ? 10 : excess > 3 ? 5 : excess > 1.4 ? 2 : 1;
  std::vector<Tick> ticks;
  const double first = std::ceil(low / step - 1e-9);
  const int digits = step < 1e6 ? 11 : 5;
  for (int i = 0; i < 4 * count && first + i <= high / step + 1e-9; ++i) {
    ticks.push_back({(first + i) * step, tick_text((first + i) * step, digits)});
  }
  return ticks;
}

double widest_tick(const Scale& scale) {
  double width = 0;
  for (const Tick& tick : scale.ticks) width = std::max(width, text_width(tick.text));
  return width;
}

bool needs_slant(const Scale& scale, double length) {
  const double width = widest_tick(scale);
  return !scale.has_grid && width > 48 &&
         (width + 6) * static_cast<double>(scale.ticks.size()) > length;
}

Scale settled_x(const Figure& figure) {
  Scale scale = figure.x;
  choose_ends(scale, figure, &Spot::x, &Spot::x2);
  complete_ticks(scale, std::max(3.0, figure.panel_width / 75));
  const bool is_slanted = !figure.x.ticks.empty() && needs_slant(scale, figure.panel_width);
  thin_ticks(scale, figure.panel_width, is_slanted ? 1.3 * tick_height : widest_tick(scale) + 10);
  return scale;
}

Scale settled_y(const Figure& figure) {
  Scale scale = figure.y;
  choose_ends(scale, figure, &Spot::y, &Spot::y2);
  complete_ticks(scale, std::max(3.0, figure.panel_height / 50));
  thin_ticks(scale, figure.panel_height, tick_height);
  return scale;
}

}  // namespace sortie
