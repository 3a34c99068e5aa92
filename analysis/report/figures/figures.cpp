#include "analysis/report/figures/figures.hpp"

#include <cctype>
#include <set>

#include <fmt/format.h>

#include "sim/world.hpp"

namespace sortie {
namespace {

/// Metrics may be named by users, and some file systems ignore case.
void make_names_safe(std::vector<Figure>& figures) {
  constexpr std::size_t longest_name = 80;
  std::set<std::string> taken;
  for (Figure& figure : figures) {
    std::string stem;
    for (const unsigned char byte : figure.name.substr(0, longest_name)) {
      stem += byte < 0x80 && std::isalnum(byte) != 0 ? static_cast<char>(std::tolower(byte)) : '_';
    }
    if (stem.empty()) stem = "figure";
    figure.name = stem;
    for (int copy = 2; !taken.insert(figure.name).second; ++copy) {
      figure.name = fmt::format("{}_{}", stem, copy);
    }
  }
}

}  // namespace

Gallery choose_figures(const Findings& findings) {
  Gallery gallery;
  for (const Verdict& answer : findings.other_answers) add_answer_figure(findings, answer, gallery);
  for (const Verdict& verdict : findings.verdicts) {
    add_sweep_figures(findings, verdict, gallery);
    add_policy_figures(findings, verdict, gallery);
  }
  if (find_world(findings.catalog.world) == nullptr) {
    gallery.notes.push_back(fmt::format(
        "Figures of the {} world are left out. To draw them, give `sortie report` its --plugin.",
        findings.catalog.world));
  } else if (findings.store.preview().is_null()) {
    gallery.notes.emplace_back(
        "Figures of the world and its missions are left out. They show trial 0 of the scenario's "
        "first sweep point, which has not been run or is not among those chosen.");
  } else {
    for (const Entry* entry : Registry::instance().all(Role::figures, findings.catalog.world)) {
      entry->as<AddFigures>()(findings, gallery);
    }
  }
  std::erase_if(gallery.figures, [](const Figure& figure) { return figure.data.size() < 2; });
  make_names_safe(gallery.figures);
  for (Figure& figure : gallery.figures) {
    if (figure.title.empty()) figure.title = figure.name;
    figure.title.front() =
        static_cast<char>(std::toupper(static_cast<unsigned char>(figure.title.front())));
  }

  const std::size_t policies = findings.catalog.policies().size();
  if (findings.featured.size() < policies) {
    gallery.notes.push_back(fmt::format(
        "Of the {} policies, {} have a colour and appear in every figure: the baseline and the "
        "best. summary.csv has them all.",
        policies, findings.featured.size()));
  }
  return gallery;
}

}  // namespace sortie
