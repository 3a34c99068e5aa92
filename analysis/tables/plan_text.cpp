#include "analysis/tables/plan_text.hpp"

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

bool is_line(const Value& route) { return route.is<Value::List>() && route.list().size() > 1; }

std::string line_string(const Value& route) {
  std::string text;
  for (const Value& place : route.list()) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", to_label(place.list()[0]),
                        to_label(place.list()[1]));
  }
  return "LINESTRING (" + text + ")";
}

Value feature(const char* shape, const Value& coordinates, Value properties) {
  properties.erase("route");
  return Value::Table{{"type", "Feature"},
                      {"geometry", Value::Table{{"type", shape}, {"coordinates", coordinates}}},
                      {"properties", std::move(properties)}};
}

}  // namespace

void export_picks(std::span<const std::string> fields, const Value::List& picks, RowSink& sink) {
  for (const std::string& field : fields) sink.text(field);
  sink.end_row();
  for (const Value& pick : picks) {
    for (const std::string& field : fields) {
      const Value& cell = pick[field];
      if (is_line(cell)) {
        sink.text(line_string(cell));
      } else {
        sink.value(cell.is_null() || cell.is<Value::List>() ? NAN : cell);
      }
    }
    sink.end_row();
  }
}

std::string picks_as_geojson(const Value::List& picks, const std::string& coordinate_system) {
  Value::List features;
  for (const Value& pick : picks) {
    if (pick["x"].is_null()) throw InputError("GeoJSON needs positions, and the points have none");
    if (is_line(pick["route"])) features.push_back(feature("LineString", pick["route"], pick));
    if (!pick["order"].is_null())
      features.push_back(feature("Point", Value::List{pick["x"], pick["y"]}, pick));
  }
  // Without this member, which GDAL and QGIS read, the coordinates would be degrees on Earth.
  const std::string system =
      coordinate_system.empty() ? R"(LOCAL_CS["unknown",UNIT["unknown",1]])" : coordinate_system;
  return to_json(Value::Table{{"type", "FeatureCollection"},
                              {"crs", Value::Table{{"type", "name"},
                                                   {"properties", Value::Table{{"name", system}}}}},
                              {"features", std::move(features)}}) +
         "\n";
}

}  // namespace sortie
