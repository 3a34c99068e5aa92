#include "scenarios/worlds/expedition_instruments.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "environments/terrain/terrain_options.hpp"
#include "scenarios/worlds/expedition_options.hpp"
#include "scenarios/worlds/expedition_work.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr const char* outcome_name = "outcome";

void read_what(const Section& reads, const TerrainEnvironment& map, Instrument& instrument) {
  std::vector names(std::from_range, std::views::transform(map.layers, &MapLayer::name));
  if (map.has_outcomes) names.emplace_back(outcome_name);
  const Value& given = reads.value();
  const Value::List wanted = given.is<Value::List>() ? given.list() : Value::List{given};
  if (wanted == Value::List{"rocks"}) {
    instrument.reads_rocks = true;
    return;
  }
  if (wanted.empty() || given.is_null()) {
    names.emplace_back("rocks");
    reads.expected("at least one of " + listed(names) + "; or else `collects = true`");
  }
  if (std::ranges::contains(wanted, Value("rocks")))
    reads.fail("an instrument for rocks reads nothing else; give another for the rest");
  for (const Value& name : wanted) {
    if (!name.is<std::string>()) reads.expected("a layer's name, or a list of them");
    const std::size_t layer = std::ranges::find(names, name.text()) - names.begin();
    if (layer == names.size()) {
      reads.fail(fmt::format("the map has no layer `{}`. {}", name.text(),
                             suggestion(name.text(), names)));
    }
    if (std::ranges::count(wanted, name) > 1) reads.expected("each layer once");
    if (layer == map.layers.size()) {
      instrument.reads_outcome = true;
    } else {
      instrument.layers.push_back(layer);
    }
  }
}

void check_for_rocks(const Section& table, const Instrument& instrument,
                     const ExpeditionPlan& plan) {
  if (plan.rocks.size() == 0)
    table[instrument.collects ? "collects" : "reads"].fail("needs [rocks]");
  if (instrument.reads_outcome || !instrument.layers.empty())
    table["reads"].expected(R"("rocks" or nothing, since the instrument collects)");
  refuse_any(table, {"noise", "every"}, "does not apply to an instrument for rocks");
  if (instrument.collects)
    refuse_any(table, {"half_distance", "range"},
               "does not apply to an instrument that collects, which works at the rock");
  const double guess = 1.0 / plan.rewards.kinds.size();
  if (instrument.accuracy < guess - 0.005)
    table["accuracy"].expected(fmt::format("at least {:.3g}, which a guess would have", guess));
}

Instrument read_instrument(const std::string& name, const Section& table,
                           const ExpeditionMission& mission, const ExpeditionPlan& plan) {
  const auto options = read_options<InstrumentOptions>(table);
  if (!options.cost && !mission.sample_cost && !options.every)
    table["cost"].expected("the time that a reading takes");
  const RandomDuration cost = options.cost.value_or(
      options.every ? RandomDuration() : mission.sample_cost.value_or(RandomDuration()));
  Instrument instrument{.name = name,
                        .cost = cost.mean,
                        .bytes = options.bytes.value_or(mission.sample_bytes),
                        .uses = options.uses.value_or(unlimited_samples),
                        .noise = options.noise,
                        .every = options.every.value_or(0),
                        .cost_sd = cost.sd,
                        .power = options.power,
                        .priority = options.priority,
                        .needs_daylight = options.needs_daylight,
                        .collects = options.collects,
                        .accuracy = options.accuracy,
                        .half_distance = options.half_distance.value_or(HUGE_VAL),
                        .range = options.range.value_or(HUGE_VAL)};
  if (!options.collects || !options.reads.is_null())
    read_what(table["reads"], *plan.map, instrument);
  if (instrument.is_for_rocks()) check_for_rocks(table, instrument, plan);
  if (!instrument.reads_rocks)
    refuse_any(table, {"accuracy", "half_distance", "range"}, R"(needs reads = "rocks")");
  if (options.noise > 0 && instrument.layers.empty())
    table["noise"].fail("is for layers; an outcome is read exactly");
  return instrument;
}

void require_collector(const Section& instruments, const ExpeditionPlan& plan) {
  if (plan.rocks.size() > 0 && std::ranges::none_of(plan.instruments, &Instrument::collects))
    instruments.fail(
        "[rocks] needs a table such as [instruments.corer], with `collects = true` and its `cost`");
}

/// A layer that is known at some sweep points only, and never read, is there to ask what knowing it
/// is worth. Scoring it where it is not known would answer that wrongly.
void settle_layers(Settings& settings, ExpeditionPlan& plan) {
  plan.layers = plan.map->layers;
  bool has_aim =
      plan.rocks.size() > 0 || std::ranges::any_of(plan.instruments, &Instrument::reads_outcome);
  for (std::size_t i = 0; i < plan.layers.size(); ++i) {
    MapLayer& layer = plan.layers[i];
    if (layer.role != MapLayer::hidden) continue;
    const bool is_read = std::ranges::any_of(
        plan.instruments, [&](const auto& each) { return std::ranges::contains(each.layers, i); });
    has_aim |= is_read;
    if (!is_read && settings.sets({"environment", "layers", layer.name, "known"}))
      layer.role = MapLayer::unused;
  }
  if (!has_aim) settings.section("instruments").fail("none reads a hidden layer or the outcome");
}

}  // namespace

void InstrumentOptions::declare(Declarations& options) {
  options.add(
      "reads", reads,
      R"(A layer, a list of layers, or "outcome", at the nearest site; or "rocks". Required unless it collects.)");
  options.add("collects", collects,
              "It puts the rock at the rover's site into a tube. `uses` is the number of tubes.");
  options.add("cost", cost,
              "The time that a reading takes. Else mission.sample_cost; or 0, with `every`.");
  options.add("bytes", bytes, "The data that it makes. Else mission.sample_bytes.")
      .between(0, most_product_bytes)
      .in_units("bytes")
      .in_words("data per reading");
  options.add("uses", uses, "How often each rover can use it. Unlimited if not given.").at_least(0);
  options.add("noise", noise, "The standard deviation of a reading, in the layer's unit.")
      .between(0, 1e15);
  options.add("every", every, "It reads by itself after each so many metres of driving.")
      .at_least(1e-6)
      .in_units("m")
      .in_words("distance between readings");
  options.add("power", power, "What it draws while in use, on top of power.idle.")
      .between(0, most_watts)
      .in_units("W");
  options.add("priority", priority, "Data of a higher priority go to Earth first.")
      .between(-1000, 1000);
  options.add("needs_daylight", needs_daylight, "It works only during mission.daylight.");
  options
      .add("accuracy", accuracy, "The chance that it names a rock's kind rightly, from close by.")
      .between(0, 1);
  options
      .add("half_distance", half_distance,
           "Its lead over a guess halves in this distance from the rock.")
      .above(0)
      .in_units("m");
  options.add("range", range, "It cannot see rocks that are further away.")
      .at_least(0)
      .in_units("m");
}

void read_instruments(Settings& settings, ExpeditionPlan& plan) {
  const auto mission = settings.options<ExpeditionMission>("mission");
  const Section tables = settings.section("instruments");
  if (!plan.map->has_outcomes && plan.map->layers.empty() && plan.rocks.size() == 0) {
    const Section map = settings.section("environment");
    if (!plan.map->lacks_outcomes.empty()) map["outcome_column"].fail(plan.map->lacks_outcomes);
    map.fail("there is nothing to measure. Give a layer, `file`, `success` or [rocks]");
  }
  plan.names_instruments = !tables.value().is_null();
  if (plan.names_instruments) {
    if (!tables.value().is<Value::Table>() || tables.value().table().empty() ||
        tables.value().table().size() > most_instruments) {
      tables.expected("from 1 to 100 tables such as [instruments.spectrometer]");
    }
    for (const auto& [name, value] : tables.value().table())
      plan.instruments.push_back(read_instrument(name, tables[name], *mission, plan));
  }
  require_collector(tables, plan);
  if (!plan.names_instruments) {
    if (!plan.map->has_outcomes) {
      tables.fail(
          "the map has layers and no outcomes, so give a table such as [instruments.spectrometer], "
          "with the layer that it `reads` and its `cost`");
    }
    if (!mission->sample_cost)
      settings.section("mission")["sample_cost"].expected("the time to take a sample");
    plan.instruments = {{.name = "sampler",
                         .reads_outcome = true,
                         .cost = mission->sample_cost->mean,
                         .bytes = mission->sample_bytes,
                         .cost_sd = mission->sample_cost->sd}};
  }
  settle_layers(settings, plan);
}

}  // namespace sortie
