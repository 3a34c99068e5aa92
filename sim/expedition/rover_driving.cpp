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

Ticks Rover::last_moment(Position at) const {
  if (!plan_.must_finish()) return plan_.deadline;
  return plan_.deadline - ground_.true_router().time_to_finish(at);
}

void Rover::perform(const RouteStep& step) {
  if (!step.heading) {
    is_done_ = !drive_to(sites_.position(step.site), plan_.decision_time + step.reserve,
                         ground_.known().router());
  } else {
    const Ticks last = plan_.finish ? last_moment(sites_.position(step.site)) : plan_.deadline;
    Ticks slack = last - now() - ground_.going(step.site, step.label).steps[*step.heading] -
                  plan_.decision_time - step.reserve;
    is_done_ = slack < Ticks(0);
    if (is_done_) return;
    enter(step.site, step.label, *step.heading, slack);
    if (overview_ != nullptr) overview_->drove(position(), step.is_corner);
  }
  if (!has_left_by_finish() && !is_done_ && step.is_stop) arrive(step.reserve);
}

void Rover::perform(const Drive& drive) {
  is_done_ = !drive_to({drive.x, drive.y}, plan_.decision_time, ground_.known().router());
  if (!has_left_by_finish() && !is_done_) arrive(Ticks(0));
}

bool Rover::drive_to(Position goal, Ticks spare, const Router& router) {
  const Ticks planned = router.time(position(), goal);
  if (planned == never) return false;
  Ticks slack = last_moment(goal) - now() - spare;
  if (router.is_straight()) {
    if (planned > slack) return false;
    drive_straight(goal, slack - planned, router);
    return true;
  }

  std::vector<RouteStep> steps;
  std::uint32_t last_move = 0;
  for (const std::uint32_t site : router.search().path(site_, sites_.nearest(goal))) {
    const std::uint32_t before = steps.empty() ? site_ : steps.back().site;
    const Heading heading = heading_between(sites_.cell(before), sites_.cell(site));
    if (!steps.empty()) steps.back().is_corner = site - before != last_move;
    last_move = site - before;
    steps.push_back({site, ground_.terrain().label(site), heading, false, true, {}});
    slack -= ground_.going(site, steps.back().label).steps[heading];
    if (slack < Ticks(0)) return false;
  }
  if (slack < Ticks(0)) return false;
  for (const RouteStep& step : steps) {
    enter(step.site, step.label, *step.heading, slack);
    if (overview_ != nullptr) overview_->drove(position(), step.is_corner);
    if (has_left_by_finish()) break;
  }
  return true;
}

void Rover::drive_straight(Position goal, Ticks slack, const Router& router) {
  const Position from = position();
  if (plan_.finish && !plan_.finish->is_required && !is_at_finish()) {
    goal = part_way(from, goal,
                    first_touch(sites_.in_metres(from), sites_.in_metres(goal), router.finish()));
  }
  const double length = sites_.metres_between(from, goal);
  for (double driven = 0; driven < length;) {
    double next = length;
    for (const auto& [instrument, metres] : due_) next = std::min(next, driven + metres);
    spend(Activity::drive, router.time_for(next) - router.time_for(driven), next - driven);
    move_to(part_way(from, goal, next / length));
    read_on_the_way(next - driven, slack);
    driven = next;
  }
  if (overview_ != nullptr) overview_->drove(position(), true);
}

void Rover::move_to(Position at) {
  site_ = sites_.nearest(at);
  off_site_ = at;
  label_ = ground_.terrain().label(site_);
  has_scanned_here_ = false;
}

double Rover::step_length(Heading heading) const {
  return distance({}, {heading == along_y ? 0 : sites_.grid.x.metres,
                       heading == along_x ? 0 : sites_.grid.y.metres});
}

void Rover::enter(std::uint32_t site, std::uint32_t label, Heading heading, Ticks& slack) {
  const double metres = step_length(heading);
  spend(Activity::drive, ground_.going(site, label).steps[heading], metres);
  site_ = site;
  off_site_.reset();
  label_ = label;
  has_scanned_here_ = false;
  if (!due_.empty()) read_on_the_way(metres, slack);
}

/// A reading for which there is no time, room, use or value is left out.
void Rover::read_on_the_way(double metres, Ticks& slack) {
  for (auto& [index, left] : due_) {
    const Instrument& instrument = plan_.instruments[index];
    for (left -= metres; left <= hair * std::max(1.0, metres); left += instrument.every) {
      if (instrument.cost > slack || uses_left_[index] == 0 || !budget_.has_samples() ||
          !ground_.can_measure(instrument, site_, label_) ||
          (storage_ && !plan_.drops_when_full && !storage_->has_room(instrument.bytes))) {
        continue;
      }
      slack -= instrument.cost;
      sample(index, false);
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
  if (!plan_.finish) return;
  const Router& router = ground_.true_router();
  Ticks slack = plan_.deadline - now() - router.time_to_finish(position());
  if (slack < Ticks(0)) return;
  if (router.is_straight()) {
    drive_straight(sites_.from_metres(router.finish().nearest(sites_.in_metres(position()))), slack,
                   router);
  }
  while (!router.is_straight() && !is_at_finish()) {
    const std::uint32_t next = router.next_towards_finish(site_);
    enter(next, ground_.terrain().label(next),
          heading_between(sites_.cell(site_), sites_.cell(next)), slack);
    if (overview_ != nullptr) overview_->drove(position(), true);
  }
  log_.finished = now();
  tracer_.record(now(), "finish");
}

}  // namespace sortie
