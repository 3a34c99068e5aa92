// The rays' Gram matrix as Goodnight's sweep operator ("A tutorial on the SWEEP operator", 1979)
// leaves it for each face of a cone: each set of rays that a fit may use. A sweep moves one ray
// into or out of the set. It is a rank-one update that does not depend on the point being fitted,
// so each is worked out when a point first needs it, and serves all the points that come the same
// way.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "sim/numerics/number_map.hpp"
#include "sim/numerics/rays.hpp"

namespace sortie {

class ConeFaces {
 public:
  using Face = std::uint32_t;
  /// The face of no rays.
  static constexpr Face apex = 0;

  /// A sweep takes values[ray] × reciprocal × update from a point's values.
  struct Sweep {
    const double* update;
    const double* urgencies;  ///< Of the face that it leads to.
    double reciprocal;
    Face from;
    Face to;
  };

  /// The rays must outlive it. There is always room for `reserve` sweeps after `make_room`.
  ConeFaces(const Rays& rays, std::size_t reserve);

  /// By ray: value × |value| × urgency is positive just where the fit is not yet optimal, and is
  /// about how much a sweep there changes the squared residual. Rays in use have negative
  /// urgencies.
  const double* urgencies(Face face) const { return faces_[face].diagonal + width_; }

  const Sweep& sweep(Face from, std::size_t ray) {
    std::uint32_t& known = sweep_numbers_[from * width_ + ray];
    if (known == 0) [[unlikely]]
      return add_sweep(from, ray);
    return sweeps_[known - 1];
  }

  /// Once its memory is full, it forgets every face but the apex.
  void make_room();

 private:
  struct FaceEntry {
    const double* diagonal;    ///< Of the swept matrix. The urgencies follow it.
    const Sweep* first_sweep;  ///< That led here.
    std::uint32_t key;         ///< A hash of its rays.
  };

  const Sweep& add_sweep(Face from, std::size_t ray);
  Face add_face(double* diagonal, const Sweep* first_sweep, std::uint32_t key);
  void forget();
  double* new_rows(std::size_t count) {
    return std::exchange(free_row_, free_row_ + count * width_);
  }

  const Rays& rays_;
  std::size_t width_;
  std::size_t most_kept_;
  std::vector<double> gram_;
  std::unique_ptr<double[]> rows_;
  double* free_row_ = nullptr;
  std::vector<Sweep> sweeps_;
  std::vector<FaceEntry> faces_;
  NumberMap<Face> faces_by_key_;
  std::vector<std::uint32_t> sweep_numbers_;  ///< By face and ray, from 1.
};

}  // namespace sortie
