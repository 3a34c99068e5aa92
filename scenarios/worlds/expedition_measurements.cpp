#include "scenarios/worlds/expedition_measurements.hpp"

#include <ranges>

#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// As the `layer` of each of its readings, but for whether it collected.
std::vector<std::size_t> things_read(const Instrument& instrument) {
  std::vector<std::size_t> things = instrument.layers;
  if (instrument.reads_outcome) things.push_back(Reading::outcome);
  if (instrument.reads_rocks) things.push_back(Reading::rock_kind);
  return things;
}

class RowReader {
 public:
  RowReader(const GivenReading& given, const ExpeditionPlan& plan, const KnownMap& map)
      : given_(given), plan_(plan), map_(map) {
    if (!given.has("instrument")) return;
    named_ = one_of(
        given["instrument"],
        std::vector(std::from_range, std::views::transform(plan.instruments, &Instrument::name)));
  }

  std::vector<RealMeasurement> read() && {
    std::vector<std::size_t> things(std::from_range, std::views::iota(0UZ, plan_.layers.size()));
    things.insert(things.end(), {Reading::outcome, Reading::rock_kind});
    const std::vector names(
        std::from_range, std::views::transform(things, [&](auto thing) { return name_of(thing); }));
    if (given_.has("layer")) {
      add(things[one_of(given_["layer"], names)], given_["value"]);
    } else if (given_.has("value")) {
      add_in_order(given_["value"]);
    } else {
      for (const auto [thing, name] : std::views::zip(things, names)) {
        if (given_.has(name) && reader_of(thing)) add(thing, given_[name]);
      }
    }
    // A plan's way to the finish has no instrument.
    const bool is_only_a_way = !named_ && !given_.has("order") && given_.has("route");
    if (found_.empty() && !is_only_a_way) measurement(named_.value_or(plan_.sampler()));
    return {std::from_range, std::views::values(found_)};
  }

 private:
  std::string name_of(std::size_t thing) const {
    Reading reading{};
    reading.layer = thing;
    return reading.layer_name(plan_.layers);
  }

  /// The one that is named; or else the first that reads it, and at a stop if any does.
  std::optional<std::size_t> reader_of(std::size_t thing) const {
    std::optional<std::size_t> reader;
    for (const auto [i, each] : std::views::enumerate(plan_.instruments)) {
      if (named_.value_or(i) != static_cast<std::size_t>(i) ||
          !std::ranges::contains(things_read(each), thing))
        continue;
      if (!reader || (plan_.instruments[*reader].every > 0 && each.every == 0)) reader = i;
    }
    return reader;
  }

  void add_in_order(const Section& values) {
    const std::vector<std::size_t> things =
        things_read(plan_.instruments[named_.value_or(plan_.sampler())]);
    const bool is_list = values.value().is<Value::List>();
    if (things.size() != (is_list ? values.value().list().size() : 1)) {
      const std::vector names(std::from_range, std::views::transform(things, [&](auto thing) {
                                return name_of(thing);
                              }));
      values.expected(things.empty() ? "nothing, as the instrument reads nothing"
                                     : "a value for " + listed(names, "and"));
    }
    for (const auto [i, thing] : std::views::enumerate(things))
      add(thing, is_list ? values.item(i) : values);
  }

  void add(std::size_t thing, const Section& field) {
    const std::optional<std::size_t> reader = reader_of(thing);
    if (!reader) {
      throw InputError(fmt::format("{} `{}`",
                                   named_ ? "that instrument does not read" : "no instrument reads",
                                   name_of(thing)));
    }
    RealMeasurement& found = measurement(*reader);
    if (field.value().is_null()) return;
    const std::vector<std::string>& kinds = plan_.rewards.kinds;
    if (thing == Reading::rock_kind) {
      found.values[thing] = field.value().is<double>() ? whole_number(field, 0, kinds.size() - 1)
                                                       : one_of(field, kinds);
    } else {
      found.values[thing] = thing == Reading::outcome ? yes_or_no(field) : finite_number(field);
    }
  }

  RealMeasurement& measurement(std::size_t instrument) {
    RealMeasurement& found = found_[instrument];
    found.instrument = instrument;
    if (plan_.rovers() > 1 || given_.has("rover"))
      found.rover = whole_number(given_["rover"], 1, plan_.rovers()) - 1;
    found.position = given_.position();
    const Sites& sites = map_.sites();
    if (found.position && !sites.holds(*found.position)) {
      throw InputError(fmt::format("({}, {}) is off the map: that has {}", found.position->x,
                                   found.position->y, sites.extent()));
    }
    const Instrument& used = plan_.instruments[instrument];
    if (used.is_for_rocks() && given_.has("rock")) {
      found.rock = whole_number(given_["rock"], 0, map_.rocks().size() - 1);
    } else if (!found.position) {
      throw InputError(used.is_for_rocks() ? "a reading needs its `rock`"
                                           : "a reading needs its `x` and `y`");
    } else if (used.is_for_rocks()) {
      const auto metres = [&](const Rock& rock) {
        return sites.metres_between(*found.position, rock.position);
      };
      found.rock = std::ranges::min_element(map_.rocks(), {}, metres) - map_.rocks().begin();
      found.position.reset();
    }
    found.site = found.rock ? map_.rocks()[*found.rock].site : sites.nearest(*found.position);
    if (!found.rock && !map_.can_measure(instrument, found.site)) {
      throw InputError(fmt::format("the map has nothing for `{}` to read at ({}, {})", used.name,
                                   found.position->x, found.position->y));
    }
    return found;
  }

  const GivenReading& given_;
  const ExpeditionPlan& plan_;
  const KnownMap& map_;
  std::optional<std::size_t> named_;
  std::map<std::size_t, RealMeasurement> found_;  ///< By instrument.
};

}  // namespace

std::vector<RealMeasurement> read_measurements(const GivenReading& given,
                                               const ExpeditionPlan& plan, const KnownMap& map) {
  return RowReader(given, plan, map).read();
}

std::vector<std::string> measurement_fields(const ExpeditionPlan& plan) {
  std::vector<std::string> fields{"order",      "rover", "time",     "x",     "y",
                                  "instrument", "rock",  "route",    "layer", "value",
                                  "outcome",    "rocks", "delivered"};
  fields.append_range(std::views::transform(plan.layers, &MapLayer::name));
  return fields;
}

}  // namespace sortie
