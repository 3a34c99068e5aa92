// The scenario tables of an expedition. Each checks what it can without the map.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scenarios/worlds/transect_scoring.hpp"
#include "sim/kernel/windows.hpp"
#include "sim/random_duration.hpp"
#include "sim/raster/plan.hpp"
#include "sim/study_options.hpp"

namespace sortie {

/// Of one sample, scan or request. The link counts millionths of a byte in 64 bits.
constexpr std::int64_t most_product_bytes = 100'000'000'000;

struct ExpeditionMission : MissionOptions {
  std::optional<RandomDuration> sample_cost;
  std::int64_t sample_bytes = 0;
  std::string mode = "onboard";
  Ticks day = one_sol;
  std::optional<std::vector<Ticks>> daylight;
  double discount = 1;
  Ticks discount_time = std::chrono::seconds(1);

  void declare(Declarations& options);
  void check(const Section& table) const;
};

struct FaultOptions {
  Ticks every{0};
  RandomDuration repair;
  double fatal = 0;

  void declare(Declarations& options);
};

struct RoverOptions {
  std::optional<std::size_t> count;
  std::optional<double> speed;
  Value class_speed;
  std::optional<std::vector<std::vector<double>>> slope_speed;
  std::optional<int> moves;
  Value start;
  Value finish;
  bool finish_required = true;
  double finish_value = 0;
  std::optional<std::string> route;
  Value waypoints;
  std::size_t line_spacing = 1;
  bool repeat = false;
  double decision_work = 0;
  std::optional<double> processor_speed;
  std::optional<std::int64_t> storage;
  std::string when_full = "wait";
  std::optional<bool> drives_at_night;
  double slip = 0;
  std::optional<FaultOptions> faults;

  void declare(Declarations& options);
  void check(const Section& table) const;

  std::string pattern() const;
};

struct ExpeditionAnalysis : TransectAnalysis {
  std::optional<bool> keep_readings;

  void declare(Declarations& options);
};

struct RelayOptions {
  struct Pass {
    Ticks start{0};
    Ticks duration{0};

    void declare(Declarations& options);
  };

  double bandwidth = 0;
  Ticks light_time{0};
  std::optional<std::vector<Pass>> passes;
  std::optional<Ticks> period;

  void declare(Declarations& options);
  void check(const Section& table) const;

  Windows schedule() const;
};

struct GroundOptions {
  RandomDuration planning_delay;
  Ticks plan_length = one_sol;
  std::int64_t request_bytes = 0;

  void declare(Declarations& options);
};

struct StopOptions {
  std::vector<std::string> classes;
  ScanOptions scan;
  std::int64_t point_bytes = 0;
  std::int64_t sample_bytes = 0;
  Value environment;
  Value policy;

  void declare(Declarations& options);
  void check(const Section& table) const;
};

}  // namespace sortie
