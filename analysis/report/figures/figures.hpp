// The figures that fit a study. To give a world figures of its own, write a function like those
// below in a file of its own, and add it to `world_figures` in figures.cpp.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/findings.hpp"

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

// For one world. They are called only if the store has its preview.
void add_transect_figures(const Findings& findings, Gallery& gallery);
void add_raster_figures(const Findings& findings, Gallery& gallery);
void add_expedition_figures(const Findings& findings, Gallery& gallery);

}  // namespace sortie
