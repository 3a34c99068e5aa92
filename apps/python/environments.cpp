// Environments written in Python. Their function draws a trial's world, which
// sortie/_worlds.py has checked and laid out as a dict.

#include <pybind11/stl.h>

#include "apps/python/components.hpp"
#include "environments/terrain/success_rates.hpp"
#include "sim/raster/raster.hpp"
#include "sim/transect/environment.hpp"

namespace sortie {
namespace {

using Names = std::vector<std::string>;

template <class T>
std::vector<T> from_bytes(py::handle bytes) {
  const auto text = bytes.cast<std::string_view>();
  std::vector<T> values(text.size() / sizeof(T));
  std::ranges::copy(text, reinterpret_cast<char*>(values.data()));
  return values;
}

/// Make it with the interpreter lock.
template <class Interface>
class PythonEnvironment : public Interface {
 public:
  std::vector<std::string> describe() const override { return {summary_}; }

  /// `read` is given the trial's dict.
  template <class Read>
  auto with_trial(Trial trial, const Read& read) const {
    return in_python([&] { return read(call_for(trial)); });
  }

 protected:
  explicit PythonEnvironment(Shared draw) : draw_(std::move(draw)) {}

  /// Of a few trials, which show what all have in common.
  py::dict survey() {
    const py::dict first = call_for({0, 0});
    summary_ = "drawn in Python: " + first["summary"].cast<std::string>();
    const auto is_same = [&](Trial trial) {
      py::dict other = call_for(trial);
      if (other.contains("value_at")) other["value_at"] = first["value_at"];
      return other.equal(first);
    };
    is_fixed_ = is_same({0, 1}) && is_same({1, 2});
    return first;
  }

  bool is_fixed_ = false;

 private:
  py::dict call_for(Trial trial) const {
    return call(*draw_, py::int_(trial.index),
                py::cast(RandomStream(trial, Purpose("environment"))));
  }

  Shared draw_;
  std::string summary_;
};

class PythonTransects final : public PythonEnvironment<TransectEnvironment> {
 public:
  explicit PythonTransects(const Shared& draw) : PythonEnvironment(draw) {
    const py::dict first = survey();
    classes = first["classes"].cast<Names>();
    regimes = {{Ticks(0), from_bytes<double>(first["success"])}};
    is_recorded = is_fixed_;
  }

  std::unique_ptr<Transect> open() const override { return std::make_unique<Dealer>(*this); }

 private:
  class Dealer final : public Transect {
   public:
    explicit Dealer(const PythonTransects& environment) : environment_(environment) {}

    std::span<const double> rates(Trial trial) override {
      if (trial_ == trial) return rates_;
      environment_.with_trial(trial, [&](const py::dict& drawn) {
        sites_ = from_bytes<Site>(drawn["sites"]);
        rates_ = from_bytes<double>(drawn["success"]);
      });
      trial_ = trial;
      return rates_;
    }

    std::span<const Site> deal(const Stretch& stretch) override {
      rates(stretch.trial);
      return std::span(sites_).subspan(std::min(stretch.first, sites_.size()));
    }

   private:
    const PythonTransects& environment_;
    std::optional<Trial> trial_;
    std::vector<Site> sites_;
    std::vector<double> rates_;
  };
};

class PythonRasters final : public PythonEnvironment<RasterEnvironment> {
 public:
  explicit PythonRasters(const Shared& draw)
      : PythonEnvironment(draw), points_(read(survey())->points()) {}

  std::shared_ptr<const Raster> draw(Trial trial) const override { return with_trial(trial, read); }
  std::size_t most_points() const override { return points_; }
  bool is_fixed() const override { return is_fixed_; }

 private:
  static std::shared_ptr<const Raster> read(const py::dict& drawn) {
    return std::make_shared<const Raster>(
        drawn["channels"].cast<Names>(), from_bytes<double>(drawn["counts"]),
        from_bytes<Position>(drawn["positions"]), drawn["position_unit"].cast<std::string>(),
        drawn["file_dwell"].cast<std::optional<double>>().transform(to_ticks));
  }

  std::size_t points_;
};

class PythonMaps final : public PythonEnvironment<TerrainEnvironment> {
 public:
  explicit PythonMaps(const Shared& draw) : PythonEnvironment(draw) {
    const py::dict first = survey();
    const auto [rows, columns, cell, x, y] =
        first["grid"].cast<std::tuple<int, int, double, double, double>>();
    sites = Sites(MapGrid{{columns, x, cell, cell}, {rows, y, cell, cell}});
    for (const auto& [name, is_known, is_function] :
         first["layers"].cast<std::vector<std::tuple<std::string, bool, bool>>>())
      layers.push_back({name, "", is_known ? MapLayer::known : MapLayer::hidden, is_function});
    classes = first["classes"].cast<Names>();
    classes_known = first["classes_known"].cast<bool>();
    has_elevation = py::len(first["elevation"]) > 0;
    has_outcomes = py::len(first["outcomes"]) > 0;
    varies = {has_elevation, classes.size() > 1, first["has_gaps"].cast<bool>(), !is_fixed_};
    find_lines();
  }

  std::unique_ptr<Terrain> draw(Trial trial) const override {
    return with_trial(trial, [&](const py::dict& drawn) -> std::unique_ptr<Terrain> {
      return std::make_unique<Drawn>(*this, drawn);
    });
  }
  bool is_mapped(std::uint32_t /*site*/) const override { return true; }

 private:
  class Drawn final : public Terrain {
   public:
    Drawn(const PythonMaps& map, const py::dict& drawn)
        : labels_(from_bytes<std::uint16_t>(drawn["class_ids"])),
          outcomes_(from_bytes<std::uint8_t>(drawn["outcomes"])),
          value_at_(share(drawn["value_at"])) {
      const auto values = [](py::handle bytes) {
        return std::make_shared<const std::vector<double>>(from_bytes<double>(bytes));
      };
      sites = map.sites;
      if (map.has_elevation) elevation = values(drawn["elevation"]);
      for (const py::handle layer : drawn["values"]) layers.push_back(values(layer));
      const RateTable rates =
          map.has_outcomes ? RateTable{from_bytes<double>(drawn["success"])} : RateTable();
      truth = std::make_shared<const MapRates>(weigh_rates(map, rates, nullptr));
    }

    std::uint32_t label(std::uint32_t site) const override {
      return labels_.empty() ? 0 : labels_[site];
    }
    bool outcome(std::uint32_t site) const override { return outcomes_[site] != 0; }
    double value_at(std::size_t layer, Position at) const override {
      return in_python([&] {
        return call(*value_at_, py::int_(layer), py::float_(at.x), py::float_(at.y)).cast<double>();
      });
    }

   private:
    std::vector<std::uint16_t> labels_;
    std::vector<std::uint8_t> outcomes_;
    Shared value_at_;
  };
};

template <class E>
struct RegisterPythonWorld {
  RegisterPythonWorld() {
    python_families()[{Role::environment, E::family}] = [](const Shared& draw) {
      return std::make_shared<E>(draw);
    };
  }
};

const RegisterPythonWorld<PythonTransects> python_transects;
const RegisterPythonWorld<PythonRasters> python_rasters;
const RegisterPythonWorld<PythonMaps> python_maps;

}  // namespace
}  // namespace sortie
