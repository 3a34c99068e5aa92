// Metrics written in Python. sortie/_metrics.py turns what is handed over here into their records.

#include <ranges>

#include <pybind11/stl.h>

#include "apps/python/components.hpp"
#include "sim/expedition/record.hpp"
#include "sim/metric.hpp"
#include "sim/raster/record.hpp"

namespace sortie {
namespace {

template <class T, class Range, class Number>
py::bytes numbers_of(const Range& items, const Number& number) {
  return to_bytes(std::vector<T>(std::from_range, std::views::transform(items, number)));
}

py::tuple facts_of(const TransectRecord& record) {
  return py::make_tuple(
      record.samples, record.encounters, to_seconds(record.time_used), to_seconds(record.scored_at),
      to_bytes(record.truth), to_bytes(record.estimates), to_bytes(record.samples_taken),
      to_bytes(record.samples_since_change), numbers_of<double>(record.alarms, to_seconds),
      record.false_alarms, record.first_change.transform(to_seconds));
}

py::tuple facts_of(const RasterRecord& record) {
  const Raster& raster = record.raster();
  return py::make_tuple(
      raster.channels, to_bytes(raster.counts), to_bytes(raster.positions),
      to_bytes(record.measurements->quick_scan().values),
      numbers_of<std::int64_t>(record.picks, &Pick::point), to_bytes(record.reading_values),
      numbers_of<double>(record.picks, [](const Pick& pick) { return to_seconds(pick.time); }),
      to_seconds(record.time_used));
}

py::list readings_of(const ExpeditionRecord& record) {
  const ExpeditionPlan& plan = *record.plan;
  const Ticks time = record.collected.samples.scored_at;
  py::list rows;
  for (const auto [rover, log] : std::views::enumerate(record.log->rovers)) {
    for (const Product& product : log.products) {
      if (product.kind != Product::sample || product.made > time) continue;
      record.log->each_reading(plan, rover, product, [&](const Reading& reading) {
        const Position at = reading.position(record.ground->known());
        rows.append(py::make_tuple(reading.rover, to_seconds(reading.time), at.x, at.y,
                                   reading.site, reading.rock ? std::int64_t{*reading.rock} : -1,
                                   plan.instruments[reading.instrument].name,
                                   reading.layer_name(plan.layers), reading.value,
                                   product.sent + plan.light_time() <= time));
      });
    }
  }
  return rows;
}

py::tuple facts_of(const ExpeditionRecord& record) {
  const Ground& ground = *record.ground;
  const Terrain& terrain = ground.terrain();
  const Sites& sites = ground.sites();
  py::dict layers;
  for (const auto [layer, values] : std::views::zip(record.plan->layers, terrain.layers))
    layers[py::str(layer.name)] = to_bytes(*values);
  const auto all_sites = std::views::iota(0U, static_cast<std::uint32_t>(sites.size()));
  const std::vector positions(std::from_range, std::views::transform(all_sites, [&](auto site) {
                                return sites.position(site);
                              }));
  const auto all_rocks = std::views::iota(0UZ, record.plan->rocks.size());
  return py::make_tuple(
      to_seconds(record.collected.samples.scored_at), to_seconds(record.time_use.clock),
      record.time_use.metres, readings_of(record), to_bytes(positions),
      sites.is_scattered() ? py::object(py::none())
                           : py::make_tuple(sites.grid.y.cells, sites.grid.x.cells),
      layers, terrain.elevation ? to_bytes(*terrain.elevation) : py::bytes(),
      numbers_of<std::int64_t>(all_rocks, [&](auto rock) { return ground.rock_kind(rock); }),
      record.science_value);
}

template <class Record>
std::function<double(const void*)> measure_with(const Shared& function) {
  return [function](const void* record) {
    return in_python([&] {
      return call(*function, facts_of(*static_cast<const Record*>(record))).template cast<double>();
    });
  };
}

void register_metric(const std::string& world, const std::string& name, const std::string& summary,
                     const std::string& unit, const std::string& better, py::function measure,
                     py::function fingerprint) {
  const std::map<std::string, decltype(&measure_with<TransectRecord>)> worlds{
      {TransectRecord::family, measure_with<TransectRecord>},
      {RasterRecord::family, measure_with<RasterRecord>},
      {ExpeditionRecord::family, measure_with<ExpeditionRecord>}};
  const Column column{name, unit,
                      better == "lower"    ? Better::lower
                      : better == "higher" ? Better::higher
                                           : Better::neither};
  Entry added = Entry::holding(Role::metric, world, {name, summary},
                               Metric{column, worlds.at(world)(share(std::move(measure)))});
  added.current_checksum = [fingerprint = share(std::move(fingerprint))] {
    return in_python([&] { return "Python " + call(*fingerprint).cast<std::string>(); });
  };
  register_python_entry(std::move(added));
}

/// Entries keep their places, as others point to them.
void remove_metric(const std::string& world, const std::string& name) {
  const_cast<Entry&>(*Registry::instance().find(Role::metric, name, world)) = {
      Role::removed, "", {}};
}

}  // namespace

void bind_metrics(py::module_& module) {
  module.def("register_metric", register_metric);
  module.def("remove_metric", remove_metric);
}

}  // namespace sortie
