// The figures that fit a study: those for every world, and those that its world has registered.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/findings.hpp"
#include "sim/config/registry.hpp"

namespace sortie {

struct Gallery {
  std::vector<Figure> figures;
  /// Sentences on figures that are left out, and how to get them.
  std::vector<std::string> notes;
};

/// With names that are unique and safe in a path. Figures with no data are dropped.
Gallery choose_figures(const Findings& findings);

// For every world. Each keeps its time and size bounded, and says in a caption what it leaves out.
void add_answer_figure(const Findings& findings, const Verdict& answer, Gallery& gallery);
void add_sweep_figures(const Findings& findings, const Verdict& verdict, Gallery& gallery);
void add_policy_figures(const Findings& findings, const Verdict& verdict, Gallery& gallery);
/// The means of any metric over the sweep, without a comparison.
void add_sweep_means(const Findings& findings, std::size_t metric, Gallery& gallery);

using AddFigures = void (*)(const Findings& findings, Gallery& gallery);

/// Registers figures for a world. They are added once trial 0 of the first sweep point is stored.
struct RegisterFigures {
  RegisterFigures(const std::string& world, const std::string& name, AddFigures add) {
    Registry::instance().add(Entry::holding(Role::figures, world, {name, ""}, add));
  }
};

}  // namespace sortie
