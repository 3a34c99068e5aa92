#include "sim/expedition/radio.hpp"

#include <algorithm>
#include <limits>

namespace sortie {
namespace {

std::int64_t room_for(const Product& product) {
  return product.kind == Product::request || product.is_dropped ? 0 : product.bytes;
}

/// Products that are sent together are known to be sent only when the last is. A rover that waits
/// for room loses nothing by that, as its radio is busy until then. But news must be known in time.
std::size_t most_sent_at_once(const ExpeditionPlan& plan) {
  return plan.mode == OperatingMode::onboard ? 64 : 1;
}

}  // namespace

Radio::Radio(const ExpeditionPlan& plan, Relay* relay, std::uint32_t rover,
             std::vector<Product>& products, RoverObserver* observer)
    : relay_(relay),
      rover_(rover),
      products_(products),
      observer_(observer),
      most_at_once_(most_sent_at_once(plan)),
      capacity_(plan.storage_bytes.value_or(std::numeric_limits<std::int64_t>::max())),
      drops_(plan.drops_when_full) {
  if (relay == nullptr) return;
  queued_ = relay->engine.make_signal();
  progressed_ = relay->engine.make_signal();
}

void Radio::run(Clock& clock) {
  while (next_ < products_.size() || !is_closed_) {
    if (next_ == products_.size()) {
      queued_->wait();
    } else if (products_[next_].is_dropped) {
      ++next_;
    } else {
      const Interval pass = relay_->plan.passes.from(std::max(products_[next_].made, clock.now()));
      if (pass.start >= relay_->deadline) break;
      send_during({pass.start, std::min(pass.end, relay_->deadline)}, clock);
      progressed_->notify();
    }
  }
  has_stopped_ = true;
  progressed_->notify();
  while (!is_closed_) queued_->wait();
  screen(never);
}

void Radio::send_during(Interval pass, Clock& clock) {
  clock.spend(pass.start - clock.now());
  screen(pass.start);
  if (products_[next_].is_dropped) return;
  sizes_.clear();
  for (const Product& product : std::span(products_).subspan(next_)) {
    if (product.made > pass.start || sizes_.size() == most_at_once_) break;
    if (!product.is_dropped) sizes_.push_back(static_cast<double>(product.bytes));
  }
  if (left_of_next_ > 0) sizes_.front() = left_of_next_;
  ends_.clear();
  left_of_next_ = relay_->link->send(sizes_, pass.end, ends_);
  if (observer_ != nullptr) observer_->transmitted({pass.start, clock.now()});
  for (const Ticks time : ends_) mark_sent(time);
}

void Radio::mark_sent(Ticks time) {
  while (products_[next_].is_dropped) ++next_;
  if (relay_->spreads_news && products_[next_].kind == Product::sample) {
    relay_->dispatches.push_back({time, rover_, static_cast<std::uint32_t>(next_)});
  }
  if (observer_ != nullptr) observer_->sent(time, next_);
  products_[next_++].sent = time;
}

void Radio::screen(Ticks time) {
  for (; drops_ && screened_ < products_.size() && products_[screened_].made <= time; ++screened_) {
    Product& product = products_[screened_];
    for (; reclaimed_ < screened_; ++reclaimed_) {
      const Product& older = products_[reclaimed_];
      if (!older.is_dropped && older.sent > product.made) break;
      stored_bytes_ -= room_for(older);
    }
    product.is_dropped = !fits(room_for(product));
    stored_bytes_ += room_for(product);
    if (product.is_dropped && observer_ != nullptr) observer_->dropped(product.made, screened_);
  }
}

void Radio::store(Product product) {
  if (relay_ == nullptr) product.sent = product.made;
  if (!drops_) stored_bytes_ += room_for(product);
  if (observer_ != nullptr) observer_->made(product, products_.size());
  products_.push_back(product);
  if (relay_ != nullptr) queued_->notify();
}

Ticks Radio::wait_for_room(std::int64_t bytes, Ticks now) {
  while (!fits(bytes) && now != never) {
    now = std::max(now, wait_until_sent(reclaimed_));
    stored_bytes_ -= room_for(products_[reclaimed_++]);
  }
  return now;
}

Ticks Radio::wait_until_sent(std::size_t product) {
  while (next_ <= product && !has_stopped_) progressed_->wait();
  return products_[product].sent;
}

void Radio::close() {
  is_closed_ = true;
  if (relay_ != nullptr) queued_->notify();
}

}  // namespace sortie
