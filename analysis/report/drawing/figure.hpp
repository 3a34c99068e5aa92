// A figure as data: what to draw, what it means, and the numbers behind it. Any text is safe here.
// Sizes are in pixels, at 96 to the inch.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sim/config/value.hpp"
#include "sim/results.hpp"

namespace sortie {

/// 0xTTRRGGBB, where TT is the transparency.
using Colour = std::uint32_t;

constexpr Colour ink = 0x222222;
constexpr Colour grey = 0x8a8a8a;
constexpr Colour pale_grey = 0xe2e2e2;
constexpr Colour white = 0xffffff;

constexpr Colour faded(Colour colour, double opacity) {
  return colour | static_cast<Colour>(255 * (1 - opacity)) << 24;
}

/// By gnuplot's numbers.
enum class Symbol {
  cross = 2,
  square = 5,
  ring = 6,
  circle = 7,
  triangle = 9,
  wedge = 11,
  diamond = 13,
  pentagon = 15
};

struct Style {
  Colour colour = ink;
  Symbol symbol = Symbol::circle;
  double size = 1;  ///< Of symbols and lines, against the usual.
};

enum class Mark {
  symbols,   ///< At (x, y).
  line,      ///< Through each (x, y). A missing value breaks it.
  band,      ///< From y to y2, along x.
  polygon,   ///< Filled, with each (x, y) as a corner.
  segments,  ///< From (x, y) to (x2, y2).
  boxes,     ///< With corners (x, y) and (x2, y2), each in its own colour.
  picture,   ///< Pixels of their own colours, centred on a full lattice of (x, y), row by row.
};

struct Spot {
  double x = 0;
  double y = 0;
  double x2 = x;
  double y2 = y;
  Colour colour = ink;
};

struct Layer {
  Mark mark;
  Style style;
  std::vector<Spot> spots = {};
};

/// Text that is centred on a place in a panel.
struct Label {
  double x;
  double y;
  std::string text;
};

struct Panel {
  std::vector<std::string> title = {};  ///< Its lines.
  std::vector<Layer> layers = {};       ///< From the back to the front.
  std::string heading = {};             ///< Starts a new row of panels.
  std::vector<Label> labels = {};
};

struct Tick {
  double at;
  std::string text;
};

/// An axis. Ends and ticks that are not given follow from the data.
struct Scale {
  std::string label = {};
  double low = missing;
  double high = missing;
  std::vector<Tick> ticks = {};
  std::vector<double> rules = {};  ///< Dashed lines, which the range takes in.
  bool is_log = false;
  bool is_reversed = false;
  bool has_grid = true;

  /// Places the names at 0, 1, 2, …
  static Scale of_names(std::string label, const std::vector<std::string>& names);
  /// The same for a vertical axis that reads downwards.
  static Scale of_rows(std::string label, const std::vector<std::string>& names);
};

struct LegendEntry {
  std::string text;
  Style style;
};

/// Viridis, and a scale that is pale at its middle. Both suit colour-blind readers.
constexpr std::array<Colour, 10> low_to_high{0x440154, 0x482878, 0x3e4989, 0x31688e, 0x26828e,
                                             0x1f9e89, 0x35b779, 0x6ece58, 0xb5de2b, 0xfde725};
constexpr std::array<Colour, 7> below_to_above{0x2166ac, 0x67a9cf, 0xd1e5f0, 0xf7f7f7,
                                               0xfddbc7, 0xef8a62, 0xb2182b};

/// Many steps through the same colours.
std::vector<Colour> blended(std::span<const Colour> colours);

/// Equal steps of colour from `low` to `high`.
struct ColourBar {
  std::string label = {};
  std::vector<Colour> colours = {};
  double low = 0;
  double high = 1;

  Colour at(double value) const;
};

struct Figure {
  std::string name;  ///< Of its files, once made safe and unique.
  std::string title;
  std::string caption;

  /// All panels share the two scales.
  Scale x = {};
  Scale y = {};
  std::vector<Panel> panels = {};
  std::size_t columns = 1;
  double panel_width = 520;
  double panel_height = 280;
  std::vector<LegendEntry> legend = {};
  std::vector<ColourBar> colour_bars = {};  ///< Side by side.

  /// Its CSV file: a header, then the rows.
  std::vector<Value::List> data = {};

  /// Sizes the panels to fill the page, `per_row` to a row. `shape` is height over width.
  void arrange(std::size_t per_row, double shape, double widest = 520);
};

}  // namespace sortie
