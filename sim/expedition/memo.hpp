// Keeps a policy's plans from one mission to the next, for as long as the ground stays the same:
// its sites, driving times and gaps. Layers may differ, so what depends on their values has no
// place here. One thread owns it.
#pragma once

#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <tuple>
#include <typeindex>
#include <vector>

namespace sortie {

/// A hash of one more number.
inline std::uint64_t mixed(std::uint64_t hash, double number) {
  hash = (hash + std::bit_cast<std::uint64_t>(number) + 1) * 0x9e3779b97f4a7c15;
  hash = (hash ^ hash >> 32U) * 0xbf58476d1ce4e5b9;
  return hash ^ hash >> 29U;
}

class Memo {
 public:
  /// What `make` returned when last called for that owner, number and type, unless the `inputs`
  /// were others. The owner is usually a policy's options.
  template <class T, class Make>
  std::shared_ptr<T> recall(const void* owner, std::size_t number, std::vector<double> inputs,
                            const Make& make) {
    Kept& kept = kept_[{owner, number, typeid(T)}];
    if (!kept.value || kept.inputs != inputs) {
      kept.value = std::make_shared<T>(make());
      kept.inputs = std::move(inputs);
    }
    return std::static_pointer_cast<T>(kept.value);
  }

  void clear() { kept_.clear(); }

 private:
  struct Kept {
    std::vector<double> inputs;
    std::shared_ptr<void> value;
  };

  std::map<std::tuple<const void*, std::size_t, std::type_index>, Kept> kept_;
};

}  // namespace sortie
