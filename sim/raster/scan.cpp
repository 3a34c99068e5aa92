#include "sim/raster/scan.hpp"

#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/kernel/stream_mission.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

/// A trace gives a longer spectrum as its total.
constexpr std::size_t most_traced_channels = 64;

Value traced(Spectrum spectrum) {
  if (spectrum.size() <= most_traced_channels) return Value::list_of(spectrum);
  return std::accumulate(spectrum.begin(), spectrum.end(), 0.0);
}

/// Spends a scan's time and samples, keeps its record and writes its trace.
class Instrument {
 public:
  explicit Instrument(const ScanSetup& scan)
      : scan_(scan),
        quick_scan_(scan.measurements.quick_scan()),
        points_(quick_scan_.size()),
        point_cost_(scan.options.point_cost()),
        sample_cost_(scan.options.sample_cost()),
        start_(scan.clock.now()),
        now_(start_),
        budget_(scan.options.time_budget ? start_ + *scan.options.time_budget : unlimited_time,
                static_cast<std::int64_t>(scan.options.samples(points_))),
        record_{&scan.measurements} {
    if (scan.record_so_far != nullptr) *scan.record_so_far = &record_;
  }

  std::size_t points() const { return points_; }
  std::size_t points_scanned() const { return record_.points_scanned; }
  std::size_t samples_left() const { return budget_.samples_left(); }
  PointSpectrum cue(std::size_t point) const { return {point, quick_scan_[point]}; }

  Situation situation() const { return budget_.situation(now_, point_cost_, sample_cost_); }

  void scan_points(std::size_t count) {
    record_.points_scanned += count;
    now_ += point_cost_ * static_cast<std::int64_t>(count);
  }

  void finish_quick_scan() {
    scan_points(points_ - points_scanned());
    record("scan", [&](Event& event) { event.detail.field("points") = points_; });
  }

  void record_decision(std::size_t point, const Decision& decision, bool is_forced = false) {
    if (!scan_.tracer.is_watched()) return;
    const auto fill = [&](Event& event) {
      event.site = point;
      event.cue = traced(quick_scan_[point]);
    };
    scan_.tracer.record_decision(catch_up(), decision, budget_, fill, is_forced);
  }

  PointSpectrum sample(std::size_t point, bool forced) {
    throw_if_interrupted();
    now_ += sample_cost_;
    budget_.take_sample();
    record_.time_used = catch_up() - start_;
    record_.picks.push_back({point, record_.time_used, points_scanned(), forced});
    scan_.measurements.read(point, record_.reading_values);
    const Spectrum reading = record_.readings()[record_.picks.size() - 1];
    record("reading", [&](Event& event) {
      event.site = point;
      event.reading = traced(reading);
    });
    return {point, reading};
  }

  /// Records an event of that kind, which `fill` completes.
  template <class Fill>
  void record(const char* kind, const Fill& fill) {
    if (!scan_.tracer.is_watched()) return;
    scan_.tracer.record(catch_up(), kind, [&](Event& event) {
      event.set_budget(budget_);
      fill(event);
    });
  }

  RasterRecord finish() {
    if (points_scanned() < points_) finish_quick_scan();
    record_.time_used = catch_up() - start_;
    return std::move(record_);
  }

 private:
  /// Nobody can tell the points of a run of passes apart, so the clock hears of them in one step.
  Ticks catch_up() {
    scan_.clock.spend(now_ - scan_.clock.now());
    return now_;
  }

  const ScanSetup& scan_;
  Spectra quick_scan_;
  std::size_t points_;
  Ticks point_cost_;
  Ticks sample_cost_;
  Ticks start_;
  Ticks now_;
  Budget budget_;
  RasterRecord record_;
};

/// The Course of `run_stream_mission`.
class RasterCourse {
 public:
  RasterCourse(Instrument& instrument, bool spend_budget)
      : instrument_(instrument), spend_budget_(spend_budget) {}

  bool advance() {
    point_ = instrument_.points_scanned();
    if (point_ == instrument_.points() || instrument_.samples_left() == 0) return false;
    if (point_ % 256 == 0) throw_if_interrupted();
    instrument_.scan_points(1);
    return true;
  }

  PointSpectrum cue() const { return instrument_.cue(point_); }
  Situation situation() const { return instrument_.situation(); }

  bool settle(const Decision& decision) {
    forced_ = spend_budget_ && instrument_.points() - point_ == instrument_.samples_left();
    instrument_.record_decision(point_, decision, forced_);
    return forced_ || decision.sample;
  }

  PointSpectrum sample() { return instrument_.sample(point_, forced_); }

  void log(const Alarm& /*alarm*/) {
    instrument_.record("alarm", [&](Event& event) { event.site = point_; });
  }

 private:
  Instrument& instrument_;
  bool spend_budget_;
  std::size_t point_ = 0;
  bool forced_ = false;
};

template <class Interface>
const PolicyMaker<Interface>& maker_of(const Component& maker) {
  return dynamic_cast<const PolicyMaker<Interface>&>(maker);
}

}  // namespace

void check_choice(std::size_t point, const std::vector<bool>& sampled) {
  if (point >= sampled.size()) {
    throw InputError(fmt::format("the policy chose point {}, but the points run from 0 to {}",
                                 static_cast<std::ptrdiff_t>(point), sampled.size() - 1));
  }
  if (sampled[point]) {
    throw InputError(fmt::format("the policy chose point {}, which it has already sampled", point));
  }
}

RasterBriefing brief(const ScanOptions& options, const Raster& raster, RandomStream random) {
  return {.channels = raster.channels,
          .points = raster.points(),
          .positions = raster.positions,
          .samples = options.samples(raster.points()),
          .dwell_ratio = dwell_ratio(options, raster),
          .quick_scan = {{}, raster.channels.size()},
          .random = random,
          .most_points = std::max(options.most_points, raster.points())};
}

RasterRecord run_scan(const ScanSetup& scan, const Component& maker, RandomStream random) {
  RasterBriefing briefing = brief(scan.options, scan.measurements.raster(), random);
  if (briefing.samples == 0) return Instrument(scan).finish();
  if (!scan.options.is_pool()) {
    return run_stream_scan(scan, *maker_of<RasterStreamPolicy>(maker).make(briefing));
  }
  briefing.quick_scan = scan.measurements.quick_scan();
  return run_pool_scan(scan, *maker_of<PoolPolicy>(maker).make(briefing));
}

RasterRecord run_pool_scan(const ScanSetup& scan, PoolPolicy& policy) {
  Instrument instrument(scan);
  instrument.finish_quick_scan();
  std::vector<bool> sampled(instrument.points());
  while (instrument.samples_left() > 0) {
    const Choice choice = policy.choose(instrument.situation());
    check_choice(choice.point, sampled);
    sampled[choice.point] = true;
    instrument.record_decision(choice.point, {true, choice.score});
    policy.learn(instrument.sample(choice.point, false));
  }
  return instrument.finish();
}

RasterRecord run_stream_scan(const ScanSetup& scan, RasterStreamPolicy& policy) {
  Instrument instrument(scan);
  RasterCourse course(instrument, scan.options.spend_budget);
  run_stream_mission(course, policy);
  return instrument.finish();
}

}  // namespace sortie
