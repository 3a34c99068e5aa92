// A stack that code can leave and come back to, on Boost.Context. A thread's own stack counts as
// one. A fiber stays on the thread that made it, unless it was made in a FiberGroup.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include <boost/context/detail/fcontext.hpp>

namespace sortie {

/// Unwinds a fiber whose mission has been given up. It is no std::exception, so that mission code
/// does not catch it.
struct Cancelled {};

class Fiber {
 public:
  /// `body` starts at the first `resume`. It must not throw, and returns the fiber to go on with.
  /// Once started, it must return before the fiber is destroyed.
  explicit Fiber(std::function<Fiber&()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// The one that is running.
  static Fiber& current();

  /// Goes on with this fiber. Returns when the one that called is resumed.
  void resume();

  bool has_ended() const { return has_ended_; }

 private:
  friend class FiberGroup;
  friend bool is_on_thread_stack();
  friend void switch_to_thread_stack(const std::function<void()>& work);
  struct Thread;

  // Boost's `fiber` class is not safe to resume on another thread. Its newer releases keep the
  // address of one thread's exception state across a switch, and then write to it.
  using Context = boost::context::detail::fcontext_t;

  explicit Fiber(Thread& thread);
  static void start(boost::context::detail::transfer_t from);
  /// Returns, once the caller is resumed, where the fiber that resumed it left off.
  Context jump();
  void arrive(Context previous);

  Thread& thread_;
  Context context_ = nullptr;  ///< Where it left off.
  bool has_ended_ = false;
  std::function<Fiber&()> body_;
  char* stack_ = nullptr;

  // What the sanitizers must be told.
  struct {
    const void* bottom = nullptr;
    std::size_t size = 0;
    void* state = nullptr;
  } sanitized_;
};

/// Fibers that belong to no thread. Any may run them, one thread at a time.
class FiberGroup {
 public:
  FiberGroup();
  FiberGroup(const FiberGroup&) = delete;
  FiberGroup& operator=(const FiberGroup&) = delete;
  /// Its fibers must have gone.
  ~FiberGroup();

  /// While it lasts, new fibers are the group's, and those may be resumed. Requires the thread's
  /// own stack.
  class Visit {
   public:
    explicit Visit(FiberGroup& group);
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() { visited_ = before_; }

   private:
    Fiber::Thread*& visited_;
    Fiber::Thread* before_;
  };

  /// The stack of whoever is visiting.
  Fiber& visitor() const;
  /// The same as `Fiber::current` during a visit, but quicker.
  Fiber& running() const;
  void prefetch() const;

 private:
  std::unique_ptr<Fiber::Thread> thread_;
};

}  // namespace sortie
