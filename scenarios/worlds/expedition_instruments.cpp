#include "scenarios/worlds/expedition_instruments.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "scenarios/worlds/expedition_options.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr const char* outcome_name = "outcome";

void read_what(const Section& reads, const TerrainEnvironment& map, Instrument& instrument) {
  std::vector names(std::from_range, std::views::transform(map.layers, &MapLayer::name));
  if (map.has_outcomes) names.emplace_back(outcome_name);
  const Value& given = reads.value();
  const Value::List wanted = given.is<Value::List>() ? given.list() : Value::List{given};
  if (wanted.empty()) reads.expected("at least one of " + listed(names));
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

Instrument read_instrument(const std::string& name, const Section& table,
                           const ExpeditionMission& mission, const TerrainEnvironment& map) {
  const auto options = read_options<InstrumentOptions>(table);
  if (!options.cost && !mission.sample_cost && !options.every)
    table["cost"].expected("the time that a reading takes");
  Instrument instrument{.name = name,
                        .cost = options.cost.value_or(
                            options.every ? Ticks(0) : mission.sample_cost.value_or(Ticks(0))),
                        .bytes = options.bytes.value_or(mission.sample_bytes),
                        .uses = options.uses.value_or(unlimited_samples),
                        .noise = options.noise,
                        .every = options.every.value_or(0)};
  read_what(table["reads"], map, instrument);
  if (options.noise > 0 && instrument.layers.empty())
    table["noise"].fail("is for layers; an outcome is read exactly");
  return instrument;
}

/// A layer that is known at some sweep points only, and never read, is there to ask what knowing it
/// is worth. Scoring it where it is not known would answer that wrongly.
void settle_layers(Settings& settings, ExpeditionPlan& plan) {
  plan.layers = plan.map->layers;
  bool has_aim = std::ranges::any_of(plan.instruments, &Instrument::reads_outcome);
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

void read_instruments(Settings& settings, ExpeditionPlan& plan) {
  const auto mission = settings.options<ExpeditionMission>("mission");
  const Section tables = settings.section("instruments");
  plan.names_instruments = !tables.value().is_null();
  if (plan.names_instruments) {
    if (!tables.value().is<Value::Table>() || tables.value().table().empty() ||
        tables.value().table().size() > most_instruments) {
      tables.expected("from 1 to 100 tables such as [instruments.spectrometer]");
    }
    for (const auto& [name, value] : tables.value().table())
      plan.instruments.push_back(read_instrument(name, tables[name], *mission, *plan.map));
  } else {
    if (!plan.map->has_outcomes) {
      tables.fail(
          "the map has layers and no outcomes, so give a table such as [instruments.spectrometer], "
          "with the layer that it `reads` and its `cost`");
    }
    if (!mission->sample_cost)
      settings.section("mission")["sample_cost"].expected("the time to take a sample");
    plan.instruments = {{"sampler", {}, true, *mission->sample_cost, mission->sample_bytes}};
  }
  settle_layers(settings, plan);
}

}  // namespace sortie
