// The in-process link. It shares by virtual time: all pieces under way gain the same number of
// units, so a piece's place in the order of finishing is fixed when it starts, and an event takes
// time in the logarithm of the senders.
#pragma once

#include <vector>

#include "sim/kernel/fibers/fiber_engine.hpp"
#include "sim/kernel/link.hpp"

namespace sortie {

class FairLink final : public Link {
 public:
  FairLink(FiberEngine& engine, const LinkPlan& plan);
  FairLink(const FairLink&) = delete;
  FairLink& operator=(const FairLink&) = delete;
  ~FairLink() override;

  /// When a piece ends or a window closes, if nothing more is sent. It may be `no_moment`.
  Moment next_change() const { return next_change_; }
  /// Makes the changes that are due.
  void catch_up();

 private:
  struct Transfer {
    long double finish;  ///< The virtual time at which it ends.
    std::uint32_t sender;

    bool operator<(const Transfer& other) const { return finish > other.finish; }
  };

  void begin(std::uint32_t sender) override;
  long double withdraw(std::uint32_t sender) override;
  void start_piece(std::uint32_t sender);
  void run_to(ExactTime time);
  void end_first_piece(bool starts_next);
  void close_window();
  void plan_next_change();

  FiberEngine& engine_;
  std::vector<Transfer> transfers_;  ///< A heap.
  std::vector<std::uint32_t> held_;  ///< Senders whose next piece waits for the window to close.
  Interval window_{};
  ExactTime time_ = 0;            ///< Within the window.
  long double virtual_time_ = 0;  ///< The units that a piece under way throughout would have sent.
  ExactTime next_end_ = 0;
  Moment next_change_ = no_moment;
};

}  // namespace sortie
