#include "analysis/report/drawing/gnuplot_script.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/report/drawing/scale.hpp"

namespace sortie {
namespace {

constexpr double page_edge = 10;
constexpr double line_height = 16;
constexpr double column_gap = 20;
constexpr double symbol_room = 16;
constexpr double bar_length = 340;
constexpr int slant_degrees = 45;

/// Every byte that might mean something to gnuplot goes as an octal escape, so that no quote,
/// backtick, macro or line break is ever in a script.
std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  bool follows_escape = false;
  for (const unsigned char byte : bytes) {
    // gnuplot 5 takes a digit after an escape for a fourth of its own.
    follows_escape =
        byte >= 0x80 ||
        (std::isdigit(byte) != 0 ? follows_escape : std::isalpha(byte) == 0 && byte != ' ');
    text +=
        follows_escape ? fmt::format("\\{:03o}", byte) : std::string(1, static_cast<char>(byte));
  }
  return text + '"';
}

std::string rgb(Colour colour) { return fmt::format("rgb '#{:08x}'", colour); }

std::string plot_clause(const Layer& layer) {
  const Style& style = layer.style;
  const std::string colour = rgb(style.colour);
  switch (layer.mark) {
    case Mark::symbols:
      return fmt::format("1:2 with points pt {} ps {}*dot lw 1.2*pen lc {}",
                         static_cast<int>(style.symbol), style.size, colour);
    case Mark::line:
      return fmt::format("1:2 with lines lw {}*pen lc {}", 1.8 * style.size, colour);
    case Mark::band:
      return "1:2:4 with filledcurves fs transparent solid 0.2 noborder lc " + colour;
    case Mark::polygon:
      return "1:2 with filledcurves closed fs solid noborder lc " + colour;
    case Mark::segments:
      return fmt::format("1:2:($3-$1):($4-$2) with vectors nohead lw {}*pen lc {}",
                         1.8 * style.size, colour);
    case Mark::boxes:
      return "1:2:1:3:2:4:5 with boxxyerror fs solid noborder lc rgb variable";
    case Mark::picture:
      return "1:2:3:4:5:6 with rgbalpha";
  }
  return "";
}

bool is_finite(const Spot& spot) { return std::isfinite(spot.x + spot.y + spot.x2 + spot.y2); }

/// A line for each spot. An empty one breaks a curve.
std::string data_of(const Layer& layer) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (const auto& [x, y, x2, y2, colour] : layer.spots) {
    if (layer.mark == Mark::picture) {
      fmt::format_to(out, "{:.9g} {:.9g} {} {} {} {}\n", x, y, colour >> 16 & 255,
                     colour >> 8 & 255, colour & 255, 255 - (colour >> 24));
    } else if (is_finite({x, y, x2, y2})) {
      fmt::format_to(out, "{:.12e} {:.12e} {:.12e} {:.12e} {}\n", x, y, x2, y2, colour);
    } else if (!text.empty() && !text.ends_with("\n\n")) {
      text += '\n';
    }
  }
  return text;
}

/// All positions are in pixels from the top left. gnuplot's own layout of text depends on the
/// terminal and lets long names collide, so every word is placed here, as a label.
class Script {
 public:
  Script(const Figure& figure, FigureFormat format, Fonts& fonts)
      : figure_(figure),
        format_(format),
        fonts_(fonts),
        x_(settled_x(figure)),
        y_(settled_y(figure)) {
    is_slanted_ = needs_slant(figure.x, figure.panel_width);
    const double slanted_reach = is_slanted_ ? 0.72 * widest_tick(x_) : 0;
    left_ = page_edge + std::max(slanted_reach, (y_.label.empty() ? 0 : 22) + widest_tick(y_) + 8);
    span_ = static_cast<double>(figure.columns) * (figure.panel_width + column_gap) - column_gap;
    width_ = std::ceil(left_ + std::max({span_, 360.0, 400.0 * figure.colour_bars.size() - 40}) +
                       2 * page_edge);

    draw_legend();
    for (std::size_t i = 0; i < figure.colour_bars.size(); ++i)
      draw_colour_bar(figure.colour_bars[i], left_ + static_cast<double>(i) * (bar_length + 60));
    if (!figure.colour_bars.empty()) depth_ += 60;
    const double top = depth_;
    draw_panels(22 + slanted_reach);
    const double middle = (top + depth_ - 22 - slanted_reach) / 2;
    label(page_edge + 6, middle, fitted(y_.label, 2 * middle), "center rotate by 90");
    label(left_ + span_ / 2, depth_ + 6, fitted(x_.label, span_ + 2 * page_edge), "center");
    depth_ = std::ceil(depth_ + line_height + page_edge);
    add("unset border; unset tics; unset grid; unset logscale\nplot [0:1][0:1] -1\n");
  }

  std::string text(const std::filesystem::path& output) const {
    const std::string terminal =
        format_ == FigureFormat::svg
            ? fmt::format("svg size {},{} fixed\ndot = 0.9; pen = 1", width_, depth_)
            : fmt::format("pdfcairo size {}in,{}in fontscale 0.5625\ndot = 0.55; pen = 1.4",
                          width_ / 96, depth_ / 96);
    std::string blocks;
    for (const auto& [data, number] : blocks_)
      blocks += fmt::format("$data{} << END\n{}END\n", number, data);
    return blocks +
           fmt::format(
               "reset\nset encoding utf8\nset terminal {}\nset output {}\nW = {:.1f}; H = {:.1f}\n"
               "unset key; unset colorbox\nset multiplot\n{}unset multiplot\nunset output\n",
               boost::replace_first_copy(terminal, "\n",
                                         " noenhanced font 'sans-serif,12' background '#ffffff'\n"),
               string_literal(output.string()), width_, depth_, commands_);
  }

 private:
  template <class... Arguments>
  void add(fmt::format_string<Arguments...> form, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(commands_), form, std::forward<Arguments>(arguments)...);
  }

  static std::string across(double x) { return fmt::format("screen {:.1f}/W", x); }
  static std::string down(double y) { return fmt::format("screen 1-{:.1f}/H", y); }

  void label_at(const std::string& x, const std::string& y, std::string text,
                std::string_view how) {
    if (text.empty()) return;
    // The SVG terminal escapes every ampersand but one that opens a hexadecimal entity.
    if (format_ == FigureFormat::svg) boost::replace_all(text, "&#x", "&#x26;#x");
    if (format_ == FigureFormat::pdf) text = fonts_.drawable(text);
    add("set label {} at {}, {} {} front tc {}\n", string_literal(text), x, y, how, rgb(ink));
  }

  void label(double x, double y, std::string text, std::string_view how = "left") {
    label_at(across(x), down(y), std::move(text), how);
  }

  void draw_legend() {
    double x = left_;
    for (const LegendEntry& entry : figure_.legend) {
      const std::string text = fitted(entry.text, 300);
      const double room = symbol_room + text_width(text);
      if (x > left_ && x + room > width_ - page_edge) {
        x = left_;
        depth_ += line_height + 2;
      }
      add("set label '' at {}, {} point pt {} ps 1.2*dot lw 1.2*pen lc {}\n", across(x + 5),
          down(depth_ + 8), static_cast<int>(entry.style.symbol), rgb(entry.style.colour));
      label(x + symbol_room, depth_ + 8, text);
      x += room + 14;
    }
    if (!figure_.legend.empty()) depth_ += line_height + 8;
  }

  void draw_colour_bar(const ColourBar& bar, double left) {
    const bool is_alone = figure_.colour_bars.size() == 1;
    label(left, depth_ + 8, fitted(bar.label, is_alone ? width_ - left - page_edge : bar_length));
    const double step = bar_length / static_cast<double>(bar.colours.size());
    double x = left;
    for (const Colour colour : bar.colours) {
      add("set object rect from {}, {} to {}, {} fs solid noborder fc {}\n", across(x),
          down(depth_ + 32), across(x + step), down(depth_ + 20), rgb(colour));
      x += step;
    }
    for (const Tick& tick : round_ticks(bar.low, bar.high, 5)) {
      x = left + bar_length * (tick.at - bar.low) / (bar.high - bar.low);
      add("set arrow from {0}, {1} to {0}, {2} nohead lw pen lc {3}\n", across(x),
          down(depth_ + 32), down(depth_ + 36), rgb(grey));
      label(x, depth_ + 44, tick.text, "center");
    }
  }

  void set_scale(char axis, const Scale& scale) {
    add("set {}range [{:.12e}:{:.12e}]\n", axis, scale.is_reversed ? scale.high : scale.low,
        scale.is_reversed ? scale.low : scale.high);
    if (scale.is_log) add("set logscale {}\n", axis);
    std::vector<std::string> ticks;
    ticks.reserve(scale.ticks.size());
    for (const Tick& tick : scale.ticks) ticks.push_back(fmt::format("'' {:.12e}", tick.at));
    add("set {}tics out nomirror scale 0.45 ({})\n", axis, fmt::join(ticks, ", "));
    if (scale.has_grid) add("set grid {}tics back lt 1 lw pen lc rgb '#ececec'\n", axis);
  }

  void draw_panels(double foot) {
    add("set border 3 lw pen lc {}\n", rgb(grey));
    set_scale('x', x_);
    set_scale('y', y_);
    std::size_t title_lines = 0;
    for (const Panel& panel : figure_.panels) {
      title_lines = std::max(title_lines, panel.title.size());
    }
    const double head = static_cast<double>(title_lines) * line_height + 4;

    std::size_t column = 0;
    for (const Panel& panel : figure_.panels) {
      if (column == figure_.columns || (column > 0 && !panel.heading.empty())) {
        column = 0;
        depth_ += head + figure_.panel_height + foot + 6;
      }
      if (!panel.heading.empty()) {
        label(left_, depth_ + 8, fitted(panel.heading, 0.85 * (width_ - left_)),
              "left font 'sans-serif Bold,12'");
        depth_ += line_height + 2;
      }
      draw_panel(panel, column++, depth_ + head);
    }
    depth_ += head + figure_.panel_height + foot;
  }

  void draw_panel(const Panel& panel, std::size_t column, double top) {
    const double left = left_ + static_cast<double>(column) * (figure_.panel_width + column_gap);
    const double bottom = top + figure_.panel_height;
    add("set lmargin at {}; set rmargin at {}; set tmargin at {}; set bmargin at {}\n",
        across(left), across(left + figure_.panel_width), down(top), down(bottom));
    double y = top + 5 - static_cast<double>(panel.title.size()) * line_height;
    for (const std::string& line : panel.title) {
      label(left, y, fitted(line, figure_.panel_width + column_gap / 2));
      y += line_height;
    }
    for (const Tick& tick : x_.ticks) {
      label_at(fmt::format("first {:.12e}", tick.at), down(bottom + (is_slanted_ ? 10 : 13)),
               tick.text,
               is_slanted_ ? fmt::format("right rotate by {}", slant_degrees) : "center");
    }
    for (std::size_t i = 0; column == 0 && i < y_.ticks.size(); ++i) {
      label_at(across(left - 8), fmt::format("first {:.12e}", y_.ticks[i].at), y_.ticks[i].text,
               "right");
    }
    for (const Label& each : panel.labels) {
      label_at(fmt::format("first {:.12e}", each.x), fmt::format("first {:.12e}", each.y),
               each.text, "center");
    }
    const std::string dashed = "nohead front dt (4,3) lw pen lc " + rgb(0x555555);
    for (const double at : x_.rules) {
      add("set arrow from first {0:.12e}, graph 0 to first {0:.12e}, graph 1 {1}\n", at, dashed);
    }
    for (const double at : y_.rules) {
      add("set arrow from graph 0, first {0:.12e} to graph 1, first {0:.12e} {1}\n", at, dashed);
    }
    plot(panel.layers);
    add("unset label; unset arrow; unset object\n");
  }

  void plot(const std::vector<Layer>& layers) {
    add("plot NaN");
    for (const Layer& layer : layers) {
      if (std::ranges::none_of(layer.spots, is_finite)) continue;
      add(", $data{} using {}", blocks_.try_emplace(data_of(layer), blocks_.size()).first->second,
          plot_clause(layer));
    }
    add("\n");
  }

  const Figure& figure_;
  FigureFormat format_;
  Fonts& fonts_;
  Scale x_;
  Scale y_;
  bool is_slanted_ = false;
  double left_ = 0;   ///< Of the first column of panels.
  double span_ = 0;   ///< Of all the columns.
  double width_ = 0;  ///< Of the figure.
  double depth_ = page_edge;
  std::string commands_;
  /// By their text. gnuplot 6 takes no data inside a multiplot, so they all come before it.
  std::map<std::string, std::size_t> blocks_;
};

}  // namespace

std::string gnuplot_script(const Figure& figure, FigureFormat format, Fonts& fonts,
                           const std::filesystem::path& output) {
  return Script(figure, format, fonts).text(output);
}

}  // namespace sortie
