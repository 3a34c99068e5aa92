#include "sim/kernel/fibers/stack_pool.hpp"

#include <atomic>
#include <new>

#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace sortie {
namespace {

/// A whole number of pages of any size.
constexpr std::size_t guard_bytes = 1 << 16;
constexpr std::size_t mapped_bytes = guard_bytes + StackPool::stack_bytes;

/// A guard splits a mapping in two, and Linux allows a process 65,530. Large fleets on many threads
/// would run out, so past this count a guard is only a gap.
constexpr std::size_t most_guards = 16'000;
std::atomic<std::size_t> guards = 0;

}  // namespace

StackPool::~StackPool() {
  for (char* stack : spare_) munmap(stack - guard_bytes, mapped_bytes);
  guards -= guarded_;
}

char* StackPool::take() {
  if (!spare_.empty()) {
    char* stack = spare_.back();
    spare_.pop_back();
    return stack;
  }
  void* mapping = mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  madvise(mapping, mapped_bytes, MADV_NOHUGEPAGE);  // A fiber touches a few pages only.
  if (guards < most_guards && mprotect(mapping, guard_bytes, PROT_NONE) == 0) {
    ++guards;
    ++guarded_;
  }
  return static_cast<char*>(mapping) + guard_bytes;
}

void StackPool::give_back(char* stack) {
#ifdef __SANITIZE_ADDRESS__
  ASAN_UNPOISON_MEMORY_REGION(stack, stack_bytes);  // A fiber's first frames never return.
#endif
  spare_.push_back(stack);
}

}  // namespace sortie
