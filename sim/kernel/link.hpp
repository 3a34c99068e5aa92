// A channel whose bandwidth is shared equally by those who are sending, during its windows. Each
// sender's pieces go by priority and then in order, while its actor does other things. It has no
// latency.
//
// This class keeps the queues. How the bandwidth is shared is each engine's own work, by these
// rules:
// - a piece's end is rounded to the nearest tick, and what follows it starts at the exact time;
// - no piece starts at the tick at which a window closes;
// - a piece that a window cuts off resumes in the next, unless what is left of it is negligible.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/kernel/engine.hpp"
#include "sim/kernel/windows.hpp"

namespace sortie {

struct LinkPlan {
  double bytes_per_second = 1;
  std::size_t senders = 1;
  Windows windows = {};
  Ticks horizon = longest_time;  ///< It sends nothing after this.
};

/// A piece whose last byte has been sent.
struct Delivery {
  Ticks time;
  std::uint32_t sender;
  std::uint32_t piece;  ///< Each sender's are numbered from 0.
};

class Link {
 public:
  Link(Engine& engine, const LinkPlan& plan);
  virtual ~Link() = default;

  /// For an actor: queues a piece, and returns its number at once. One of a lower priority that is
  /// under way makes room for it, and goes on later.
  std::uint32_t send(std::uint32_t sender, std::int64_t bytes, int priority = 0);

  /// While it is paused, a sender's pieces wait and take no share.
  void set_paused(std::uint32_t sender, bool is_paused);
  bool is_paused(std::uint32_t sender) const { return senders_[sender].is_paused; }

  // By this moment.
  /// In the order in which they ended.
  std::span<const std::uint32_t> pieces_sent(std::uint32_t sender) const {
    return senders_[sender].sent;
  }
  bool is_sent(std::uint32_t sender, std::uint32_t piece) const {
    return senders_[sender].sizes[piece] < 0;
  }
  bool has_piece(std::uint32_t sender) const {
    return senders_[sender].sent.size() < senders_[sender].sizes.size();
  }
  /// The longest that the first piece of a paused sender could take, were all the others sending.
  Ticks longest_for_piece(std::uint32_t sender) const;

  /// Until any of the sender's pieces is sent. Returns false if none is left to send in time.
  bool wait_for_delivery(std::uint32_t sender);
  /// Until `time`, which must be still to come, or sooner if the sender's last piece is sent; or,
  /// with `any_piece`, if any is.
  void wait_while_sending(std::uint32_t sender, Ticks time, bool any_piece);

  /// By this moment, in order of time. Ties are in no order: see DeliveryReader.
  std::span<const Delivery> deliveries() const { return deliveries_; }

  Engine& engine() const { return engine_; }

 protected:
  /// Data are counted in millionths of a byte, so that bytes per second are also units per tick.
  static constexpr double units_per_byte = 1e6;

  /// The sender has a piece to start at this moment, and had none under way.
  virtual void begin(std::uint32_t sender) = 0;
  /// Takes back at this moment the piece that it has begun, and returns the units that are left.
  virtual long double withdraw(std::uint32_t sender) = 0;

  /// What is left of its first piece, as of when that was last begun. Requires one.
  long double units_of(std::uint32_t sender) const;

  /// What is left at `time` of the open window, or else the next. Past the horizon it starts
  /// `never`.
  Interval window_from(Ticks time) const;

  /// The sender's first piece ends at this moment.
  void deliver(std::uint32_t sender);
  /// Call it at the horizon if pieces are left.
  void give_up();

  const LinkPlan plan_;
  /// In units: a thousandth of a byte, or what half a tick carries.
  const double negligible_;

 private:
  /// A sender's pieces of one priority.
  struct Queue {
    int priority;
    std::vector<std::uint32_t> pieces = {};
    std::size_t first = 0;
    long double left = -1;  ///< Of the first, if that has been withdrawn.
  };

  struct Sender {
    Signal progress;
    Signal drained;
    std::vector<std::int64_t> sizes = {};  ///< By piece; -1 once it is sent.
    std::vector<std::uint32_t> sent = {};
    std::vector<Queue> queues = {};  ///< The highest priority first.
    bool is_paused = false;

    auto& first_queue(this auto& self) {
      return *std::ranges::find_if(self.queues,
                                   [](auto& each) { return each.first < each.pieces.size(); });
    }
  };

  Engine& engine_;
  std::vector<Sender> senders_;
  std::vector<Delivery> deliveries_;
};

/// Reads each of a link's deliveries once, with ties in the order of sender and piece.
class DeliveryReader {
 public:
  /// Those up to `time` that it has not given before. Valid until the next call.
  std::span<const Delivery> read(const Link& link, Ticks time);

 private:
  std::size_t next_ = 0;
  std::vector<Delivery> batch_;
};

}  // namespace sortie
