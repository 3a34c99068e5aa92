// For code that must not run on a fiber's stack, such as Python's interpreter.
#pragma once

#include <functional>
#include <optional>
#include <type_traits>

namespace sortie {

bool is_on_thread_stack();
/// Requires a fiber.
void switch_to_thread_stack(const std::function<void()>& work);

/// Runs `work` on the thread's own stack, while the fiber that called waits. Passes on its result
/// or its exception. It must not block on the engine.
template <class Work>
auto on_thread_stack(const Work& work) {
  using Result = std::invoke_result_t<Work>;
  if (is_on_thread_stack()) return work();
  if constexpr (std::is_void_v<Result>) {
    switch_to_thread_stack(std::cref(work));
  } else {
    std::optional<Result> result;
    switch_to_thread_stack([&] { result.emplace(work()); });
    return Result(std::move(*result));
  }
}

}  // namespace sortie
