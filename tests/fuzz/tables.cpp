// Surveys, class maps, and point tables through to binning and windows.
#include "environments/formats/class_columns.hpp"
#include "environments/formats/class_map.hpp"
#include "environments/formats/pixl.hpp"
#include "environments/raster/cropping.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sortie;
  fuzz::tolerate_refusal(data, size, [](const std::string& text) {
    Table table(DelimitedText("log", text), {"class", "outcome"});
    const std::size_t labels = table.column("class");
    const std::size_t outcomes = table.column("outcome");
    for (ClassNames classes; table.next(); read_outcome(table, outcomes)) {
      const std::size_t label = classes.read(table, labels);
      fuzz::require(label < classes.names().size());
    }
  });
  fuzz::tolerate_refusal(data, size, [](const std::string& text) {
    Table table(DelimitedText("map", text), {"x", "y", "class"});
    const ClassMap map =
        read_class_map(table, {table.column("x"), table.column("y"), table.column("class"), {}});
    fuzz::require(map.labels.size() == std::size_t{1} * map.grid.x.cells * map.grid.y.cells);
  });
  return fuzz::tolerate_refusal(data, size, [](const std::string& text) {
    const Raster raster = fuzz::finish(read_text_scan(DelimitedText("table", text), {}));
    if (text.size() % 16 == 0) {
      const RandomWindows windows(raster, {2, 2});
      const std::size_t points = windows.draw({}).points();
      fuzz::require(points > 0 && points <= windows.most_points());
    }
    fuzz::require(bin(raster, 2).points() * 4 <= raster.points());
  });
}
