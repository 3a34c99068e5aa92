#include "agents/models/rover/territory.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sortie {
namespace {

constexpr double most_stops_undivided = 400;

/// `count` equal slices along that axis, from the end that is nearer to `at`.
std::vector<Share> slices(Share share, Coordinate along, std::size_t count, Position at) {
  const bool is_reversed =
      at.*along > std::midpoint(share.bounds.low.*along, share.bounds.high.*along);
  std::vector<Share> parts;
  for (; count > 1; --count) {
    auto [lower, upper] = share.cut(along, 1.0 / count);
    parts.push_back(std::move(lower));
    share = std::move(upper);
  }
  parts.push_back(std::move(share));
  if (is_reversed) std::ranges::reverse(parts);
  return parts;
}

}  // namespace

Territory::Territory(const RoverBriefing& briefing, const InstrumentSet& instruments,
                     const void* owner, const RoverView& view, Aims aims,
                     std::span<const std::uint32_t> read)
    : briefing_(briefing),
      instruments_(instruments),
      owner_(owner),
      end_(view.time + view.time_left),
      most_stops_(instruments.stops_left(view)) {
  if (briefing.map.sites().is_scattered()) left_out_.assign_range(read);
  std::ranges::sort(left_out_);
  const double bytes = instruments.stop_bytes(view);
  if (aims.minds_relay && briefing.downlink_bytes < HUGE_VAL &&
      briefing.downlink_bytes >= std::max(bytes, 1.0)) {
    is_held_back_ = true;
    end_ = std::min(end_, briefing.last_downlink);
    most_stops_ = std::min(most_stops_, std::floor(briefing.downlink_bytes / bytes));
  }
  const std::shared_ptr<const Share> share = own_share(briefing, instruments);
  if (share->sample.empty() || end_ <= view.time) return;
  // The stops decide how long a leg is, and that how much time waits take.
  for (int round = 0; round < 3; ++round) {
    stops_ = count_stops(*share, view, round == 0 ? Forecast::Pace() : pace(view, end_));
    leg_ = std::sqrt(share->ground / std::max(stops_, 1.0)) * share->pace;
  }
  if (stops_ <= std::max(most_stops_undivided, aims.stops_in_a_part)) {
    parts_ = {*share};
  } else {
    cut_into_parts(*share, std::ceil(stops_ / aims.stops_in_a_part), view);
  }
}

/// A tour of n stops spread evenly over an area A is about √(nA) long.
double Territory::count_stops(const Share& share, const RoverView& view,
                              Forecast::Pace pace) const {
  const double seconds = to_seconds(end_ - view.time);
  const double crossing =
      std::sqrt(share.ground) * (share.pace + instruments_.seconds_per_metre()) * pace.driving;
  const double stop = to_seconds(instruments_.stop_time(view)) * pace.measuring;
  const double root =
      2 * seconds / (crossing + std::sqrt(crossing * crossing + 4 * stop * seconds));
  return std::min({root * root, most_stops_, share.sites});
}

/// In bands, to and fro.
void Territory::cut_into_parts(const Share& share, double count, const RoverView& view) {
  const Coordinate along = share.bounds.longer_side();
  const Coordinate across = along == &Position::x ? &Position::y : &Position::x;
  const double shape = share.bounds.length(along) / share.bounds.length(across);
  const double bands = std::clamp(std::round(std::sqrt(count * shape)), 1.0, std::max(count, 1.0));
  const auto in_band = static_cast<std::size_t>(std::max(1.0, std::ceil(count / bands)));
  Position at = briefing_.map.sites().in_metres(view.position);
  for (Share& band : slices(share, along, static_cast<std::size_t>(bands), at)) {
    parts_.append_range(slices(std::move(band), across, in_band, at));
    at = part_way(parts_.back().bounds.low, parts_.back().bounds.high, 0.5);
  }
  for (Share& part : parts_) part.is_part = true;
  std::erase_if(parts_, [](const Share& part) { return part.sample.empty(); });
}

bool Territory::advance(const RoverView& view) {
  while (parts_entered_ < parts_.size() && view.time < end_) {
    const Share& part = parts_[parts_entered_];
    const auto parts_left = static_cast<std::int64_t>(parts_.size() - parts_entered_);
    const Position last = briefing_.map.sites().from_metres(parts_.back().sample.front());
    const Ticks way_home =
        parts_left > 1 && briefing_.must_finish
            ? to_ticks(std::min(to_seconds(briefing_.map.router().time_to_finish(last)) *
                                    pace(view, end_).driving,
                                to_seconds(end_ - view.time)))
            : Ticks(0);
    part_end_ = view.time + (end_ - view.time - way_home) / parts_left;
    const double own_stops =
        std::min(std::ceil(most_stops_ / parts_.size()), instruments_.stops_left(view));
    stops_kept_ = std::min(instruments_.stops_left(view), 1e15) - std::min(own_stops, 1e15);

    const Position at = briefing_.map.sites().in_metres(view.position);
    const auto [low, high] = part.bounds;
    inputs_ = {at.x, at.y, low.x, low.y, high.x, high.y, even_stops()};
    inputs_.append_range(left_out_);
    // Policies share the first part's grid, which has a place of its own. Later ones take turns.
    const std::size_t place =
        (view.time > Ticks(0) ? 4 : 0) + (parts_.size() > 1 ? 2 : 0) + (is_held_back_ ? 1 : 0);
    grid_ = briefing_.memo.recall<PlanningGrid>(
        instruments_.identity(), 8 * briefing_.rover + place, inputs_,
        [&] { return PlanningGrid(briefing_, instruments_, part, even_stops(), view, left_out_); });
    inputs_.insert(inputs_.end(), {to_seconds(view.time), to_seconds(part_end_), own_stops,
                                   to_seconds(instruments_.stop_time(view))});
    inputs_.append_range(view.forecast.state());
    inputs_.push_back(leg_);
    number_ = (2 * parts_entered_++ +
               (parts_left == std::ssize(parts_) && view.time > Ticks(0) ? 1 : 0)) *
                  briefing_.starts.size() +
              briefing_.rover;
    if (!grid_->stops.empty()) return true;
  }
  return false;
}

Trip Territory::trip(const RoverView& view) const {
  const Position at = briefing_.map.sites().in_metres(view.position);
  const std::optional<Node> node = grid_->node_at(at);
  const bool has_moved = node && grid_->sites[*node] == view.site && at != grid_->places.back();
  Trip trip{grid_.get(), has_moved ? *node : grid_->entry(), to_seconds(part_end_ - view.time),
            to_seconds(instruments_.stop_time(view)),
            std::min(instruments_.stops_left(view), 1e15) - stops_kept_};
  trip.drive_factor += instruments_.seconds_per_metre() / grid_->pace;
  trip.seconds_after = to_seconds(view.time + view.time_left - end_ - view.forecast.time_in_hand());
  trip.pace = pace(view, part_end_);
  if (parts_entered_ < parts_.size()) trip.onward = parts_[parts_entered_].bounds;
  if (instruments_.only_reads_on_the_way()) {
    trip.reading_spacing = instruments_.reading_spacing();
    const double metres = trip.seconds / (grid_->pace * trip.driving());
    trip.most_stops = std::max(4.0, metres / std::max(trip.reading_spacing, grid_->spacing / 2));
  }
  return trip;
}

}  // namespace sortie
