// A channel whose bandwidth is shared equally by those who are sending, during its windows. Each
// sender's pieces go in order, while its actor does other things. It has no latency.
//
// This class keeps the queues. How the bandwidth is shared is each engine's own work, by these
// rules:
// - a piece's end is rounded to the nearest tick, and what follows it starts at the exact time;
// - no piece starts at the tick at which a window closes;
// - a piece that a window cuts off resumes in the next, unless what is left of it is negligible.
#pragma once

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

  /// For an actor: queues a piece, and returns its number at once.
  std::uint32_t send(std::uint32_t sender, std::int64_t bytes);

  /// By this moment.
  std::uint32_t pieces_sent(std::uint32_t sender) const { return senders_[sender].sent; }

  /// Returns false, at the horizon, if that piece is never sent.
  bool wait_until_sent(std::uint32_t sender, std::uint32_t piece);

  /// By this moment, in order of time. Ties are in no order: see DeliveryReader.
  std::span<const Delivery> deliveries() const { return deliveries_; }

  Engine& engine() const { return engine_; }

 protected:
  /// Data are counted in millionths of a byte, so that bytes per second are also units per tick.
  static constexpr double units_per_byte = 1e6;

  /// The sender has queued a piece at this moment, and had none before it.
  virtual void begin(std::uint32_t sender) = 0;

  bool has_piece(std::uint32_t sender, std::uint32_t piece) const {
    return piece < senders_[sender].sizes.size();
  }
  long double units_of(std::uint32_t sender, std::uint32_t piece) const {
    return static_cast<long double>(senders_[sender].sizes[piece]) * units_per_byte;
  }

  /// What is left at `time` of the open window, or else the next. Past the horizon it starts
  /// `never`.
  Interval window_from(Ticks time) const;

  /// The sender's first unsent piece ends at this moment.
  void deliver(std::uint32_t sender);
  /// Call it at the horizon if pieces are left.
  void give_up();

  const LinkPlan plan_;
  /// In units: a thousandth of a byte, or what half a tick carries.
  const double negligible_;

 private:
  struct Sender {
    Signal progress;
    std::vector<std::int64_t> sizes = {};
    std::uint32_t sent = 0;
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
