#include "sim/kernel/simgrid/link.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace sortie {

namespace s4u = simgrid::s4u;

void sleep_in_simgrid(Moment moment) {
  const double wait = static_cast<double>(exact_time(moment)) - s4u::Engine::get_clock();
  if (wait > 0) s4u::this_actor::sleep_for(wait);
}

void SimGridLink::begin(std::uint32_t sender) {
  if (under_way_.empty() && waiting_.empty()) {
    window_ = window_from(engine().now());
    is_open_ = window_.start == engine().now();
  }
  count_down_to(exact_time(engine().moment()));
  (is_open_ ? under_way_ : waiting_).push_back(next_piece(sender));
  while (next_change() <= engine().moment()) change();
}

long double SimGridLink::withdraw(std::uint32_t sender) {
  count_down_to(exact_time(engine().moment()));
  std::vector<Transfer>& list =
      std::ranges::contains(waiting_, sender, &Transfer::sender) ? waiting_ : under_way_;
  const auto own = std::ranges::find(list, sender, &Transfer::sender);
  const long double left = std::max(own->left, 0.0L);
  if (own->comm) withdrawn_.push_back(own->comm);
  list.erase(own);
  while (next_change() <= engine().moment()) change();
  return left;
}

SimGridLink::Transfer SimGridLink::next_piece(std::uint32_t sender) const {
  return {sender, units_of(sender)};
}

void SimGridLink::launch() {
  for (const s4u::CommPtr& comm : std::exchange(withdrawn_, {})) {
    if (!comm->test()) comm->cancel();
  }
  for (Transfer& transfer : under_way_) {
    if (transfer.comm || transfer.left < 1) continue;
    const auto units = static_cast<std::uint64_t>(std::round(transfer.left));
    transfer.comm = s4u::Comm::sendto_async(hosts.from, hosts.to, units);
  }
}

void SimGridLink::count_down_to(ExactTime time) {
  if (time <= counted_to_) return;
  for (Transfer& transfer : under_way_) {
    transfer.left -= (time - counted_to_) * bandwidth() / under_way_.size();
  }
  counted_to_ = time;
}

std::size_t SimGridLink::shortest() const {
  return std::ranges::min_element(under_way_, {}, &Transfer::left) - under_way_.begin();
}

ExactTime SimGridLink::next_end() const {
  if (under_way_.empty()) return never.count();
  return counted_to_ + under_way_[shortest()].left * under_way_.size() / bandwidth();
}

Moment SimGridLink::next_change() const {
  if (has_given_up_ || (under_way_.empty() && waiting_.empty())) return no_moment;
  if (!is_open_) return start_of(std::min(window_.start, plan_.horizon));
  return moment_after(std::min<ExactTime>(next_end(), window_.end.count()));
}

void SimGridLink::change() {
  if (is_open_) return next_end() <= window_.end.count() ? end_shortest() : close_window();
  sleep_in_simgrid(engine().moment());
  has_given_up_ = window_.start == never;
  if (has_given_up_) return give_up();
  counted_to_ = window_.start.count();
  under_way_.swap(waiting_);
  is_open_ = true;
}

void SimGridLink::end_shortest() {
  // In units, since a late time has fewer digits to spare.
  counted_to_ = next_end();
  const auto place = under_way_.begin() + static_cast<std::ptrdiff_t>(shortest());
  const Transfer ended = std::move(*place);
  under_way_.erase(place);
  for (Transfer& transfer : under_way_) transfer.left -= ended.left;
  if (ended.comm) {
    ended.comm->wait();
    require_agreement(s4u::Engine::get_clock() - static_cast<double>(counted_to_));
  }
  finish(ended.sender, engine().now() < window_.end ? under_way_ : waiting_);
}

/// SimGrid miscounts a transfer that is suspended twice, or whose link changes its bandwidth. So
/// one that is cut off is cancelled, and sent again in part.
void SimGridLink::close_window() {
  sleep_in_simgrid(engine().moment());
  count_down_to(window_.end.count());
  for (const Transfer& transfer : std::exchange(under_way_, {})) {
    if (transfer.comm && !transfer.comm->test()) {
      const double surplus = transfer.comm->get_remaining() - static_cast<double>(transfer.left);
      require_agreement(surplus / bandwidth());
      transfer.comm->cancel();
    }
    if (transfer.left < negligible_) {
      finish(transfer.sender, waiting_);
    } else {
      waiting_.push_back({transfer.sender, transfer.left});
    }
  }
  is_open_ = false;
  window_ = window_from(window_.end);
}

void SimGridLink::finish(std::uint32_t sender, std::vector<Transfer>& queue) {
  deliver(sender);
  if (has_piece(sender)) queue.push_back(next_piece(sender));
}

/// Each sender can be out by a tick and by a unit, and the clock by its last digits.
void SimGridLink::require_agreement(double ticks_apart) const {
  const double allowed =
      static_cast<double>(plan_.senders) * (1 + 1 / bandwidth()) + 1e-9 * s4u::Engine::get_clock();
  if (std::abs(ticks_apart) <= allowed) return;
  throw std::logic_error(fmt::format("at {}, SimGrid's transfer is {:.3g} µs from the exact count",
                                     readable(engine().now()), ticks_apart));
}

}  // namespace sortie
