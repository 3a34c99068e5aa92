#include "scenarios/worlds/expedition_tables.hpp"

#include <ranges>

#include "sim/expedition/record.hpp"

namespace sortie {

TableLayout readings_layout(const ExpeditionPlan& plan) {
  Column instrument{"instrument"};
  for (const Instrument& each : plan.instruments)
    instrument.names[name_code(each.name)] = each.name;
  Column layer{"layer"};
  for (const char* name : {"outcome", "rocks"}) layer.names[name_code(name)] = name;
  for (const MapLayer& each : plan.layers) layer.names[name_code(each.name)] = each.name;
  return {"readings",
          {{"rover"}, {"time", "s"}, {"x"}, {"y"}, instrument, layer, {"value"}, {"delivered"}}};
}

void list_readings(const ExpeditionPlan& plan, Ground& ground, const ExpeditionLog& log,
                   std::vector<double>& rows) {
  for (std::size_t rover = 0; rover < log.rovers.size(); ++rover) {
    for (const Product& product : log.rovers[rover].products) {
      if (product.kind != Product::sample) continue;
      const bool is_delivered = product.sent + plan.light_time() <= plan.deadline;
      log.each_reading(plan, rover, product, [&](const Reading& reading) {
        if (reading.layer == Reading::collected) return;
        const Position at = reading.position(ground.known());
        rows.insert(rows.end(), {rover + 1.0, to_seconds(product.made), at.x, at.y,
                                 name_code(plan.instruments[product.instrument].name),
                                 name_code(reading.layer_name(plan.layers)), reading.value,
                                 is_delivered ? 1.0 : 0.0});
      });
    }
  }
}

TableLayout rocks_layout(const ExpeditionPlan& plan) {
  Column kind{"kind"};
  for (const std::string& name : plan.rewards.kinds) kind.names[name_code(name)] = name;
  return {"rocks", {{"rover"}, {"time", "s"}, {"rock"}, {"x"}, {"y"}, kind, {"value"}}};
}

void list_rocks(const ExpeditionPlan& plan, Ground& ground, const ExpeditionLog& log,
                std::vector<double>& rows) {
  const std::vector<double> values = rock_values(plan, ground, log, plan.deadline);
  for (const auto& [each, value] : std::views::zip(log.collected, values)) {
    const Position at = ground.rocks()[each.rock].position;
    rows.insert(rows.end(),
                {each.rover + 1.0, to_seconds(each.time.end), 1.0 * each.rock, at.x, at.y,
                 name_code(plan.rewards.kinds[ground.rock_kind(each.rock)]), value});
  }
}

}  // namespace sortie
