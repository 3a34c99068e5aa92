// Σ_j k(i, j) · u_j for every cell i of a grid, where k depends only on how far apart two cells
// are. It takes a Fourier transform along each row, and sums directly from row to row, so rows
// should be the shorter side. Grids are stored with each row padded to whole batches.
#pragma once

#include <span>
#include <vector>

#include "sim/numerics/matern.hpp"

namespace sortie {

class GridConvolution {
 public:
  GridConvolution(const LagTable& kernel, std::size_t columns, std::size_t rows);

  std::vector<double> operator()(std::span<const double> values) const;

 private:
  std::size_t columns_;
  std::size_t rows_;
  std::size_t waves_;              ///< A cosine and a sine for each frequency, padded.
  std::vector<double> by_column_;  ///< The waves' values.
  std::vector<double> by_wave_;
  std::vector<double> spectra_;  ///< The kernel's, for each distance between rows.
};

}  // namespace sortie
