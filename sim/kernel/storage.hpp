// Room for data that wait for a link. A piece fills its room until its last byte is sent.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "sim/kernel/link.hpp"

namespace sortie {

class Storage {
 public:
  static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

  /// All of that sender's pieces must go through it.
  Storage(Link& link, std::uint32_t sender, std::int64_t capacity = unlimited)
      : link_(link), sender_(sender), free_(capacity) {}

  /// Whether so many bytes fit at this tick. To find out, it may have to finish the tick.
  bool has_room(std::int64_t bytes) {
    if (fits(bytes)) return true;
    link_.engine().finish_tick();
    return fits(bytes);
  }

  /// The bytes that fit once this tick is over.
  std::int64_t room() {
    has_room(unlimited);
    return free_;
  }

  /// Returns false if the room never comes: at the link's horizon, or at once if it is too small.
  bool wait_for_room(std::int64_t bytes) {
    while (!fits(bytes)) {
      if (!link_.wait_for_delivery(sender_)) return false;
    }
    return true;
  }

  /// Queues a piece, and returns its number. Requires `room`, which is usually its size.
  std::uint32_t store(std::int64_t bytes, std::int64_t room, int priority = 0) {
    free_ -= room;
    rooms_.push_back(room);
    return link_.send(sender_, bytes, priority);
  }

  /// Whether so many bytes fit at this moment.
  bool fits(std::int64_t bytes) {
    const std::span<const std::uint32_t> sent = link_.pieces_sent(sender_);
    while (bytes > free_ && freed_ < sent.size()) free_ += rooms_[sent[freed_++]];
    return bytes <= free_;
  }

 private:
  Link& link_;
  std::uint32_t sender_;
  std::int64_t free_;
  std::vector<std::int64_t> rooms_;  ///< By piece.
  std::uint32_t freed_ = 0;          ///< Room is taken back only in need.
};

}  // namespace sortie
