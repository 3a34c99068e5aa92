// A workbook's sheet, as the rows of text that it would be saved as.
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/gdal/dataset.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

OGRLayer& choose_sheet(const Dataset& book, const DataFile& file) {
  const std::optional<std::string>& wanted = file.options.sheet;
  std::vector<std::string> names;
  for (OGRLayer* sheet : book->GetLayers()) {
    if (wanted && folded(*wanted) == folded(sheet->GetName())) return *sheet;
    if (sheet->GetFeatureCount() > 0) names.emplace_back(sheet->GetName());
  }
  if (wanted)
    file.fail(
        fmt::format("has no `sheet` called {}. {}", shown(*wanted), suggestion(*wanted, names)));
  if (names.empty()) book.fail_as_damaged();
  if (names.size() > 1) file.fail("has several sheets. Set `sheet` to " + listed(names));
  return *book->GetLayerByName(names.front().c_str());
}

}  // namespace

DelimitedText read_workbook(const DataFile& file, const GdalSource& source) {
  const Dataset book(file, source);
  std::string text;
  for (const auto& row : choose_sheet(book, file)) {
    for (int column = 0; column < row->GetFieldCount(); ++column) {
      const std::string cell = row->GetFieldAsString(column);
      if (column > 0) text += '\t';
      const bool is_plain = cell.find_first_of("\t\r\n\"") == cell.npos;
      text += is_plain ? cell : '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
    }
    text += '\n';
  }
  if (CPLGetLastErrorType() >= CE_Failure) book.fail_as_damaged();
  return {file.path, std::move(text), ".", '\t'};
}

}  // namespace sortie
