#include "environments/terrain/terrain_options.hpp"

#include <fmt/core.h>

#include "environments/class_lists.hpp"
#include "sim/config/errors.hpp"
#include "sim/expedition/terrain.hpp"

namespace sortie {
namespace {

void refuse_any(const Section& table, std::initializer_list<const char*> keys, const char* why) {
  for (const char* key : keys) {
    if (!table[key].value().is_null()) table[key].fail(why);
  }
}

}  // namespace

void TerrainOptions::Region::declare(Declarations& options) {
  options.add("x", x, "The least and greatest x of its cells. The whole width if not given.");
  options.add("y", y, "The same for y.");
  options.add("success", success, "Each class's success rate there.").required().between(0, 1);
}

void TerrainOptions::Region::check(const Section& table) const {
  const auto check_range = [&](const char* key, const std::optional<std::vector<double>>& range) {
    if (range && (range->size() != 2 || range->front() > range->back())) {
      table[key].expected("[least, greatest]");
    }
  };
  check_range("x", x);
  check_range("y", y);
}

void TerrainOptions::declare(Declarations& options) {
  options.add("file", file,
              "A grid, or a table with one row per cell. Without it, each trial's map is new.");
  options.add("x_column", x_column, "The file's column of x.");
  options.add("y_column", y_column, "The file's column of y.");
  declare_columns(options);
  FileOptions::declare(options);
  options.add("width", width, "Cells in a row of a generated map.")
      .between(1, most_map_cells)
      .in_units("cells");
  options.add("height", height, "Its rows.").between(1, most_map_cells).in_units("cells");
  options.add("patch_size", patch_size, "Cells across a typical patch of one class; else 8.")
      .between(1, 1e6)
      .in_units("cells");
  options.add("cover", cover, "Each class's share of the patches, as weights. Equal if not given.")
      .at_least(0);
  options
      .add("cell_size", cell_size,
           "A cell's width in metres. If not given, the file's own, or else its coordinates are "
           "metres.")
      .above(0)
      .in_units("m");
  options
      .add("cell_height", cell_height,
           "Its height in metres, if that is not in proportion, as with degrees.")
      .above(0)
      .in_units("m");
  options.add("classes", classes, "Names for the classes, in the order of `success`.");
  options.add("success", success, "Each class's chance that a sample succeeds.").between(0, 1);
  options.add("region", region,
              "Rectangles with other rates, each as [[environment.region]]. The last one counts.");
}

void TerrainOptions::check(const Section& table) const {
  if (file) {
    refuse_any(table, {"width", "height", "patch_size", "cover"},
               "is for a generated map, but `file` is given");
  } else {
    if (!width || !height || !success) {
      table.fail("give `file`, or `width`, `height` and `success` to generate a map");
    }
    const std::size_t cells = static_cast<std::size_t>(*width) * *height;
    if (cells < 2 || cells > most_map_cells) {
      table["width"].fail(fmt::format("the map has {}, but must have from 2 to {}",
                                      counted(cells, "cell"), counted(most_map_cells, "cell")));
    }
  }
  if (success && outcome) table["outcome"].fail("cannot be combined with `success`; keep one");
  if (!success) {
    if (!region.empty()) table["region"].fail("needs `success`, for the rest of the map");
    return refuse_any(table, {"classes"}, "gives the order of `success`, which is missing");
  }

  const Section rates = table["success"];
  if (success->empty() || success->size() > most_map_classes) {
    rates.expected("a success rate for each of 1 to " +
                   counted(most_map_classes, "class", "classes"));
  }
  check_weights(table["cover"], rates);
  check_names(table["classes"], rates);
  for (std::size_t i = 0; i < region.size(); ++i) {
    check_length(table["region"].item(i)["success"], rates);
  }
}

}  // namespace sortie
