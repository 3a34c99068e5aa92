// RFS, RPM and PIQUANT products, then after a form feed their positions or windows. No fuzzer would
// spell out 4,096 columns, so @A, @B and @1 stand for all but the first and last of a row's.
#include <boost/algorithm/string/replace.hpp>

#include "environments/raster/scans/pixl.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace {

std::string expanded(std::string text) {
  constexpr std::size_t middle = sortie::pixl_bins - 2;
  if (std::ranges::count(text, '@') > 12) return text;
  for (const char cell : {'A', 'B', '1'}) {
    std::string cells(2 * middle - 1, ',');
    for (std::size_t i = 0; i < middle; ++i) cells[2 * i] = cell;
    boost::replace_all(text, std::string{'@', cell}, cells);
  }
  return text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sortie;
  return fuzz::tolerate_refusal(data, size, [](const std::string& text) {
    const std::size_t feed = std::min(text.find('\f'), text.size());
    const std::string second = text.substr(std::min(feed + 1, text.size()));
    ScanChoices choices;
    if (second.starts_with("Name"))
      choices.windows = read_windows(DelimitedText("windows", second));
    LoadedScan scan = read_text_scan(DelimitedText("product", expanded(text.substr(0, feed))),
                                     {"product", choices, fuzz::no_files});
    if (second.starts_with("PMC") && !scan.raster.ids.empty())
      join_positions(DelimitedText("positions", second), scan);
    fuzz::finish(std::move(scan));
  });
}
