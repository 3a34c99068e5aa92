#include "analysis/report/page.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/page_style.hpp"
#include "analysis/report/verdict_text.hpp"
#include "analysis/tables/comparison_text.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/registry.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/shell_word.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_scenario = 1 << 20;
constexpr std::size_t most_table_rows = 200;

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : text) {
    const bool is_markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return html;
}

/// An element whose content is text. All text enters the page through here or `escaped`.
std::string element(std::string_view tag, std::string_view text, std::string_view style = {}) {
  const std::string attribute = style.empty() ? "" : fmt::format(" class=\"{}\"", style);
  return fmt::format("<{0}{1}>{2}</{0}>\n", tag, attribute, escaped(text));
}

/// `alignment` is as for `text_table`, and 'p' for the names of policies. Blank columns are
/// dropped.
std::string table(const Findings& findings, std::vector<TextRow> rows, std::string_view alignment,
                  std::string caption) {
  if (rows.size() > most_table_rows + 1) {
    rows.resize(most_table_rows + 1);
    caption += fmt::format(" Only the first {} rows are shown.", most_table_rows);
  }
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < alignment.size(); ++column) {
    const auto is_blank = [&](const TextRow& row) { return row[column].empty(); };
    if (std::all_of(rows.begin() + 1, rows.end(), is_blank)) continue;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::string cell =
          element(i == 0 ? "th" : "td", rows[i][column], alignment[column] == '>' ? "number" : "");
      if (i > 0 && alignment[column] == 'p') {
        const std::vector<std::string>& names = findings.catalog.policies();
        const Style style =
            findings.style(std::ranges::find(names, rows[i][column]) - names.begin());
        cell.insert(cell.find('>') + 1,
                    fmt::format(R"(<span class="swatch" style="background:#{:06x}"></span>)",
                                style.colour));
      }
      lines[i] += cell;
    }
  }
  std::string html = "<div class=\"scroll\"><table>\n";
  for (const std::string& line : lines) html += "<tr>" + line + "</tr>\n";
  return html + "</table></div>\n" + (caption.empty() ? "" : element("p", caption, "aside"));
}

std::string study_line(const Catalog& catalog) {
  const std::size_t points = catalog.grid().points();
  return fmt::format("{} × {}{} = {}", counted(catalog.policies().size(), "policy", "policies"),
                     points > 1 ? counted(points, "sweep point") + " × " : "",
                     counted(catalog.trials(), "trial"), counted(catalog.missions(), "mission"));
}

std::string verdict_section(const Findings& findings) {
  std::string html;
  std::vector<Comparison> limits;
  for (const Verdict& verdict : findings.answers()) {
    html += "<section class=\"verdict\">\n";
    const char* style = "headline";
    for (const std::string& sentence : verdict_sentences(verdict)) {
      html += element("p", sentence, std::exchange(style, ""));
    }
    html += "</section>\n";
    limits.emplace_back().caveats = verdict.comparison.caveats;
  }
  for (const std::string& caveat : all_caveats(limits)) html += element("p", caveat, "caveat");
  if (findings.catalog.notes.empty()) return html;
  html += element("h2", "What was read") + "<ul>\n";
  for (const std::string& note : findings.catalog.notes) html += element("li", note);
  return html + "</ul>\n";
}

std::string comparison_section(const Findings& findings) {
  std::string html = element("h2", "Comparison");
  for (const Verdict& verdict : findings.answers()) {
    const Comparison& comparison = verdict.comparison;
    const Entry* metric =
        Registry::instance().find(Role::metric, comparison.metric.name, findings.catalog.world);
    html += element("h3", comparison_heading(comparison));
    if (metric != nullptr) html += element("p", metric->about.summary, "aside");
    html += table(findings, comparison_rows(comparison),
                  comparison.request.by == "policy" ? "<p<>>>>><>" : "<<<>>>>><>", "");
  }
  if (findings.answers().front().comparison.levels.size() == 1) return html;
  return html +
         element("p",
                 "Every row meets the same world in each trial, and differences from "
                 "the baseline are taken trial by trial. Intervals are Student's, with no "
                 "correction; p-values have Holm's, over the pairs of rows. The effect "
                 "size is the mean difference over its standard deviation. A tie means that "
                 "no difference was shown at the 5% level, and a rank such as 2= or 2-4 is "
                 "left open by ties. An unsettled difference rests on too few trials to test.",
                 "aside");
}

std::string figure_section(const Gallery& gallery, std::span<const Drawing> drawings,
                           const std::string& warning) {
  std::string html = element("h2", "Figures");
  if (!warning.empty()) html += element("p", warning, "caveat");
  for (std::size_t i = 0; i < drawings.size(); ++i) {
    const Figure& figure = gallery.figures[i];
    const std::string& svg = drawings[i].svg;
    html += fmt::format("<figure id=\"{}\">\n", figure.name) +
            element("h3", fmt::format("Figure {}. {}", i + 1, figure.title));
    if (const std::size_t start = svg.find("<svg"); start != std::string::npos) {
      html += fmt::format(R"(<svg role="img" aria-label="{}")", escaped(figure.title));
      html.append(svg, start + 4);
    }
    const std::string pictures =
        R"(<a href="figures/{0}.svg">SVG</a> · <a href="figures/{0}.pdf">PDF</a> · )";
    html += fmt::format(
        "<figcaption>{} <span class=\"files\">{}<a href=\"figures/{}.csv\">CSV</a></span>"
        "</figcaption>\n</figure>\n",
        escaped(figure.caption),
        svg.empty() ? "" : fmt::format(fmt::runtime(pictures), figure.name), figure.name);
  }
  for (const std::string& note : gallery.notes) html += element("p", note, "aside");
  return html;
}

std::string metrics_section(const Findings& findings) {
  const Catalog& catalog = findings.catalog;
  const std::vector<Column>& metrics = catalog.tables.front().columns;
  std::vector sums(catalog.policies().size(),
                   std::vector<std::pair<double, double>>(metrics.size()));
  for_each_cell(catalog, [&](Cell cell) {
    auto sum = sums[cell.policy].begin();
    for (const Estimate& estimate : summarise(findings.store, cell)) {
      const auto count = static_cast<double>(estimate.count());
      if (count > 0) *sum = {sum->first + count * estimate.mean(), sum->second + count};
      ++sum;
    }
  });
  std::string html =
      element("h2", "All metrics") +
      element("p",
              "Means over all the missions that have a value. summary.csv has them with "
              "intervals, for each sweep point.",
              "aside");
  // As many tables as it takes to fit the page.
  for (std::size_t m = 0; m < metrics.size();) {
    std::vector<TextRow> rows{{"policy"}};
    for (const std::string& name : catalog.policies()) rows.push_back({name});
    for (std::size_t letters = 0; m < metrics.size() && letters < 58; ++m) {
      letters += 3 + rows.front().emplace_back(with_unit(metrics[m].name, metrics[m].unit)).size();
      for (std::size_t policy = 0; policy < sums.size(); ++policy) {
        rows[policy + 1].push_back(rounded(sums[policy][m].first / sums[policy][m].second));
      }
    }
    const auto has_value = [](const TextRow& row) {
      return std::ranges::count(row, "") + 1 < std::ssize(row);
    };
    if (std::none_of(rows.begin() + 1, rows.end(), has_value)) continue;
    html += table(findings, rows, "p" + std::string(rows.front().size() - 1, '>'), "");
  }
  return html;
}

std::string reproduction_section(const Findings& findings) {
  const Catalog& catalog = findings.catalog;
  std::string scenario = to_toml(catalog.asked());
  std::string html = element("h2", "How to reproduce this") + element("h3", "Resolved scenario");
  if (scenario.size() > longest_scenario) {
    scenario.erase(scenario.rfind('\n', longest_scenario) + 1);
    html += element("p", "It is cut short here. The store has all of it.", "aside");
  }
  html += element("pre", scenario, "scenario");

  std::vector<TextRow> sources{{"source", "version or checksum"}, {"Sortie", catalog.build}};
  for (const auto& [name, code] : catalog.policy_code) {
    const bool is_asked = catalog.asked()["policies"].find(name) != nullptr;
    if (is_asked) sources.push_back({"the code of " + name, code.text()});
  }
  for (const auto& [name, checksum] : catalog.inputs) sources.push_back({name, checksum});
  html += element("h3", "Build and inputs") +
          table(findings, sources, "<<",
                catalog.inputs.empty()
                    ? "The study reads no data files."
                    : fmt::format("Checksums are XXH3-128, as xxh128sum prints them. Relative "
                                  "paths start at {}.",
                                  catalog.folder));

  const std::string folder = fs::canonical(findings.store.folder()).string();
  html +=
      element("h3", "Command") + element("pre",
                                         fmt::format("sortie run {} --out {}", shell_word(folder),
                                                     shell_word(folder + "-again")),
                                         "command");
  return html + element("p",
                        "This runs the stored scenario afresh, and the same build gives the same "
                        "numbers. Without the folder, save the scenario above as a file and run "
                        "that. Plug-ins and Python policies must be supplied again.",
                        "aside");
}

}  // namespace

std::string report_page(const Findings& findings, const Gallery& gallery,
                        std::span<const Drawing> drawings, const std::string& warning) {
  const Catalog& catalog = findings.catalog;
  const std::string title = catalog.title().empty() ? "Sortie report" : catalog.title();
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
{}<style>{}</style>
</head>
<body>
{}{}{}{}{}{}{}</body>
</html>
)",
      element("title", title), page_style, element("h1", title),
      element("p", study_line(catalog), "aside"), verdict_section(findings),
      comparison_section(findings), figure_section(gallery, drawings, warning),
      metrics_section(findings), reproduction_section(findings));
}

}  // namespace sortie
