// PIQUANT writes a row for each detector of each point. This joins them into one.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "environments/formats/scan.hpp"
#include "environments/formats/table.hpp"

namespace sortie {

class DetectorRows {
 public:
  /// Nothing unless the table is PIQUANT's, with spectra such as "Normal_A" under `filename`.
  static std::optional<DetectorRows> find(Table table);

  /// Notes which spectrum the table's present row came from.
  void add_row(Table& table, double pmc);

  /// Given a scan with one point per row, sums each PMC's counts, or averages its concentrations.
  /// Long dwells, bulk sums and points that lack a detector are left out.
  void merge(LoadedScan& scan) const;

 private:
  using RowsByPmc = std::unordered_map<std::uint32_t, std::size_t>;

  std::size_t spectrum_column_ = 0;
  std::optional<std::size_t> live_time_column_;
  std::vector<double> live_times_;
  /// The rows of each spectrum, such as "normal_a", by PMC.
  std::map<std::string, RowsByPmc> rows_;
};

}  // namespace sortie
