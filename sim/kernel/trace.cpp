#include "sim/kernel/trace.hpp"

#include <cmath>

namespace sortie {

void Event::set_budget(const Budget& budget) {
  if (budget.time_left(time) != unlimited_time) time_left = budget.time_left(time);
  if (budget.samples_left() != unlimited_samples) samples_left = budget.samples_left();
}

Value Event::to_value() const {
  Value::Table fields;
  fields.reserve(8);
  fields.push_back({"time", to_seconds(time)});
  fields.push_back({"event", kind});
  if (!rover.empty()) fields.push_back({"rover", rover});
  if (site) fields.push_back({"site", *site});
  if (!cue.is_null()) fields.push_back({"cue", cue});
  if (!std::isnan(score)) fields.push_back({"score", score});
  if (!std::isnan(threshold)) fields.push_back({"threshold", threshold});
  if (!decision.empty()) fields.push_back({"decision", decision});
  if (!reading.is_null()) fields.push_back({"reading", reading});
  if (time_left) fields.push_back({"time_left", to_seconds(*time_left)});
  if (samples_left) fields.push_back({"samples_left", *samples_left});
  if (!detail.is_null()) fields.insert(fields.end(), detail.table().begin(), detail.table().end());
  return fields;
}

bool Trace::admits(std::string_view topic) {
  for (auto& [name, count] : counts_) {
    if (name == topic) return count++ < limit_;
  }
  counts_.emplace_back(topic, 1);
  return limit_ > 0;
}

void Tracer::write(Ticks time, const char* kind, const char* topic,
                   const std::function<void(Event&)>& fill) const {
  if (!trace_->admits(topic)) return;
  Event event{time, std::string(prefix_) + kind, rover_ == 0 ? "" : std::to_string(rover_)};
  fill(event);
  trace_->write(event.to_value());
}

}  // namespace sortie
