// Rover policies written in Python. sortie/_rovers.py turns what is handed over here into the types
// that they see.
#include "apps/python/rover_policies.hpp"

#include <ranges>

#include <fmt/format.h>
#include <pybind11/stl.h>

#include "apps/python/policy_object.hpp"
#include "sim/expedition/policy.hpp"

namespace sortie {
namespace {

/// Python may keep it for longer than the mission lasts.
struct MapHandle {
  const KnownMap* map;

  const KnownMap& get() const {
    if (map == nullptr) throw py::value_error("this briefing's mission is over");
    return *map;
  }
};

struct LentForecast {
  Forecast forecast;
  std::span<const Instrument> instruments;
  std::shared_ptr<MapHandle> mission;

  const Forecast& get() const {
    mission->get();
    return forecast;
  }
};

Ticks bounded_ticks(double seconds) {
  if (!(seconds >= 0)) throw py::value_error(fmt::format("{} is not a time", seconds));
  return seconds > longest_seconds ? never : to_ticks(seconds);
}

double seconds_or_infinity(Ticks time) { return time >= never ? HUGE_VAL : to_seconds(time); }

py::object count_or_infinity(std::int64_t count) {
  return count == unlimited_samples ? py::cast(HUGE_VAL) : py::cast(count);
}

template <class Value>
py::bytes by_site(const MapHandle& handle, const Value& value) {
  const std::vector values(
      std::from_range,
      std::views::transform(std::views::iota(0UZ, handle.get().sites().size()), value));
  return to_bytes(values);
}

py::tuple describe(const RoverBriefing& briefing) {
  py::list instruments;
  for (const Instrument& each : briefing.instruments) {
    py::list reads;
    for (const std::size_t layer : each.layers) reads.append(briefing.map.layers()[layer].name);
    if (each.reads_outcome) reads.append("outcome");
    if (each.reads_rocks) reads.append("rocks");
    instruments.append(py::make_tuple(
        each.name, reads, to_seconds(each.cost), each.bytes, count_or_infinity(each.uses),
        each.noise, each.every > 0 ? py::cast(each.every) : py::none(), each.power, each.priority,
        each.needs_daylight, each.collects, each.accuracy, each.half_distance, each.range));
  }
  const Rewards& rewards = briefing.rewards;
  py::list starts;
  for (const Position at : briefing.starts) starts.append(py::make_tuple(at.x, at.y));
  return py::make_tuple(instruments, briefing.rover, starts, to_seconds(briefing.time_budget),
                        to_seconds(briefing.decision_time), briefing.must_finish,
                        to_seconds(briefing.last_downlink), briefing.downlink_bytes,
                        briefing.random, to_seconds(briefing.reading_delay),
                        py::make_tuple(rewards.kinds, rewards.values, rewards.repeat_value,
                                       rewards.finish_value, rewards.decay));
}

/// Ends the handle's use when the policy goes.
struct MapLoan {
  explicit MapLoan(const KnownMap& map) : handle(std::make_shared<MapHandle>(&map)) {}
  MapLoan(const MapLoan&) = delete;
  MapLoan& operator=(const MapLoan&) = delete;
  ~MapLoan() { handle->map = nullptr; }

  std::shared_ptr<MapHandle> handle;
};

class PythonRoverPolicy final : private MapLoan, public PythonPolicy<RoverPolicy> {
 public:
  PythonRoverPolicy(py::handle make, const Briefing& briefing)
      : MapLoan(briefing.map),
        PythonPolicy([&] { return call(make, py::cast(handle), describe(briefing)); }, "_act"),
        map_(briefing.map),
        instruments_(briefing.instruments) {}

  Action act(const RoverView& view) override {
    return on_thread_stack([&] {
      py::list uses;
      for (const std::int64_t left : view.uses_left) uses.append(count_or_infinity(left));
      py::list others;
      for (const auto& [rover, time, at] : view.others)
        others.append(py::make_tuple(rover, to_seconds(time), at.x, at.y));
      py::list pending;
      for (const auto& [instrument, site, rock] : view.pending)
        pending.append(py::make_tuple(instruments_[instrument].name, site, rock));
      return to_action(ask_plainly(
          py::make_tuple(view.position.x, view.position.y, view.site, view.class_id,
                         to_seconds(view.time), to_seconds(view.time_left), view.free_storage,
                         count_or_infinity(view.samples_left), view.forecast.charge()),
          uses, others, pending, py::cast(LentForecast(view.forecast, instruments_, handle))));
    });
  }

  void learn(const Reading& reading) override {
    on_thread_stack([&] {
      const Position at = reading.position(map_);
      call(*learn_,
           py::make_tuple(reading.rover, to_seconds(reading.time), at.x, at.y, reading.site,
                          instruments_[reading.instrument].name, reading.layer_name(map_.layers()),
                          reading.value, reading.class_id, reading.rock, reading.chance_right));
    });
  }

 private:
  /// `_act` gives the action's place in `Action`, and two numbers.
  static Action to_action(const py::object& returned) {
    const auto [kind, first, second] = returned.cast<std::tuple<std::size_t, double, double>>();
    if (kind == 1)
      return Measure(first, second < 0 ? std::nullopt : std::optional<std::uint32_t>(second));
    return kind == 0 ? Drive(first, second) : kind == 2 ? Action(Wait(first)) : Stop();
  }

  const KnownMap& map_;
  std::span<const Instrument> instruments_;
  Kept learn_{attribute("_learn")};
};

const RegisterPythonFamily<PythonMaker<PythonRoverPolicy>> rovers(RoverPolicy::family);

}  // namespace

void bind_known_map(py::module_& module) {
  using Pair = std::pair<double, double>;
  const auto place = [](const MapHandle& self, Pair at) {
    if (!self.get().sites().holds({at.first, at.second}))
      throw py::value_error(fmt::format("({}, {}) is off the map", at.first, at.second));
    return Position{at.first, at.second};
  };
  py::class_<MapHandle, std::shared_ptr<MapHandle>>(module, "KnownMap")
      .def("shape",
           [](const MapHandle& self) -> std::optional<std::pair<int, int>> {
             const Sites& sites = self.get().sites();
             if (sites.is_scattered()) return std::nullopt;
             return std::pair(sites.grid.y.cells, sites.grid.x.cells);
           })
      .def("positions",
           [](const MapHandle& self) {
             return by_site(self, [&](auto site) { return self.get().sites().position(site); });
           })
      .def("layers",
           [](const MapHandle& self) {
             py::dict known;
             for (const auto [i, layer] : std::views::enumerate(self.get().layers())) {
               if (layer.role == MapLayer::known)
                 known[py::str(layer.name)] = to_bytes(self.get().values(i));
             }
             return known;
           })
      .def("elevation", [](const MapHandle& self) { return to_bytes(self.get().elevation()); })
      .def("classes",
           [](const MapHandle& self) { return std::vector(std::from_range, self.get().classes()); })
      .def("class_ids", [](const MapHandle& self) { return to_bytes(self.get().class_ids()); })
      .def("can_measure",
           [](const MapHandle& self, std::size_t instrument) {
             return by_site(self, [&](auto site) -> std::uint8_t {
               return self.get().can_measure(instrument, site);
             });
           })
      .def("rocks",
           [](const MapHandle& self) {
             py::list rocks;
             for (const auto& [at, site, prior] : self.get().rocks())
               rocks.append(py::make_tuple(at.x, at.y, site, std::vector(std::from_range, prior)));
             return rocks;
           })
      .def("metres",
           [](const MapHandle& self, Pair from, Pair to) {
             return self.get().sites().metres_between({from.first, from.second},
                                                      {to.first, to.second});
           })
      .def("nearest", [=](const MapHandle& self,
                          Pair at) { return self.get().sites().nearest(place(self, at)); })
      .def("time",
           [](const MapHandle& self, Pair from, Pair to) {
             return seconds_or_infinity(
                 self.get().router().time({from.first, from.second}, {to.first, to.second}));
           })
      .def("times_from",
           [=](const MapHandle& self, Pair from) {
             const std::vector<Ticks> times = self.get().router().times_from(place(self, from));
             return by_site(self, [&](auto site) { return seconds_or_infinity(times[site]); });
           })
      .def("time_to_finish", [=](const MapHandle& self, Pair from) {
        return seconds_or_infinity(self.get().router().time_to_finish(place(self, from)));
      });

  const auto after = [](LentForecast self, const auto& change) {
    self.get();
    change(self.forecast);
    return self;
  };
  py::class_<LentForecast>(module, "Forecast")
      .def("drive",
           [=](const LentForecast& self, double seconds) {
             return after(self, [&](Forecast& ahead) { ahead.drive(bounded_ticks(seconds)); });
           })
      .def("wait",
           [=](const LentForecast& self, double seconds) {
             return after(self, [&](Forecast& ahead) { ahead.wait(bounded_ticks(seconds)); });
           })
      .def("measure",
           [=](const LentForecast& self, const std::string& name) {
             return after(self, [&](Forecast& ahead) {
               const auto found = std::ranges::find(self.instruments, name, &Instrument::name);
               if (found == self.instruments.end())
                 throw py::value_error("there is no instrument " + name);
               ahead.measure(*found);
             });
           })
      .def("reaches_finish",
           [](const LentForecast& self, double seconds) {
             return self.get().reaches_finish(bounded_ticks(seconds));
           })
      .def_property_readonly(
          "time", [](const LentForecast& self) { return seconds_or_infinity(self.get().time()); })
      .def_property_readonly("charge",
                             [](const LentForecast& self) { return self.get().charge(); });
}

}  // namespace sortie
