#include "sim/kernel/link.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

namespace sortie {

// 0.999, since a thousandth exactly is a likely remainder, which rounding must not decide.
Link::Link(Engine& engine, const LinkPlan& plan)
    : plan_(plan),
      negligible_(std::max(0.999e-3 * units_per_byte, plan.bytes_per_second * half_tick)),
      engine_(engine),
      senders_(plan.senders, {Signal(engine)}) {
  if (!(plan.bytes_per_second > 0)) throw std::invalid_argument("a link needs some bandwidth");
}

std::uint32_t Link::send(std::uint32_t sender, std::int64_t bytes) {
  if (bytes < 0) throw std::invalid_argument("a link cannot send fewer than 0 bytes");
  Sender& queue = senders_.at(sender);
  const auto piece = static_cast<std::uint32_t>(queue.sizes.size());
  queue.sizes.push_back(bytes);
  if (queue.sent == piece) begin(sender);
  return piece;
}

bool Link::wait_until_sent(std::uint32_t sender, std::uint32_t piece) {
  Sender& queue = senders_.at(sender);
  while (queue.sent <= piece && engine_.now() < plan_.horizon) queue.progress.wait();
  return queue.sent > piece;
}

Interval Link::window_from(Ticks time) const {
  const Interval window = plan_.windows.from(time);
  if (window.start >= plan_.horizon) return {never, never};
  return {window.start, std::min(window.end, plan_.horizon)};
}

void Link::deliver(std::uint32_t sender) {
  Sender& queue = senders_[sender];
  deliveries_.push_back({engine_.now(), sender, queue.sent++});
  queue.progress.notify();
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
