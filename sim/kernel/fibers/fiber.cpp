#include "sim/kernel/fibers/fiber.hpp"

#include <exception>
#include <utility>

#include "sim/kernel/fibers/stack_pool.hpp"
#include "sim/kernel/thread_stack.hpp"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif
#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#endif

namespace sortie {

struct Fiber::Thread {
  /// Work for the thread's own stack.
  struct Errand {
    const std::function<void()>& work;
    Fiber& sender;
    std::exception_ptr failure = {};
  };

  /// A FiberGroup's, which stands in for the thread's own during a visit.
  static inline thread_local Thread* visited = nullptr;

  // A fiber may wake on another thread, so no caller may keep the address of a thread's variable.
  [[gnu::noinline]] static Thread& own() {
    if (visited != nullptr) return *visited;
    thread_local Thread thread;
    return thread;
  }

  Fiber root{*this};
  Fiber* running = &root;
  Fiber* previous = nullptr;
  Errand* errand = nullptr;
  StackPool stacks;
};

Fiber::Fiber(Thread& thread) : thread_(thread) {
#ifdef __SANITIZE_THREAD__
  sanitized_.state = __tsan_get_current_fiber();
#endif
}

Fiber::Fiber(std::function<Fiber&()> body)
    : thread_(Thread::own()), body_(std::move(body)), stack_(thread_.stacks.take()) {
  // Stacks whose tops lay at one offset in a page would all fight for the same cache lines.
  thread_local std::size_t fibers_made = 0;
  const std::size_t size = StackPool::stack_bytes - fibers_made++ % 16 * 256;
  sanitized_ = {stack_, size};
#ifdef __SANITIZE_THREAD__
  sanitized_.state = __tsan_create_fiber(0);
#endif
  context_ = boost::context::detail::make_fcontext(stack_ + size, size, start);
}

void Fiber::start(boost::context::detail::transfer_t from) {
  Fiber& fiber = *static_cast<Fiber*>(from.data);
  fiber.arrive(from.fctx);
  Fiber& next = fiber.body_();
  fiber.has_ended_ = true;
  next.jump();
}

Fiber::~Fiber() {
  if (stack_ == nullptr) return;
  thread_.stacks.give_back(stack_);
#ifdef __SANITIZE_ADDRESS__
  // It frees its copy of a fiber's frames as the fiber is left for good, but they are in use until
  // after the last switch. So this pretends to visit the fiber once more.
  decltype(sanitized_) own;
  __sanitizer_start_switch_fiber(&own.state, sanitized_.bottom, sanitized_.size);
  __sanitizer_finish_switch_fiber(sanitized_.state, &own.bottom, &own.size);
  __sanitizer_start_switch_fiber(nullptr, own.bottom, own.size);
  __sanitizer_finish_switch_fiber(own.state, nullptr, nullptr);
#endif
#ifdef __SANITIZE_THREAD__
  __tsan_destroy_fiber(sanitized_.state);
#endif
}

Fiber& Fiber::current() { return *Thread::own().running; }

Fiber::Context Fiber::jump() {
  thread_.previous = std::exchange(thread_.running, this);
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(&thread_.previous->sanitized_.state, sanitized_.bottom,
                                 sanitized_.size);
#endif
#ifdef __SANITIZE_THREAD__
  __tsan_switch_to_fiber(sanitized_.state, 0);
#endif
  return boost::context::detail::jump_fcontext(context_, this).fctx;
}

void Fiber::arrive(Context previous) {
  Fiber& left = *thread_.previous;
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_finish_switch_fiber(sanitized_.state, &left.sanitized_.bottom, &left.sanitized_.size);
#endif
  left.context_ = previous;
}

void Fiber::resume() {
  Thread& thread = thread_;
  Fiber& caller = *thread.running;
  for (Fiber* next = this; next != &caller;) {
    caller.arrive(next->jump());
    if (thread.errand == nullptr) [[likely]]
      return;

    // This is the thread's own stack, which has been woken only to do some work.
    Thread::Errand& errand = *std::exchange(thread.errand, nullptr);
    try {
      errand.work();
    } catch (...) {
      errand.failure = std::current_exception();
    }
    next = &errand.sender;
  }
}

FiberGroup::FiberGroup() : thread_(std::make_unique<Fiber::Thread>()) {}

FiberGroup::~FiberGroup() = default;

Fiber& FiberGroup::visitor() const { return thread_->root; }

Fiber& FiberGroup::running() const { return *thread_->running; }

void FiberGroup::prefetch() const {
  __builtin_prefetch(&thread_->root);
  __builtin_prefetch(static_cast<const void*>(&thread_->running));
}

FiberGroup::Visit::Visit(FiberGroup& group)
    : visited_(Fiber::Thread::visited), before_(std::exchange(visited_, group.thread_.get())) {
#ifdef __SANITIZE_THREAD__
  group.visitor().sanitized_.state = __tsan_get_current_fiber();
#endif
}

bool is_on_thread_stack() { return Fiber::current().stack_ == nullptr; }

void switch_to_thread_stack(const std::function<void()>& work) {
  Fiber::Thread& thread = Fiber::Thread::own();
  Fiber::Thread::Errand errand{work, *thread.running};
  thread.errand = &errand;
  thread.root.resume();
  thread.errand = nullptr;
  if (errand.failure) std::rethrow_exception(errand.failure);
}

}  // namespace sortie
