#include "sim/expedition/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sortie {

void Coverage::add(Interval interval) {
  const double start = to_seconds(interval.start) / slice_;
  const double end = to_seconds(interval.end) / slice_;
  if (start >= slices) return;
  shares_.resize(slices);
  for (auto i = static_cast<std::size_t>(start); i < slices && i < end; ++i) {
    shares_[i] += std::min<double>(end, i + 1) - std::max<double>(start, i);
  }
}

void Coverage::write(std::string_view name, Value& table) const {
  if (shares_.empty()) return;
  Value::List shares;
  // Rounded up, so that the briefest activity still shows.
  for (const double share : shares_)
    shares.emplace_back(std::max(0.0, std::ceil(share * 1e4 - 1e-5)) / 1e4);
  table.field(name) = std::move(shares);
}

Timeline::Timeline(const ExpeditionPlan& plan, Ticks length)
    : plan_(&plan),
      length_(length),
      activities_(activity_names.size(), Coverage(length)),
      radio_(length) {}

std::size_t Timeline::slice_at(Ticks time) const {
  return static_cast<std::size_t>(
      std::min(to_seconds(time) / to_seconds(length_) * Coverage::slices, Coverage::slices - 1.0));
}

void Timeline::spent(Activity activity, Interval time) {
  activities_[static_cast<std::size_t>(activity)].add(time);
}

void Timeline::drew(Battery battery, Interval time, double watts, bool sends) {
  if (sends) radio_.add(time);
  if (!plan_->work.has_battery || time.start >= length_) return;
  charges_.resize(slice_at(time.end) + 1, HUGE_VAL);
  for (std::size_t slice = slice_at(time.start); slice < charges_.size(); ++slice) {
    const double before = battery.charge();
    battery.run_to(
        std::min(time.end, to_ticks(to_seconds(length_) * (slice + 1) / Coverage::slices)), watts);
    charges_[slice] = std::min({charges_[slice], before, battery.charge()});
  }
}

/// A radio that needs no power sends whenever it has a product and the relay is in view.
Coverage Timeline::sending(const RoverLog& rover) const {
  if (plan_->work.radio_watts > 0) return radio_;
  Coverage sending(length_);
  Ticks time{0};
  for (const std::uint32_t index : rover.queued) {
    const Product& product = rover.products[index];
    const Ticks end = std::min({product.sent, rover.lost, length_});
    for (time = std::max(time, product.made); time < end;) {
      const Interval pass = plan_->relay->passes.from(time);
      time = std::min(pass.end, end);
      if (pass.start < time) sending.add({pass.start, time});
    }
  }
  return sending;
}

/// A product counts whole until its last byte has left.
Value::List Timeline::backlog(const RoverLog& rover) const {
  std::vector<std::pair<Ticks, std::int64_t>> changes;
  for (const std::uint32_t index : rover.queued) {
    const Product& product = rover.products[index];
    if (product.made < length_) changes.emplace_back(product.made, product.bytes);
    if (product.sent < length_) changes.emplace_back(product.sent, -product.bytes);
  }
  std::ranges::sort(changes);
  Value::List backlog;
  std::int64_t bytes = 0;
  for (auto change = changes.begin(); backlog.size() < Coverage::slices;) {
    std::int64_t most = bytes;
    for (; change != changes.end() && slice_at(change->first) == backlog.size(); ++change)
      most = std::max(most, bytes += change->second);
    backlog.emplace_back(most);
  }
  return backlog;
}

Value Timeline::table(const RoverLog& rover) const {
  Value table = Value::Table{};
  for (std::size_t i = 0; i < activities_.size(); ++i)
    activities_[i].write(activity_names[i], table);
  if (!charges_.empty()) {
    Value::List charges;
    for (const double joules : charges_)
      charges.emplace_back(static_cast<float>(std::max(joules, 0.0) / joules_per_watt_hour));
    table.field("charge") = std::move(charges);
  }
  if (const auto& daylight = plan_->work.daylight) {
    Coverage night(length_);
    for (Ticks dusk{0}; dusk < length_; dusk = daylight->from(dusk).end)
      night.add({dusk, daylight->from(dusk).start});
    night.write("night", table);
  }
  if (!plan_->relay) return table;
  Coverage in_view(length_);
  plan_->relay->passes.each_before(length_, [&](Interval pass) { in_view.add(pass); });
  in_view.write("passes", table);
  sending(rover).write("downlink", table);
  table.field("backlog") = backlog(rover);
  return table;
}

}  // namespace sortie
