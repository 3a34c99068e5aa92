// A store's contents as tables with a header row, ordered by sweep point, policy and trial.
#pragma once

#include <span>
#include <string>

#include "analysis/statistics/comparison.hpp"
#include "analysis/store/store.hpp"
#include "analysis/tables/csv.hpp"

namespace sortie {

/// A stored table, "summary" or "comparisons". Only the last leaves out what the scenario no longer
/// asks for.
void export_table(const Store& store, const std::string& name, RowSink& out);

/// One row for each level of each comparison, pooled over its conditions.
void export_comparisons(std::span<const Comparison> comparisons, RowSink& out);

}  // namespace sortie
