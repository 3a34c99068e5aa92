// A rover's drives: along the fastest path or a straight line, reading on the way, and at last to
// the finish.
#include <algorithm>
#include <cmath>

#include "sim/expedition/route.hpp"
#include "sim/expedition/rover.hpp"

namespace sortie {
namespace {

/// In metres. It forgives the rounding of a sum of steps.
constexpr double hair = 1e-9;

/// The share of the way at which a line first touches a rectangle; 1 if it never does.
double first_touch(Position from, Position to, const Rectangle& area) {
  double enters = 0;
  double leaves = 1;
  for (const Coordinate along : {&Position::x, &Position::y}) {
    const double run = to.*along - from.*along;
    const double low = (area.low.*along - hair / 2 - from.*along) / run;
    const double high = (area.high.*along + hair / 2 - from.*along) / run;
    enters = std::max(enters, std::min(low, high));
    leaves = std::min(leaves, std::max(low, high));
  }
  return enters <= leaves ? enters : 1;
}

}  // namespace

void Rover::perform(const RouteStep& step) {
  if (!step.heading) {
    is_done_ = !drive_to(sites_.position(step.site), plan_.decision_time + step.reserve,
                         ground_.known().router());
  } else {
    Leg leg{plan_.finish ? sites_.position(step.site) : Position(),
            ground_.going(step.site, step.label).steps[*step.heading],
            plan_.decision_time + step.reserve};
    is_done_ = !has_time_for(nullptr, leg) || !enter(step.site, step.label, *step.heading, leg);
    if (is_done_) return;
    note_place(step.is_corner);
  }
  if (!has_left_by_finish() && !is_done_ && step.is_stop)
    arrive(plan_.mode == OperatingMode::ground, step.reserve);
}

void Rover::perform(const Drive& drive) {
  is_done_ = !drive_to({drive.x, drive.y}, plan_.decision_time, ground_.known().router());
  if (!has_left_by_finish() && !is_done_) arrive(false, Ticks(0));
}

bool Rover::drive_to(Position goal, Ticks spare, const Router& router) {
  Leg leg{goal, router.time(position(), goal), spare};
  if (leg.drive_left == never) return false;
  if (router.is_straight()) return has_time_for(nullptr, leg) && drive_straight(leg, router);

  std::vector<RouteStep> steps;
  std::uint32_t last_move = 0;
  leg.drive_left = Ticks(0);
  for (const std::uint32_t site : router.search().path(site_, sites_.nearest(goal))) {
    const std::uint32_t before = steps.empty() ? site_ : steps.back().site;
    const Heading heading = heading_between(sites_.cell(before), sites_.cell(site));
    if (!steps.empty()) steps.back().is_corner = site - before != last_move;
    last_move = site - before;
    steps.push_back({site, ground_.terrain().label(site), heading, false, true, {}});
    leg.drive_left += ground_.going(site, steps.back().label).steps[heading];
    if (leg.drive_left > plan_.deadline) return false;
  }
  if (!has_time_for(nullptr, leg)) return false;
  for (const RouteStep& step : steps) {
    // A fault or slip on the way may have used up the time that it had.
    if (!is_punctual_ && plan_.must_finish() && !has_time_for(nullptr, leg)) return false;
    if (!enter(step.site, step.label, *step.heading, leg)) return false;
    note_place(step.is_corner);
    if (has_left_by_finish()) break;
  }
  return true;
}

/// It goes in parts: from one reading on the way to the next, and where it slips a cell at a time.
bool Rover::drive_straight(Leg leg, const Router& router) {
  const Position from = position();
  if (plan_.finish && !plan_.finish->is_required && !is_at_finish()) {
    leg.goal =
        part_way(from, leg.goal,
                 first_touch(sites_.in_metres(from), sites_.in_metres(leg.goal), router.finish()));
  }
  const double length = sites_.metres_between(from, leg.goal);
  const double cell = std::sqrt(sites_.grid.x.metres * sites_.grid.y.metres);
  const bool may_fall_behind = plan_.must_finish() && !is_leaving_ && !is_punctual_;
  const double longest_part = plan_.work.slip > 0                    ? cell
                              : may_fall_behind && plan_.work.faults ? length / 8
                                                                     : length;
  bool goes_on = true;
  for (double driven = 0; goes_on && driven < length;) {
    double next = driven + longest_part + hair < length ? driven + longest_part : length;
    for (const auto& [instrument, metres] : due_) next = std::min(next, driven + metres);
    Job job{Activity::drive,
            plan_.work.driving(router.time_for(next) - router.time_for(driven), true)};
    job.metres = next - driven;
    if (plan_.work.slip > 0)
      job.duration =
          with_slip(job.duration, sites_.nearest(part_way(from, leg.goal, next / length)));
    const double share = clock_.work(job);
    move_to(part_way(from, leg.goal, std::lerp(driven, next, share) / length));
    log_.last_step = std::max(now() - router.time_for(std::min(cell, length)), Ticks(0));
    leg.drive_left = router.time_for(length) - router.time_for(next);
    if (share == 1) read_on_the_way(next - driven, leg);
    driven = next;
    goes_on = share == 1 && !clock_.is_lost() &&
              (!may_fall_behind || driven == length || has_time_for(nullptr, leg));
  }
  note_place(true);
  return goes_on;
}

/// The draw depends on the trial, the site and how often this rover has crossed it.
Ticks Rover::with_slip(Ticks mean, std::uint32_t site) {
  const RandomDuration time{
      mean, to_ticks(std::min(to_seconds(mean) * plan_.work.slip, longest_seconds))};
  const std::string repeat = std::to_string(crossings_.find_or_add(site, 0)++);
  return time.draw({ground_.trial(), Purpose("slip").of(repeat), site});
}

void Rover::move_to(Position at) {
  site_ = sites_.nearest(at);
  off_site_ = at;
  label_ = ground_.terrain().label(site_);
  has_scanned_here_ = false;
}

void Rover::note_place(bool is_corner) {
  if (overview_ != nullptr) overview_->drove(position(), is_corner);
  if (fleet_.real != nullptr) fleet_.real->drove(index_, position(), is_corner);
}

double Rover::step_length(Heading heading) const {
  return distance({}, {heading == along_y ? 0 : sites_.grid.x.metres,
                       heading == along_x ? 0 : sites_.grid.y.metres});
}

bool Rover::enter(std::uint32_t site, std::uint32_t label, Heading heading, Leg& leg) {
  Job job{Activity::drive, plan_.work.driving(ground_.going(site, label).steps[heading], false)};
  job.metres = step_length(heading);
  if (plan_.work.slip > 0) job.duration = with_slip(job.duration, site);
  if (clock_.work(job) < 1) return false;
  log_.last_step = clock_.last_start();
  leg.drive_left -= job.demand.duration;
  site_ = site;
  off_site_.reset();
  label_ = label;
  has_scanned_here_ = false;
  if (!due_.empty()) read_on_the_way(job.metres, leg);
  return !clock_.is_lost();
}

/// A reading for which there is no time, light, room, use or value is left out.
void Rover::read_on_the_way(double metres, const Leg& leg) {
  for (auto& [index, left] : due_) {
    const Instrument& instrument = plan_.instruments[index];
    const Windows* hours = plan_.work.measuring(instrument).hours;
    left -= metres;
    while (left <= hair * std::max(1.0, metres)) {
      left += instrument.every;
      const Interval light = hours != nullptr ? hours->from(now()) : Interval{now(), never};
      if (light.start > now() || light.end < now() + instrument.cost || clock_.is_lost() ||
          (instrument.cost > Ticks(0) && !has_time_for(&instrument, leg)) ||
          uses_left_[index] == 0 || !budget_.has_samples() ||
          !ground_.can_measure(instrument, site_, label_) ||
          (storage_ && !plan_.drops_when_full && !storage_->has_room(instrument.bytes))) {
        continue;
      }
      sample(index, site_, false);
    }
  }
}

bool Rover::is_at_finish() const {
  const Router& router = ground_.true_router();
  if (!router.is_straight()) return router.time_to_finish(position()) == Ticks(0);
  const Position at = sites_.in_metres(position());
  return distance(at, router.finish().nearest(at)) <= 1e-6 * sites_.grid.x.metres;
}

bool Rover::has_left_by_finish() {
  if (!plan_.finish || plan_.finish->is_required || !is_at_finish()) return false;
  is_done_ = true;
  return true;
}

/// It takes the fastest way at the true speeds, which is the time that has been kept for it.
void Rover::leave_for_finish() {
  if (!plan_.finish || clock_.is_lost()) return;
  const Router& router = ground_.true_router();
  const Ticks way = router.time_to_finish(position());
  if (way > plan_.deadline - now()) return;
  is_leaving_ = true;
  if (!drive_to_finish(router)) return;
  log_.finished = now();
  tracer_.record(now(), "finish");
}

bool Rover::drive_to_finish(const Router& router) {
  if (router.is_straight()) {
    const Position goal = sites_.from_metres(router.finish().nearest(sites_.in_metres(position())));
    return drive_straight({goal, {}, {}}, router);
  }
  while (!is_at_finish()) {
    const std::uint32_t next = router.next_towards_finish(site_);
    const std::uint32_t label = ground_.terrain().label(next);
    const Heading heading = heading_between(sites_.cell(site_), sites_.cell(next));
    Leg leg{sites_.position(next), ground_.going(next, label).steps[heading], {}};
    if (!plan_.must_finish()) leg.spare = router.time_to_finish(leg.goal);
    if (!enter(next, label, heading, leg)) return false;
    note_place(true);
  }
  return true;
}

}  // namespace sortie
