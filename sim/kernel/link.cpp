#include "sim/kernel/link.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace sortie {

// 0.999, since a thousandth exactly is a likely remainder, which rounding must not decide.
Link::Link(Engine& engine, const LinkPlan& plan)
    : plan_(plan),
      negligible_(std::max(0.999e-3 * units_per_byte, plan.bytes_per_second * half_tick)),
      engine_(engine),
      senders_(plan.senders, {Signal(engine), Signal(engine)}) {
  if (!(plan.bytes_per_second > 0)) throw std::invalid_argument("a link needs some bandwidth");
}

std::uint32_t Link::send(std::uint32_t sender, std::int64_t bytes, int priority) {
  if (bytes < 0) throw std::invalid_argument("a link cannot send fewer than 0 bytes");
  Sender& own = senders_.at(sender);
  const bool was_busy = has_piece(sender) && !own.is_paused;
  const bool overtakes = was_busy && own.first_queue().priority < priority;
  if (overtakes) own.first_queue().left = withdraw(sender);

  auto queue = std::ranges::lower_bound(own.queues, priority, std::greater(), &Queue::priority);
  if (queue == own.queues.end() || queue->priority != priority)
    queue = own.queues.insert(queue, {priority});
  const auto piece = static_cast<std::uint32_t>(own.sizes.size());
  own.sizes.push_back(bytes);
  queue->pieces.push_back(piece);
  if (!own.is_paused && (overtakes || !was_busy)) begin(sender);
  return piece;
}

void Link::set_paused(std::uint32_t sender, bool is_paused) {
  Sender& own = senders_.at(sender);
  if (std::exchange(own.is_paused, is_paused) == is_paused || !has_piece(sender)) return;
  if (!is_paused) return begin(sender);
  own.first_queue().left = withdraw(sender);
}

long double Link::units_of(std::uint32_t sender) const {
  const Queue& queue = senders_[sender].first_queue();
  if (queue.left >= 0) return queue.left;
  return static_cast<long double>(senders_[sender].sizes[queue.pieces[queue.first]]) *
         units_per_byte;
}

Ticks Link::longest_for_piece(std::uint32_t sender) const {
  const long double ticks = units_of(sender) * plan_.senders / plan_.bytes_per_second;
  return Ticks(static_cast<std::int64_t>(
      std::clamp<long double>(std::ceil(ticks - time_slack), 1, longest_time.count())));
}

bool Link::wait_for_delivery(std::uint32_t sender) {
  if (!has_piece(sender) || engine_.now() >= plan_.horizon) return false;
  senders_[sender].progress.wait();
  return true;
}

void Link::wait_while_sending(std::uint32_t sender, Ticks time, bool any_piece) {
  (any_piece ? senders_[sender].progress : senders_[sender].drained).wait_until(time);
}

Interval Link::window_from(Ticks time) const {
  const Interval window = plan_.windows.from(time);
  if (window.start >= plan_.horizon) return {never, never};
  return {window.start, std::min(window.end, plan_.horizon)};
}

void Link::deliver(std::uint32_t sender) {
  Sender& own = senders_[sender];
  Queue& queue = own.first_queue();
  const std::uint32_t piece = queue.pieces[queue.first++];
  queue.left = -1;
  own.sizes[piece] = -1;
  own.sent.push_back(piece);
  deliveries_.push_back({engine_.now(), sender, piece});
  own.progress.notify();
  if (!has_piece(sender)) own.drained.notify();
}

void Link::give_up() {
  for (Sender& sender : senders_) sender.progress.notify();
}

std::span<const Delivery> DeliveryReader::read(const Link& link, Ticks time) {
  const std::span<const Delivery> all = link.deliveries();
  batch_.clear();
  while (next_ < all.size() && all[next_].time <= time) batch_.push_back(all[next_++]);
  std::ranges::sort(batch_, {}, [](const Delivery& each) {
    return std::tuple(each.time.count(), each.sender, each.piece);
  });
  return batch_;
}

}  // namespace sortie
