// A store's contents as tables with a header row, ordered by sweep point, policy and trial.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/statistics/comparison.hpp"
#include "analysis/store/store.hpp"
#include "analysis/tables/csv.hpp"

namespace sortie {

/// The stored tables, then "summary" and "comparisons". Only the last leaves out what the scenario
/// no longer asks for.
std::vector<std::string> exportable_tables(const Catalog& catalog);

void export_table(const Store& store, const std::string& name, RowSink& out);

/// One row for each level of each comparison, pooled over its conditions.
void export_comparisons(std::span<const Comparison> comparisons, RowSink& out);

}  // namespace sortie
