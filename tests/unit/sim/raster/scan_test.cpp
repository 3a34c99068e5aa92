#include "sim/raster/scan.hpp"

#include <cmath>

#include "sim/config/errors.hpp"
#include "sim/metric.hpp"
#include "sim/raster/condition.hpp"
#include "tests/support/catch.hpp"

namespace sortie {
namespace {

using namespace std::chrono_literals;
using Points = std::vector<std::size_t>;

std::shared_ptr<const Raster> raster_of(std::vector<double> counts,
                                        std::optional<Ticks> file_dwell = {}) {
  return std::make_shared<const Raster>(
      Raster{{"Si", "Fe"}, std::move(counts), {}, "", file_dwell});
}

const auto five_points = raster_of({100, 0, 0, 100, 30, 40, 400, 300, 6, 8});

ScanOptions options_for(const char* mode, std::int64_t samples) {
  return {mode, samples, std::nullopt, 1s, 20s, 2s};
}

class Picker final : public PoolPolicy {
 public:
  explicit Picker(Points points) : points_(std::move(points)) {}
  Choice choose(const Situation& /*situation*/) override { return {points_.at(learnt_)}; }
  void learn(const Reading& /*reading*/) override { ++learnt_; }

 private:
  Points points_;
  std::size_t learnt_ = 0;
};

class Trigger final : public RasterStreamPolicy {
 public:
  explicit Trigger(Points points) : points_(std::move(points)) {}
  Decision decide(const Cue& cue, const Situation& /*situation*/) override {
    return {std::count(points_.begin(), points_.end(), cue.point) > 0};
  }

 private:
  Points points_;
};

std::map<std::string, double> scores_of(const RasterRecord& record) {
  const Scorecard<RasterRecord> scorecard;
  std::vector<double> row;
  scorecard.score(record, row);
  std::map<std::string, double> scores;
  for (const Column& column : scorecard.columns()) scores.emplace(column.name, row[scores.size()]);
  return scores;
}

double grade(const char* text, std::vector<double> counts = {30, 4, 0, 7, 2}) {
  const std::vector<std::string> channels{"Si", "Fe", "Cr", "FeO-T", "Ca K"};
  return Condition(text, channels).grade(counts);
}

}  // namespace

TEST_CASE("a pool scan in the middle of a mission counts its time from its own start") {
  ScanOptions options = options_for("pool", 4);
  options.time_budget = 80s;  // 15 s of quick scan, and 1 s short of a third sample.
  const Measurements measurements(five_points, options, {1, 0});
  SoloClock clock;
  clock.spend(1000s);
  std::vector<Value> events;
  Trace trace([&](Value event) { events.push_back(std::move(event)); });
  Picker policy({3, 0});
  const RasterRecord record = run_pool_scan({options, measurements, clock, Tracer(&trace)}, policy);

  CHECK(record.time_used == 59s);
  CHECK(clock.now() == 1059s);
  CHECK(record.picks.at(0).time == 37s);
  CHECK(record.reading_values == std::vector<double>{400, 300, 100, 0});
  REQUIRE(events.size() == 5);
  CHECK(events[2]["event"].text() == "reading");
  CHECK(events[2]["time"].number() == 1037);
  CHECK(events[2]["time_left"].number() == 43);
}

TEST_CASE("a pool policy may not choose a used or missing point") {
  const ScanOptions options = options_for("pool", 2);
  const Measurements measurements(five_points, options, {});
  SoloClock clock;
  Picker twice({1, 1});
  Picker beyond({5});
  CHECK_THROWS_WITH(run_pool_scan({options, measurements, clock}, twice), says("already sampled"));
  CHECK_THROWS_WITH(run_pool_scan({options, measurements, clock}, beyond), says("from 0 to 4"));
}

TEST_CASE("a stream finishes its quick scan, and forces samples only when told to") {
  ScanOptions options = options_for("stream", 3);
  const Measurements measurements(five_points, options, {});
  const auto scores = [&](Points wanted) {
    SoloClock clock;
    Trigger policy(std::move(wanted));
    auto all = scores_of(run_stream_scan({options, measurements, clock}, policy));
    return std::vector{all["samples"], all["forced_samples"], all["points"], all["time_used"]};
  };
  CHECK(scores({0, 1, 2, 3}) == std::vector<double>{3, 0, 5, 75});
  CHECK(scores({1}) == std::vector<double>{1, 0, 5, 35});
  options.spend_budget = true;
  CHECK(scores({1}) == std::vector<double>{3, 2, 5, 75});
}

TEST_CASE("raster metrics match a hand calculation") {
  const ScanOptions options = options_for("pool", 3);
  const Measurements measurements(five_points, options, {});
  SoloClock clock;
  Picker policy({3, 2, 4});
  const RasterRecord record = run_pool_scan({options, measurements, clock}, policy);
  auto scores = scores_of(record.after(2));

  // The cone lies between (4, 3) and (3, 4), so each axis is 60 from it and (6, 8) is on it.
  CHECK(scores["reconstruction_error"] == Approx(120.0 / 3));
  const double two = 2.837877066409345 + std::log((68450 + 1 / 12.0) * (33800 + 1 / 12.0)) / 2;
  CHECK(scores["entropy"] == Approx(two));
  double squares = 0;
  for (const std::size_t i : {0, 1, 2, 3, 8, 9}) {
    const double truth = five_points->counts[i];
    squares += std::pow(measurements.quick_scan().values[i] - truth, 2) / (truth + 1);
  }
  CHECK(scores["map_error"] == Approx(std::sqrt(squares / 10)));
  CHECK(scores["time_used"] == 59);

  scores = scores_of(record);
  CHECK(scores["peak_entropy"] == Approx(two));
  CHECK(scores["entropy"] < two);
}

TEST_CASE("readings have the mean and variance of counting for their dwell") {
  constexpr std::size_t values = 40000;
  const auto check_noise = [](std::span<const double> readings, double truth, double fraction) {
    double sum = 0;
    double squares = 0;
    for (const double reading : readings) {
      sum += reading - truth;
      squares += (reading - truth) * (reading - truth);
    }
    CHECK(std::abs(sum) < 4 * std::sqrt(values * truth / fraction));
    CHECK(squares / values == Approx(truth / fraction).epsilon(0.06));
  };
  const ScanOptions options = options_for("pool", 1);
  for (const double truth : {0.0, 7.5, 90.0, 3e4, 1e11}) {
    const std::vector<double> counts(values, truth);
    if (truth == 0) {
      CHECK(Measurements(raster_of(counts), options, {}).quick_scan()[9][0] == 0);
      continue;
    }
    check_noise(Measurements(raster_of(counts), options, {}).quick_scan().values, truth, 0.05);
    const Measurements timed(raster_of(counts, 8s), options, {});
    check_noise(timed.quick_scan().values, truth, 0.125);
    std::vector<double> readings;
    for (std::size_t point = 0; point < values / 2; ++point) timed.read(point, readings);
    check_noise(readings, truth, 2.5);
    timed.read(0, readings);
    CHECK(readings[values] == readings[0]);
  }
}

TEST_CASE("conditions follow the usual rules of arithmetic and logic") {
  for (const char* text :
       {"Fe / Si > 0.1 and Si < 2e4", "Si > 99 and Fe > 99 or Cr == 0", "not Si < 5 AND Fe >= 4",
        "Fe > 1 and not (Cr > 0 or Si != 30)", "FeO-T - Fe == 3", "Si-Fe-1==25", "Ca K * 2 == `Fe`",
        "-Fe ^ 2 == -16", "2 ^ 3 ^ 2 == 512", "Si + Fe * 2 == 38", "Si / Cr > 1e9", "Fe <= 4",
        "max (Si, Fe) == 30 && sqrt(Fe) == 2", "not Cr / Cr > 1", "Si > -.5", "not (-Si > 1)",
        "Si - -Fe == 34", "not Si > 1 or Fe > 1"}) {
    CAPTURE(text);
    CHECK(grade(text) > 0);
  }
  for (const char* text : {"Fe > 4", "Fe < 4", "Cr / Cr > 0", "Cr / Cr <= 0", "Cr / Cr != 1",
                           "not Si > 1 and Fe > 9", "Si > 99 and (Fe > 99 or Cr == 0)"}) {
    CAPTURE(text);
    CHECK(grade(text) < 0);
  }
}

TEST_CASE("a condition's grade grows with its margin") {
  CHECK(grade("Si > 10") == Approx(0.5));
  CHECK(grade("Si > 90") == Approx(-0.5));
  CHECK(grade("Si > 10 and Fe < 6") == Approx(0.2));
  CHECK(grade("Si > 10 or Fe < 6") == Approx(0.5));
}

TEST_CASE("a faulty condition says what is wrong") {
  const std::vector<std::pair<const char*, const char*>> faults{
      {"Fee > 1", "Did you mean `Fe`"},
      {"Sil > 1", "`Sil` is no channel"},
      {"Fe = 4", "lone `=`"},
      {"Fe => 4", "lone `=`"},
      {"Fe / Si", "compares nothing"},
      {"1 < Fe < 5", "used as a number"},
      {"Fe and Si > 1", "apply to comparisons"},
      {"Fe > 0,5", "comma"},
      {"(Fe > 1", "bracket"},
      {"Fe >", "ends too soon"},
      {"", "ends too soon"},
      {"Fe Si > 1", "missing"},
      {"exp(Fe) > 1", "no function"},
      {"`Fe > 1", "not closed"},
      {"Fe > 5%", "`%`"}};
  for (const auto& fault : faults) CHECK_THROWS_WITH(grade(fault.first), says(fault.second));
}

}  // namespace sortie
