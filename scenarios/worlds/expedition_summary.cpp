#include "scenarios/worlds/expedition_summary.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/expedition/route.hpp"

namespace sortie {
namespace {

std::string describe_routes(const ExpeditionPlan& plan) {
  if (plan.routes.front().empty()) return " roaming at random";
  std::int64_t cells = 0;
  for (const std::vector<MapCell>& route : plan.routes) cells += count_steps(route);
  return fmt::format(" on {} of route{}", counted(cells, "cell"),
                     plan.repeats_routes ? ", repeated" : "");
}

std::string describe_rovers(const ExpeditionPlan& plan, bool has_followers) {
  const std::string rovers =
      counted(plan.rovers(), "rover") + (has_followers ? describe_routes(plan) : "");
  const Going& usual = plan.driving.classes.back();
  if (plan.map->sites.is_scattered()) {
    return fmt::format(
        "{}; at rovers.speed the map's longer side takes {}", rovers,
        readable(to_ticks(std::min(plan.map->sites.longer_side() / usual.speed, longest_seconds))));
  }
  const auto [across, along, slanted] = usual.steps;
  return fmt::format("{}; at {} a cell takes {}{}", rovers,
                     plan.map->has_elevation ? "full speed" : "rovers.speed", readable(across),
                     across == along ? "" : " along x, and " + readable(along) + " along y");
}

std::string describe_obstacles(Ground& ground) {
  const Router& router = ground.known().router();
  const Position start = ground.starts().front();
  const std::uint32_t island = router.island(ground.sites().nearest(start));
  double closed = 0;
  double in_reach = 0;
  for (std::uint32_t site = 0; site < ground.sites().size(); ++site) {
    closed += router.island(site) == 0 ? 1 : 0;
    in_reach += router.island(site) == island ? 1 : 0;
  }
  const double percent = 100.0 / ground.sites().size();
  return fmt::format(
      "{}{:.1f}% of the map is closed, and {:.1f}% can be reached from ({:.10g}, {:.10g})",
      ground.has_fixed_obstacles() ? "" : "in trial 0, ", closed * percent, in_reach * percent,
      start.x, start.y);
}

std::string describe_instrument(const ExpeditionPlan& plan, const Instrument& instrument) {
  std::vector<std::string> names;
  names.reserve(instrument.layers.size() + 1);
  for (const std::size_t layer : instrument.layers) names.push_back(plan.layers[layer].name);
  if (instrument.reads_outcome) names.emplace_back("the outcome");
  if (instrument.reads_rocks) names.emplace_back("a rock's kind");
  if (instrument.collects) {
    return fmt::format("{} collects a rock in {}{}", instrument.name, readable(instrument.cost),
                       instrument.uses == unlimited_samples
                           ? ""
                           : ", and has " + counted(instrument.uses, "tube"));
  }
  return fmt::format("{} reads {} in {}{}", instrument.name, listed(names, "and"),
                     readable(instrument.cost),
                     instrument.every > 0 ? fmt::format(", every {} m", instrument.every) : "");
}

std::string describe_rocks(const ExpeditionPlan& plan, Ground& ground) {
  const Router& router = ground.known().router();
  const auto is_cut_off = [&](const Rock& rock) {
    return std::ranges::none_of(ground.starts(), [&](Position start) {
      return router.island(ground.sites().nearest(start)) == router.island(rock.site);
    });
  };
  const auto cut_off = std::ranges::count_if(ground.rocks(), is_cut_off);
  return fmt::format(
      "{} of {}{}", counted(plan.rocks.size(), "rock"), counted(plan.rewards.kinds.size(), "kind"),
      cut_off == 0 ? ""
                   : fmt::format("; {}no rover can reach {} of them",
                                 ground.has_fixed_obstacles() ? "" : "in trial 0, ", cut_off));
}

std::string describe_power(const ExpeditionPlan& plan) {
  const BatteryPlan& power = plan.work.battery;
  const double sunshine =
      power.solar * 2 / std::numbers::pi * to_seconds(power.daylight.end - power.daylight.start);
  const double spare = (power.generator - power.idle) * to_seconds(power.day) + sunshine;
  const std::string line =
      fmt::format("the battery has {:.4g} Wh above its reserve, and {} {:.4g} Wh a day at rest",
                  (power.capacity - power.reserve) / joules_per_watt_hour,
                  spare < 0 ? "loses" : "gains", std::abs(spare) / joules_per_watt_hour);
  const Ticks life = Battery(power).lasts_until(plan.deadline);
  return life == plan.deadline
             ? line
             : line + "; even a rover that does nothing is lost after " + readable(life);
}

std::string describe_relay(const ExpeditionPlan& plan) {
  if (!plan.relay) return "no relay: data reach Earth at once";
  const RelayPlan& relay = *plan.relay;
  if (relay.useful_time == Ticks(0))
    return "nothing can reach Earth: no pass starts a light time before the deadline";
  const std::string passes =
      relay.passes.from(Ticks(0)).end == never
          ? "always in view"
          : counted(relay.passes.count_before(relay.last_useful), "pass", "passes") + " in time";
  const double bytes = to_seconds(relay.useful_time) * relay.bandwidth;
  const auto sample = std::max<std::int64_t>(plan.instruments[plan.sampler()].bytes, 1);
  return fmt::format("{}, {} in all: room for {:.4g} bytes, or {:.0f} samples", passes,
                     readable(relay.useful_time), bytes, std::floor(bytes / sample));
}

}  // namespace

std::vector<std::string> describe_expedition(const ExpeditionPlan& plan, Ground& ground,
                                             bool has_followers) {
  std::vector<std::string> lines = plan.map->describe();
  lines.push_back(describe_rovers(plan, has_followers));
  if (ground.has_obstacles()) lines.push_back(describe_obstacles(ground));
  for (std::size_t i = 0; plan.names_instruments && i < plan.instruments.size(); ++i)
    lines.push_back(describe_instrument(plan, plan.instruments[i]));
  if (plan.rocks.size() > 0) lines.push_back(describe_rocks(plan, ground));
  if (plan.work.has_battery) lines.push_back(describe_power(plan));
  lines.push_back(describe_relay(plan));
  if (!plan.stops) return lines;
  lines.push_back(fmt::format("a raster stop takes up to {} and makes up to {}",
                              readable(plan.stops->most_time()),
                              counted(plan.stops->most_bytes(), "byte")));
  lines.append_range(plan.stops->environment->describe());
  return lines;
}

}  // namespace sortie
