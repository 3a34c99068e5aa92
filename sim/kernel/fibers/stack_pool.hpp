// The stacks of one thread's fibers. They are kept from mission to mission.
#pragma once

#include <cstddef>
#include <vector>

namespace sortie {

class StackPool {
 public:
  /// Eigen keeps up to 128 KiB on the stack for each temporary.
  static constexpr std::size_t stack_bytes = 1 << 20;

  StackPool() = default;
  StackPool(const StackPool&) = delete;
  StackPool& operator=(const StackPool&) = delete;
  ~StackPool();

  /// The lowest address of a stack. Overflowing it is a segmentation fault.
  char* take();
  void give_back(char* stack);

 private:
  std::vector<char*> spare_;
  std::size_t guarded_ = 0;
};

}  // namespace sortie
