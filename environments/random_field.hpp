// A random word for every whole number, drawn when it is first asked for. So a trial on a large map
// costs no more than the ground that its rovers cover.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/random.hpp"

namespace sortie {

/// One thread owns it.
class RandomField {
 public:
  RandomField(Trial trial, Purpose purpose) : stream_(trial, purpose) { make_slots(); }

  std::uint32_t operator[](std::uint32_t index) const {
    const std::uint32_t number = index / block_size;
    if (numbers_[slot_of(number)] != number) draw(number);
    return blocks_[slot_of(number)][index % block_size];
  }

 private:
  static constexpr std::uint32_t block_size = std::tuple_size_v<RandomStream::Block>;
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr int most_slot_bits = 12;

  /// Fibonacci hashing, so that the rows of a map do not all compete for one slot.
  std::uint32_t slot_of(std::uint32_t number) const {
    return number * 0x9e3779b9U >> (32 - slot_bits_);
  }

  /// A large fleet is in many places at once, and would keep drawing the same blocks again.
  void draw(std::uint32_t number) const {
    if (++draws_ > 8 * numbers_.size() && slot_bits_ < most_slot_bits) {
      slot_bits_ += 2;
      make_slots();
    }
    stream_.fill(number, {&blocks_[slot_of(number)], 1});
    numbers_[slot_of(number)] = number;
  }

  void make_slots() const {
    numbers_.assign(std::size_t{1} << slot_bits_, none);
    blocks_.resize(numbers_.size());
  }

  RandomStream stream_;
  mutable int slot_bits_ = 6;
  mutable std::size_t draws_ = 0;
  mutable std::vector<std::uint32_t> numbers_;
  mutable std::vector<RandomStream::Block> blocks_;
};

}  // namespace sortie
