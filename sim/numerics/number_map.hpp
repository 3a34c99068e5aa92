// Hash tables of whole numbers, such as a map's cells, in one flat array. The standard's allocate
// for each entry, and Boost's flat ones are newer than Debian 12.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace sortie {

/// Any key but the largest. Entries are never removed.
template <class T>
class NumberMap {
 public:
  std::size_t size() const { return size_; }

  /// Null if it is absent.
  const T* find(std::uint32_t key) const {
    const Slot& slot = slots_[place_of(key)];
    return slot.key == key ? &slot.value : nullptr;
  }

  /// Adds the key with that value if it is absent. The reference lasts until the next call.
  T& find_or_add(std::uint32_t key, T value) {
    if (2 * size_ >= slots_.size()) grow();
    Slot& slot = slots_[place_of(key)];
    if (slot.key != key) {
      slot = {key, value};
      ++size_;
    }
    return slot.value;
  }

 private:
  static constexpr std::uint32_t vacant = ~std::uint32_t{0};

  struct Slot {
    std::uint32_t key = vacant;
    T value{};
  };

  std::size_t place_of(std::uint32_t key) const {
    std::size_t place = key * 0x9e3779b97f4a7c15 >> shift_;
    while (slots_[place].key != key && slots_[place].key != vacant) {
      place = (place + 1) & (slots_.size() - 1);
    }
    return place;
  }

  void grow() {
    --shift_;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      if (slot.key != vacant) slots_[place_of(slot.key)] = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(16);
  int shift_ = 60;
  std::size_t size_ = 0;
};

/// Neighbouring numbers share a word, a bit each.
class NumberSet {
 public:
  bool contains(std::uint32_t number) const {
    const std::uint32_t* word = words_.find(number / 32);
    return word != nullptr && (*word >> number % 32 & 1) != 0;
  }

  /// Returns whether it is new.
  bool insert(std::uint32_t number) {
    std::uint32_t& word = words_.find_or_add(number / 32, 0);
    const std::uint32_t bit = 1U << number % 32;
    return (std::exchange(word, word | bit) & bit) == 0;
  }

 private:
  NumberMap<std::uint32_t> words_;
};

}  // namespace sortie
