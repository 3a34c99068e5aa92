#include "sim/random.hpp"

#include <boost/random/uniform_int_distribution.hpp>

namespace sortie {
namespace {

using PhiloxWords = std::array<std::uint32_t, 4>;

PhiloxWords philox(PhiloxWords words, std::uint32_t low_key, std::uint32_t high_key) {
#pragma GCC unroll 10
  for (std::uint32_t round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xd2511f53} * words[0];
    const std::uint64_t third = std::uint64_t{0xcd9e8d57} * words[2];
    words = {static_cast<std::uint32_t>(third >> 32) ^ words[1] ^ (low_key + round * 0x9e3779b9),
             static_cast<std::uint32_t>(third),
             static_cast<std::uint32_t>(first >> 32) ^ words[3] ^ (high_key + round * 0xbb67ae85),
             static_cast<std::uint32_t>(first)};
  }
  return words;
}

}  // namespace

std::size_t RandomStream::index_below(std::size_t count) {
  return boost::random::uniform_int_distribution<std::size_t>(0, count - 1)(*this);
}

void RandomStream::fill(std::uint32_t first, std::span<Block> blocks) const {
  constexpr std::uint32_t lanes = std::tuple_size_v<Block> / 4;
  const auto low_key = static_cast<std::uint32_t>(key_);
  const auto high_key = static_cast<std::uint32_t>(key_ >> 32);
  const std::uint32_t site = site_;
  const std::uint32_t trial = trial_;
  for (Block& block : blocks) {
    // Kept as a loop, with each output word in a row of its own, so that it is vectorised.
#pragma GCC unroll 1
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      const PhiloxWords words = philox({lane, first, site, trial}, low_key, high_key);
      for (std::uint32_t row = 0; row < 4; ++row) block[row * lanes + lane] = words[row];
    }
    ++first;
  }
}

}  // namespace sortie
