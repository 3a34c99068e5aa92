// A link whose pieces are SimGrid's transfers. One tick is one SimGrid second.
//
// SimGrid's clock is a double, which is too coarse to say which tick a transfer rounds to. So this
// counts down each transfer beside it, in the plainest way, and that settles the rounding. The
// mission fails if SimGrid's own result differs by more than rounding can explain.
#pragma once

#include <vector>

#include "sim/kernel/link.hpp"
#include "sim/kernel/simgrid/versions.hpp"

namespace sortie {

/// Lets SimGrid's clock reach that moment.
void sleep_in_simgrid(Moment moment);

class SimGridLink final : public Link {
 public:
  using Link::Link;

  double bandwidth() const { return plan_.bytes_per_second; }

  // One actor must make all these calls, since a transfer dies with the actor that started it.

  /// Hands SimGrid the transfers that have begun. Call it before time passes.
  void launch();
  /// When a piece ends, or a window opens or closes. It may be `no_moment`.
  Moment next_change() const;
  /// Requires the engine to be at `next_change`.
  void change();

  simgrid_versions::Hosts hosts{};

 private:
  struct Transfer {
    std::uint32_t sender;
    long double left;
    simgrid::s4u::CommPtr comm = nullptr;
  };

  void begin(std::uint32_t sender) override;
  long double withdraw(std::uint32_t sender) override;
  Transfer next_piece(std::uint32_t sender) const;
  void count_down_to(ExactTime time);
  std::size_t shortest() const;
  ExactTime next_end() const;
  void end_shortest();
  void close_window();
  /// Delivers the sender's piece. The next one, if any, joins `queue`.
  void finish(std::uint32_t sender, std::vector<Transfer>& queue);
  void require_agreement(double ticks_apart) const;

  std::vector<Transfer> under_way_;
  std::vector<Transfer> waiting_;                 ///< For a window.
  std::vector<simgrid::s4u::CommPtr> withdrawn_;  ///< For `launch` to cancel.
  bool is_open_ = false;
  bool has_given_up_ = false;
  Interval window_{};  ///< The open one, or else the one that is waited for.
  ExactTime counted_to_ = 0;
};

}  // namespace sortie
