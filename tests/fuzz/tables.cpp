// Surveys, class maps, and point tables through to binning and windows.
#include "environments/raster/cropping.hpp"
#include "environments/raster/scans/pixl.hpp"
#include "environments/terrain/class_map.hpp"
#include "tests/fuzz/fuzz.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sortie;
  const Value keys = Value::Table{};
  fuzz::tolerate_refusal(data, size, [&](const std::string& text) {
    Table table(DelimitedText("log", text), {"class", "outcome"});
    for (SiteRows rows(table, {}, {keys, ""}, true); rows.next();) {
      fuzz::require(rows.label < rows.classes.names().size());
    }
  });
  fuzz::tolerate_refusal(data, size, [&](const std::string& text) {
    TerrainOptions options;
    options.success.emplace();
    const ClassMap map = read_class_map(DelimitedText("map", text), options, {keys, ""});
    fuzz::require(map.labels.size() == map.layout.sites.size());
  });
  return fuzz::tolerate_refusal(data, size, [](const std::string& text) {
    ScanChoices choices;
    if (text.size() % 3 == 0) choices.repeats = "mean";
    if (text.contains("bin")) choices.channel_column = "bin";
    const Raster raster = fuzz::finish(
        read_text_scan(DelimitedText("table", text), {"table", choices, fuzz::no_files}));
    if (text.size() % 16 == 0) {
      const RandomWindows windows(raster, {2, 2});
      const std::size_t points = windows.draw({}).points();
      fuzz::require(points > 0 && points <= windows.most_points());
    }
    fuzz::require(bin(raster, 2).points() * 4 <= raster.points());
  });
}
