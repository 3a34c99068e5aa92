#include "scenarios/worlds/expedition_plan.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "environments/class_lists.hpp"
#include "scenarios/worlds/expedition_driving.hpp"
#include "scenarios/worlds/expedition_instruments.hpp"
#include "scenarios/worlds/expedition_rocks.hpp"
#include "scenarios/worlds/expedition_work.hpp"
#include "sim/config/errors.hpp"
#include "sim/expedition/route.hpp"
#include "sim/raster/scan.hpp"
#include "sim/transect/course.hpp"

namespace sortie {
namespace {

constexpr std::int64_t most_passes = 1'000'000;

void read_mission(Settings& settings, ExpeditionPlan& plan) {
  const auto mission = settings.options<ExpeditionMission>("mission");
  plan.deadline = mission->time_budget.value_or(Ticks(0));
  plan.sample_budget = mission->sample_budget.value_or(unlimited_samples);
  if (mission->mode == "shared") plan.mode = OperatingMode::shared;
  if (mission->mode == "ground") plan.mode = OperatingMode::ground;
  plan.rewards.decay = std::log(1 / mission->discount) / to_seconds(mission->discount_time);

  const auto analysis = settings.options<ExpeditionAnalysis>("analysis");
  plan.checkpoints = analysis->checkpoints;
  plan.hoeffding_delta = analysis->hoeffding_delta;

  const auto ground = settings.options<GroundOptions>("ground");
  plan.planning_delay = ground->planning_delay;
  plan.plan_length = ground->plan_length;
  plan.request_bytes = ground->request_bytes;
}

void read_rovers(Settings& settings, ExpeditionPlan& plan) {
  const auto rovers = settings.options<RoverOptions>("rovers");
  read_driving(*rovers, settings.section("rovers"), plan);
  if (plan.mode != OperatingMode::ground && rovers->processor_speed) {
    plan.decision_time = to_ticks(rovers->decision_work / *rovers->processor_speed);
  }
  plan.storage_bytes = rovers->storage;
  plan.drops_when_full = rovers->when_full == "drop";
}

void read_relay(Settings& settings, ExpeditionPlan& plan) {
  const Section mission = settings.section("mission");
  if (settings.section("relay").value().is_null()) {
    const char* why = "needs a [relay]. Without one, data reach Earth at once";
    if (plan.mode != OperatingMode::onboard) mission["mode"].fail(why);
    if (plan.storage_bytes) settings.section("rovers")["storage"].fail(why);
    return;
  }
  const auto relay = settings.options<RelayOptions>("relay");
  for (const Instrument& instrument : plan.instruments) {
    if (instrument.bytes > 0 || (instrument.collects && !instrument.reads_rocks)) continue;
    (plan.names_instruments ? settings.section("instruments")[instrument.name]["bytes"]
                            : mission["sample_bytes"])
        .expected("at least 1 byte, since samples go through the relay");
  }
  plan.relay = {relay->bandwidth, relay->light_time, relay->schedule()};
  if (const std::int64_t passes = plan.relay->passes.count_before(plan.deadline);
      passes > most_passes) {
    settings.section("relay")["period"].fail(fmt::format("gives {}; the limit is {}",
                                                         counted(passes, "pass", "passes"),
                                                         counted(most_passes, "pass", "passes")));
  }
  plan.relay->passes.each_before(plan.deadline - plan.light_time(), [&](Interval pass) {
    plan.relay->useful_time += pass.end - pass.start;
    plan.relay->last_useful = pass.end;
  });
}

void read_stops(Settings& settings, ExpeditionPlan& plan) {
  const Section table = settings.section("stops");
  if (table.value().is_null()) return;
  const auto options = settings.options<StopOptions>("stops");
  RasterStops& stops = plan.stops.emplace();
  stops.stops_at.resize(plan.map->classes.size());
  for (const std::string& name : options->classes) {
    stops.stops_at[find_class(table["classes"], name, plan.map->classes)] = true;
  }
  stops.scan = options->scan;
  stops.environment = settings.environment_at<RasterEnvironment>({"stops", "environment"});
  stops.scan.most_points = stops.environment->most_points();
  stops.scan.check_fits(table, stops.scan.most_points);

  const auto raster = stops.environment->draw({settings.seed(), 0});
  stops.has_one_channel = raster->channels.size() == 1;
  const RasterBriefing briefing = brief(stops.scan, *raster, {{}, Purpose("check")});
  const KeyPath policy{"stops", "policy"};
  if (stops.scan.is_pool()) {
    stops.policy = settings.policy_at<PoolPolicy>(policy, briefing).maker;
  } else {
    stops.policy = settings.policy_at<RasterStreamPolicy>(policy, briefing).maker;
  }

  if (!options->classes.empty() && stops.most_time() > plan.deadline) {
    table.fail(fmt::format("one scan may take {}, so none would start in a mission of {}",
                           readable(stops.most_time()), readable(plan.deadline)));
  }
  stops.point_bytes = options->point_bytes;
  stops.sample_bytes = options->sample_bytes;
  if (stops.most_bytes() > most_product_bytes) {
    table.fail("one scan may make at most " + counted(most_product_bytes, "byte"));
  }
}

void check_storage(const ExpeditionPlan& plan, const Section& storage) {
  const std::int64_t sample = std::ranges::max(plan.instruments, {}, &Instrument::bytes).bytes;
  const std::int64_t scan = plan.stops ? plan.stops->most_bytes() : 0;
  if (!plan.storage_bytes || *plan.storage_bytes >= sample + scan) return;
  storage.expected(fmt::format("at least {}, the size of one sample{}",
                               counted(sample + scan, "byte"), scan > 0 ? " and its scan" : ""));
}

void check_readings_on_the_way(const ExpeditionPlan& plan, const Section& instruments) {
  const double speed = std::ranges::max(plan.driving.classes, {}, &Going::speed).speed;
  for (const Instrument& instrument : plan.instruments) {
    if (instrument.every == 0) continue;
    const double each =
        to_seconds(plan.deadline) / (instrument.every / speed + to_seconds(instrument.cost));
    const double readings =
        plan.rovers() * std::min<double>(each, std::min(instrument.uses, plan.sample_budget));
    if (readings <= most_products) continue;
    instruments[instrument.name]["every"].fail(
        fmt::format("allows the rovers {:.3g} readings in one mission; the limit is {}", readings,
                    counted(most_products, "reading")));
  }
}

}  // namespace

void check_route_size(const ExpeditionPlan& plan, const Section& time_budget) {
  Ticks step = longest_time;
  for (const Going& going : plan.driving.classes)
    step = std::min({step, going.steps[along_x], going.steps[along_y]});
  const bool asks = plan.mode == OperatingMode::ground;
  const Ticks site =
      step + (asks ? 2 * plan.light_time() + plan.planning_delay.mean : plan.decision_time);

  std::int64_t sites = 0;
  std::int64_t products = 0;
  for (const std::vector<MapCell>& route : plan.routes) {
    std::int64_t own = plan.deadline / site;
    if (!route.empty() && !plan.repeats_routes) own = std::min(own, count_steps(route));
    sites += own;
    products += asks
                    ? own
                    : std::min({own, plan.deadline / (site + plan.instruments[plan.sampler()].cost),
                                plan.sample_budget});
  }
  const auto check = [&](std::int64_t count, std::int64_t most, const char* noun) {
    if (count <= most) return;
    time_budget.fail(fmt::format("allows the rovers {} in one mission; the limit is {}",
                                 counted(count, noun), counted(most, noun)));
  };
  check(sites, most_encounters, "encounter");
  check(products, most_products, asks ? "request" : "sample");
}

ExpeditionPlan read_expedition_plan(Settings& settings) {
  ExpeditionPlan plan;
  plan.map = settings.environment<TerrainEnvironment>();
  read_mission(settings, plan);
  read_rocks(settings, plan);
  read_instruments(settings, plan);
  read_rovers(settings, plan);
  read_work_rules(settings, plan);
  read_relay(settings, plan);
  read_stops(settings, plan);
  check_storage(plan, settings.section("rovers")["storage"]);
  check_readings_on_the_way(plan, settings.section("instruments"));
  return plan;
}

}  // namespace sortie
