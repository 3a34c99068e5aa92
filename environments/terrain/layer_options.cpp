#include "environments/terrain/layer_options.hpp"

#include <algorithm>

#include "environments/terrain/terrain_options.hpp"

namespace sortie {

std::pair<std::string, std::string> split_heading(const std::string& heading) {
  const std::size_t open = heading.find_last_of("([");
  if (open == std::string::npos || !(heading.ends_with(')') || heading.ends_with(']')))
    return {heading, ""};
  return {heading.substr(0, open), heading.substr(open + 1, heading.size() - open - 2)};
}

std::optional<std::size_t> LayerOptions::find_column(const Table& table) const {
  const std::string wanted = column.value_or(name);
  if (const auto exact = table.find(wanted)) return exact;
  const auto is_wanted = [&](const std::string& heading) {
    return folded(split_heading(heading).first) == folded(wanted);
  };
  if (std::ranges::count_if(table.headings(), is_wanted) != 1) return std::nullopt;
  return std::ranges::find_if(table.headings(), is_wanted) - table.headings().begin();
}

void LayerOptions::declare(Declarations& options) {
  options.add("file", file, "A grid, or a table with positions. Else the environment's `file`.");
  options.add("band", band, "The grid's band, by its number from 1 or its name.");
  options.add("column", column, "The table's column. Else the one with the layer's name.");
  options.add("x_column", x_column, "The table's column of x, if it is not the environment's.");
  options.add("y_column", y_column, "The same for y.");
  FileOptions::declare(options);
  options
      .add("length_scale", length_scale,
           "In place of a file: a random field, new in each trial, that stays alike over about "
           "this many metres.")
      .between(1e-9, 1e12)
      .in_units("m");
  options.add("mean", mean, "A random field's mean over the map.").between(-1e15, 1e15);
  options.add("sd", sd, "Its standard deviation over the map.")
      .above(0)
      .at_most(1e15)
      .in_words("standard deviation");
  options.add("roughness", roughness, "From 0, smooth, to 1, jagged at every scale.").between(0, 1);
  options.add("coarsens", coarsens,
              "In place of a file: a known, coarser copy of this layer, as from orbit.");
  options.add("factor", factor, "The copy averages blocks of this many by this many cells.")
      .between(1, 16384)
      .in_words("coarsening factor");
  options.add("noise", noise, "The standard deviation of each block's error.").between(0, 1e15);
  options.add("known", known,
              "Policies and the estimator may read all of it. Else it is hidden, and scored. A "
              "coarser copy is known, and with false it is not used.");
  options.add("unit", unit, "For figures. Else the file's own.");
}

void LayerOptions::check(const Section& table) const {
  if (length_scale && coarsens) table["coarsens"].fail("cannot be combined with `length_scale`");
  if (!is_read()) {
    refuse_any(table, {"file", "band", "column", "x_column", "y_column"},
               "cannot be combined with `length_scale` or `coarsens`; keep one");
  }
  if (!length_scale) {
    refuse_any(table, {"mean", "sd", "roughness"},
               "is for a random field, which needs `length_scale`");
  }
  if (!coarsens) {
    refuse_any(table, {"factor", "noise"},
               "is for a layer that `coarsens` another. An instrument has a `noise` of its own");
  }
  if (!band.is_null() && column) table["column"].fail("cannot be combined with `band`; keep one");
}

}  // namespace sortie
