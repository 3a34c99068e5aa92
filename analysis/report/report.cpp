#include "analysis/report/report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/report/page.hpp"
#include "analysis/report/report_files.hpp"
#include "analysis/tables/csv.hpp"
#include "sim/config/errors.hpp"
#include "sim/system/shell_word.hpp"

namespace sortie {
namespace {

std::string csv_of(const Figure& figure) {
  std::string text;
  CsvWriter csv([&](std::string_view part) { text += part; });
  for (const Value::List& row : figure.data) {
    for (const Value& cell : row) csv.value(cell);
    csv.end_row();
  }
  csv.flush();
  return text;
}

std::string explain_failures(const std::vector<Drawing>& drawings, const Store& store) {
  const auto has_failed = [](const Drawing& drawing) { return !drawing.failure.empty(); };
  const auto first = std::ranges::find_if(drawings, has_failed);
  if (first == drawings.end()) return "";
  return fmt::format(
      "{} not drawn ({}). Install gnuplot with its SVG and Cairo terminals (on Debian or Ubuntu, "
      "the package gnuplot-nox), then run: sortie report {}",
      counted(std::ranges::count_if(drawings, has_failed), "figure was", "figures were"),
      first->failure, shell_word(std::filesystem::canonical(store.folder()).string()));
}

}  // namespace

WrittenReport write_report(const std::filesystem::path& folder, ComparisonRequest question) {
  Store store = Store(folder).as_asked();
  if (question.by.empty())
    question.by = default_factor(store.catalog(), question.where, question.select);
  if (!question.where.empty()) {
    store.narrow_to(scenario_of(store.catalog(), factors_of(store.catalog(), question.where)));
  }
  const Findings findings(store, std::move(question));
  const Gallery gallery = choose_figures(findings);
  Fonts fonts;
  const std::vector<Drawing> drawings = draw(gallery.figures, fonts);

  std::map<std::string, std::string> files;
  for (std::size_t i = 0; i < drawings.size(); ++i) {
    const Figure& figure = gallery.figures[i];
    files[figure.name + ".csv"] = csv_of(figure);
    if (!drawings[i].failure.empty()) continue;
    files[figure.name + ".svg"] = drawings[i].svg;
    files[figure.name + ".pdf"] = drawings[i].pdf;
  }
  const std::string warning = explain_failures(drawings, store);
  WrittenReport report{
      store.folder() / "report.html",
      publish_report(store.folder(), report_page(findings, gallery, drawings, warning), files)};
  if (!warning.empty()) report.warnings.push_back(warning);
  if (warning.empty() && fonts.letters_replaced() > 0) {
    report.warnings.emplace_back(
        "The PDF figures have a stand-in for letters that no installed font has. Install a font "
        "for them, such as Noto, and run `sortie report` again.");
  }
  return report;
}

}  // namespace sortie
