#include "sim/kernel/fibers/fair_link.hpp"

#include <algorithm>

namespace sortie {

FairLink::FairLink(FiberEngine& engine, const LinkPlan& plan)
    : Link(engine, plan), engine_(engine) {
  engine_.links_.push_back(this);
}

FairLink::~FairLink() { std::erase(engine_.links_, this); }

void FairLink::begin(std::uint32_t sender) {
  if (transfers_.empty()) {
    if (engine_.now() >= window_.end) window_ = window_from(engine_.now());
    time_ = std::max<ExactTime>(exact_time(engine_.moment()), window_.start.count());
    virtual_time_ = 0;
  } else {
    run_to(exact_time(engine_.moment()));
  }
  start_piece(sender);
  plan_next_change();
  catch_up();
  engine_.note_link_changes();
}

long double FairLink::withdraw(std::uint32_t sender) {
  long double left = units_of(sender);
  if (std::erase(held_, sender) == 0) {
    run_to(exact_time(engine_.moment()));
    const auto own = std::ranges::find(transfers_, sender, &Transfer::sender);
    left = std::max(own->finish - virtual_time_, 0.0L);
    transfers_.erase(own);
    std::make_heap(transfers_.begin(), transfers_.end());
  }
  plan_next_change();
  catch_up();
  engine_.note_link_changes();
  return left;
}

void FairLink::start_piece(std::uint32_t sender) {
  transfers_.push_back({virtual_time_ + units_of(sender), sender});
  std::push_heap(transfers_.begin(), transfers_.end());
}

void FairLink::run_to(ExactTime time) {
  if (time <= time_ || transfers_.empty()) return;
  virtual_time_ += (time - time_) * plan_.bytes_per_second / std::ssize(transfers_);
  time_ = time;
}

void FairLink::catch_up() {
  while (next_change_ <= engine_.moment()) {
    if (window_.start == never) {
      next_change_ = no_moment;
      return give_up();
    }
    if (!transfers_.empty() && next_end_ <= window_.end.count()) {
      time_ = next_end_;
      virtual_time_ = transfers_.front().finish;
      end_first_piece(engine_.now() < window_.end);
    } else {
      close_window();
    }
    plan_next_change();
  }
}

void FairLink::end_first_piece(bool starts_next) {
  const std::uint32_t sender = transfers_.front().sender;
  std::pop_heap(transfers_.begin(), transfers_.end());
  transfers_.pop_back();
  deliver(sender);
  if (!has_piece(sender)) return;
  if (starts_next) return start_piece(sender);
  held_.push_back(sender);
}

void FairLink::close_window() {
  run_to(window_.end.count());
  while (!transfers_.empty() && transfers_.front().finish - virtual_time_ < negligible_) {
    end_first_piece(false);
  }
  for (const std::uint32_t sender : held_) start_piece(sender);
  held_.clear();
  window_ = window_from(window_.end);
  time_ = window_.start.count();
}

void FairLink::plan_next_change() {
  if (transfers_.empty()) {
    next_change_ = held_.empty() ? no_moment : start_of(window_.end);
  } else if (window_.start == never) {
    next_change_ = start_of(plan_.horizon);
  } else {
    const long double left = transfers_.front().finish - virtual_time_;
    next_end_ = time_ + left * std::ssize(transfers_) / plan_.bytes_per_second;
    next_change_ =
        next_end_ < window_.end.count() ? moment_after(next_end_) : start_of(window_.end);
  }
}

}  // namespace sortie
