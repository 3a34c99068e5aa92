#include "sim/expedition/rover.hpp"

#include <algorithm>
#include <string>

#include "sim/kernel/first_tick.hpp"

namespace sortie {

Rover::Rover(Fleet& fleet, std::uint32_t index, Position start, RoverOverview* overview)
    : fleet_(fleet),
      plan_(fleet.plan),
      ground_(fleet.ground),
      sites_(ground_.sites()),
      engine_(fleet.engine),
      index_(index),
      log_(fleet.log.rovers[index]),
      overview_(overview),
      tracer_(fleet.trace, index + 1),
      budget_(plan_.deadline, plan_.sample_budget),
      clock_(plan_, ground_.trial(), index, engine_, fleet.relay ? &fleet.relay->link() : nullptr,
             log_, overview, tracer_),
      is_punctual_(plan_.is_punctual()) {
  for (const Instrument& instrument : plan_.instruments) {
    if (instrument.every > 0) due_.emplace_back(uses_left_.size(), instrument.every);
    uses_left_.push_back(instrument.uses);
  }
  move_to(start);
  note_place(true);
  if (!fleet.relay) return;
  if (plan_.must_finish()) clock_.save_power_if([this] { return is_short_of_power(); });
  storage_.emplace(fleet.relay->link(), index, plan_.storage_bytes.value_or(Storage::unlimited));
}

/// Without a finish to reach, a job that has to wait finds out by itself whether it still fits.
bool Rover::has_time_for(const Instrument* instrument, const Leg& leg) const {
  const Ticks cost = instrument != nullptr ? instrument->cost : Ticks(0);
  const Ticks end = now() + cost + leg.drive_left + leg.spare;
  if (!plan_.must_finish()) return end <= plan_.deadline;
  const Ticks way_home = ground_.true_router().time_to_finish(leg.goal);
  if (is_punctual_) return end <= plan_.deadline - way_home;
  Forecast ahead = clock_.forecast();
  if (instrument != nullptr) ahead.measure(*instrument);
  ahead.drive(leg.drive_left);
  ahead.wait(leg.spare);
  return ahead.reaches_finish(way_home);
}

/// The way home, with plenty in hand, comes before the radio.
bool Rover::is_short_of_power() const {
  Forecast ahead = clock_.forecast();
  for (const Instrument& instrument : plan_.instruments) {
    if (instrument.uses > 0) ahead.measure(instrument);
  }
  const Ticks way = std::min(ground_.true_router().time_to_finish(position()), plan_.deadline);
  const Ticks drive = way + way / 2 + 2 * plan_.driving.longest_step;
  const double to_spare = ahead.charge() * joules_per_watt_hour - plan_.work.battery.reserve -
                          plan_.work.drive_watts * to_seconds(drive);
  return to_spare < plan_.work.battery.capacity / 10 && !ahead.reaches_finish(drive);
}

Ticks Rover::last_moment() const {
  if (!plan_.must_finish()) return plan_.deadline;
  const Ticks latest = plan_.deadline - ground_.true_router().time_to_finish(position());
  if (is_punctual_ || latest <= now()) return std::max(latest, now());
  const auto is_too_late = [&](Ticks time) {
    return has_time_for(nullptr, time - now()) ? -1.0 : 1.0;
  };
  return std::clamp(first_tick(is_too_late, now(), latest) - Ticks(1), now(), latest);
}

bool Rover::work(const Job& job) {
  const bool is_whole = clock_.work(job) == 1;
  is_done_ |= !is_whole || clock_.is_lost();
  return is_whole;
}

bool Rover::end_wait(const char* cause, Ticks since, bool in_vain, Ticks reserve) {
  if (since < now()) {
    tracer_.record(now(), "wait", [&](Event& event) {
      event.detail = Value::Table{{"for", cause}, {"since", to_seconds(since)}};
    });
  }
  is_done_ = in_vain || !has_time_for(nullptr, reserve);
  return !is_done_;
}

void Rover::perform(const Wait& wait) {
  const Ticks duration = to_ticks(std::min(wait.seconds, longest_seconds));
  is_done_ =
      !has_time_for(nullptr, duration) || !clock_.wait_until(Activity::idle, now() + duration);
}

void Rover::arrive(bool asks_ground, Ticks reserve) {
  if (!plan_.map->regions.empty() && log_.region_change == never) note_region();
  const Ticks arrival = now();
  if (asks_ground && !ask_ground(reserve)) return;
  if (!work({Activity::compute, {.duration = plan_.decision_time, .can_pause = true}})) return;
  decision_time_ = now() - arrival;
  ++log_.time_use.encounters;
}

void Rover::note_region() {
  const std::size_t region = plan_.map->region_of(site_);
  if (log_.time_use.encounters == 0) first_region_ = region;
  if (region == first_region_) return;
  log_.region_change = now();
  tracer_.record(now(), "change");
}

/// The request queues behind the rover's most urgent data, so the team has seen those when it
/// decides.
bool Rover::ask_ground(Ticks reserve) {
  const Ticks since = now();
  store({Product::request, site_, plan_.request_bytes, now()});
  const std::uint32_t request = log_.queued.size() - 1;
  const auto is_sent = [&] { return fleet_.relay->link().is_sent(index_, request); };
  if (!clock_.wait_for_link(Activity::ground_wait, is_sent, last_moment()))
    return end_wait("ground", since, true, reserve);
  news_until_ = now();
  const RandomDuration& delay = plan_.planning_delay;
  const Ticks heard = plan_.answer_time(
      now(), delay.is_certain()
                 ? delay.mean
                 : delay.draw({ground_.trial(), Purpose("planning").of(std::to_string(requests_++)),
                               index_}));
  const bool is_alive = clock_.wait_until(Activity::ground_wait, std::min(heard, last_moment()));
  return end_wait("ground", since, !is_alive || heard > now(), reserve);
}

void Rover::listen() {
  if (plan_.mode == OperatingMode::shared) {
    news_until_ = plan_.relay->passes.last_open(now()) - 2 * plan_.light_time();
  }
  if (news_until_ <= news_read_until_) return;
  news_read_until_ = news_until_;
  for (const SentSample& sample : fleet_.relay->samples_sent(news_until_).subspan(news_read_)) {
    if (sample.time > news_until_) break;
    ++news_read_;
    // Unlike an outcome, a layer or a rock may read differently each time.
    const bool is_new = mark_known(sample.spot);
    const bool has_it = plan_.mode == OperatingMode::shared && sample.rover == index_;
    const Instrument& used = plan_.instruments[sample.instrument];
    const bool is_news = is_new || (!has_it && (!used.layers.empty() || used.is_for_rocks()));
    // A pilot on Earth keeps track of which of its rover's samples have arrived.
    if (is_news || (!has_it && sample.rover == index_)) heard_.push_back({sample, is_new});
    if (!is_news) continue;
    tracer_.record(now(), "news", [&](Event& event) {
      describe(fleet_.log.rovers[sample.rover].products[sample.product], sample.rover, event);
      event.detail = Value::Table{{"from", std::to_string(sample.rover + 1)}};
    });
  }
}

void Rover::raise_alarm() {
  log_.alarms.push_back(now());
  tracer_.record(now(), "alarm");
}

bool Rover::is_known(std::uint32_t spot) const {
  return spot < known_spots_.size() ? known_spots_[spot] : own_spots_.contains(spot);
}

bool Rover::mark_known(std::uint32_t spot) {
  if (plan_.mode == OperatingMode::onboard) return own_spots_.insert(spot);
  if (spot >= known_spots_.size()) known_spots_.resize(2 * spot + 64);
  const bool is_new = !known_spots_[spot];
  known_spots_[spot] = true;
  return is_new;
}

}  // namespace sortie
