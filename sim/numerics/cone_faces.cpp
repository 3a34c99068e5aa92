#include "sim/numerics/cone_faces.hpp"

#include <cmath>

namespace sortie {
namespace {

/// A ray whose squared distance from the span of the used ones is below this lies in it.
constexpr double in_span = 1e-11;
/// Of the sweeps' updates, so that all that is kept fits in a processor's cache.
constexpr std::size_t most_values_kept = 1 << 16;

/// Two faces whose keys collide are taken for one. The fits that meet them are then not certified.
std::uint32_t ray_key(std::size_t ray) {
  const std::uint64_t spread = (ray + 1) * 0x9e3779b97f4a7c15;
  return (spread ^ spread >> 29) * 0xbf58476d1ce4e5b9 >> 33;
}

}  // namespace

ConeFaces::ConeFaces(const Rays& rays, std::size_t reserve)
    : rays_(rays),
      width_(rays.width()),
      most_kept_(most_values_kept / width_),
      gram_(rays.size() * width_),
      rows_(std::make_unique_for_overwrite<double[]>(3 * (most_kept_ + reserve + 1) * width_)) {
  for (std::size_t j = 0; j < rays.size(); ++j) {
    for (std::size_t c = 0; c < rays.channels(); ++c) {
      add_multiple(&gram_[j * width_], rays[j][c], rays.channel(c), width_);
    }
  }
  sweeps_.reserve(most_kept_ + reserve);
  forget();
}

void ConeFaces::make_room() {
  if (sweeps_.size() > most_kept_) forget();
}

void ConeFaces::forget() {
  free_row_ = rows_.get();
  sweeps_.clear();
  faces_.clear();
  faces_by_key_ = {};
  sweep_numbers_.clear();
  double* const diagonal = new_rows(2);
  for (std::size_t j = 0; j < width_; ++j)
    diagonal[j] = j < rays_.size() ? gram_[j * width_ + j] : 0;
  faces_by_key_.find_or_add(0, add_face(diagonal, nullptr, 0));
}

// Negative weights are put first, which nearly always keeps a fit from going round in circles.
ConeFaces::Face ConeFaces::add_face(double* diagonal, const Sweep* first_sweep, std::uint32_t key) {
  for (std::size_t at = 0; at < width_; at += doubles_per_batch) {
    const DoubleBatch entries = load_batch(diagonal + at);
    const DoubleBatch inverse = 1 / entries;
    store_batch(diagonal + width_ + at, entries > in_span ? inverse
                                        : entries < -0.5  ? 1e6 * inverse
                                                          : DoubleBatch{});
  }
  faces_.push_back({diagonal, first_sweep, key});
  sweep_numbers_.resize(faces_.size() * width_);
  return faces_.size() - 1;
}

// With h the pivot, a sweep subtracts u uᵀ / h, where u is the ray's column with h − sign(h) in
// place of h. That is right everywhere but at the pivot itself, which becomes −1 / h. The swept
// matrix is never formed: the column is rebuilt from the sweeps that first led to the face.
const ConeFaces::Sweep& ConeFaces::add_sweep(Face from, std::size_t ray) {
  const FaceEntry face = faces_[from];
  double* const update = new_rows(1);
  rays_.with_tile([&](auto batches) {
    for (std::size_t first = 0; first < width_; first += batches() * doubles_per_batch) {
      auto column = load_tile<batches()>(&gram_[ray * width_ + first]);
      for (const Sweep* earlier = face.first_sweep; earlier != nullptr;
           earlier = faces_[earlier->from].first_sweep) {
        accumulate(column, -earlier->update[ray] * earlier->reciprocal, earlier->update + first);
      }
      for (std::size_t p = 0; p < batches(); ++p)
        store_batch(update + first + p * doubles_per_batch, column[p]);
    }
  });
  const double pivot = face.diagonal[ray];
  update[ray] = pivot - std::copysign(1.0, pivot);

  const std::uint32_t key = face.key ^ ray_key(ray);
  const Face to = faces_by_key_.find_or_add(key, faces_.size());
  Sweep& sweep = sweeps_.emplace_back(update, nullptr, 1 / pivot, from, to);
  if (to == faces_.size()) {
    double* const diagonal = new_rows(2);
    for (std::size_t at = 0; at < width_; at += doubles_per_batch) {
      const DoubleBatch entries = load_batch(update + at);
      store_batch(diagonal + at,
                  numbers_from(at) == static_cast<std::int64_t>(ray)
                      ? -sweep.reciprocal
                      : load_batch(face.diagonal + at) - sweep.reciprocal * entries * entries);
    }
    add_face(diagonal, &sweep, key);
  }
  sweep.urgencies = urgencies(to);
  sweep_numbers_[from * width_ + ray] = sweeps_.size();
  return sweep;
}

}  // namespace sortie
