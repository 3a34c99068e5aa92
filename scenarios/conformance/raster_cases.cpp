// The rasters and budgets on which the conformance suite tries a pool or stream policy.
#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "scenarios/conformance/policy_recorder.hpp"
#include "sim/raster/scan.hpp"

namespace sortie {
namespace {

using namespace std::chrono_literals;

/// Three minerals in bands, on a grid eight points wide.
Raster banded_rock(std::size_t points = 64, std::size_t channels = 6) {
  Raster raster{{"Fe", "Si", "Ca", "Al", "Cr", "Ti"}, {}, {}};
  raster.channels.resize(channels);
  RandomStream random({}, Purpose("conformance"));
  for (std::size_t point = 0; point < points; ++point) {
    const std::size_t row = point / 8;
    raster.positions.push_back({static_cast<double>(point % 8), static_cast<double>(row)});
    for (std::size_t channel = 0; channel < channels; ++channel) {
      const double mean = (point / 5 + channel) % 3 == 0 ? 4000 : 300;
      raster.counts.push_back(std::round(mean * (0.5 + random.uniform())));
    }
  }
  return raster;
}

/// The rock, with each count replaced by `edit(counts, index, channel)`.
template <class Edit>
Raster edited_rock(const Edit& edit) {
  Raster raster = banded_rock();
  for (std::size_t i = 0; i < raster.counts.size(); ++i) {
    raster.counts[i] = edit(raster.counts, i, i % raster.channels.size());
  }
  return raster;
}

/// Writes down a pool policy's choices, and tells it of points that another rover has sampled.
class PoolRecorder final : public PoolPolicy {
 public:
  PoolRecorder(std::unique_ptr<PoolPolicy> policy, Feedback feedback, Spectra truth)
      : policy_(std::move(policy)), feedback_(feedback), truth_(truth), is_known_(truth.size()) {}

  Choice choose(const Situation& situation) override {
    if (feedback_ == Feedback::unasked) {
      // The points that simple policies would take next: the first and the last left.
      const auto first = std::ranges::find(is_known_, false) - is_known_.begin();
      const auto last = is_known_.rend() - std::find(is_known_.rbegin(), is_known_.rend(), false);
      const std::size_t point = transcript.size() % 2 == 0 ? first : last - 1;
      learn({point, truth_[point]});
    }
    const Choice choice = policy_->choose(situation);
    if (choice.point < is_known_.size() && is_known_[choice.point]) {
      throw std::runtime_error(
          fmt::format("it chose point {}, whose reading it already had", choice.point));
    }
    transcript.push_back(transcribe(choice.point, {true, choice.score}));
    return choice;
  }

  void learn(const Reading& reading) override {
    is_known_[reading.point] = true;
    policy_->learn(reading);
  }

  Transcript transcript;

 private:
  std::unique_ptr<PoolPolicy> policy_;
  Feedback feedback_;
  Spectra truth_;
  std::vector<bool> is_known_;
};

class RasterCase final : public ConformanceCase {
 public:
  RasterCase(const Component& maker, std::string description, Raster raster, ScanOptions options)
      : ConformanceCase(std::move(description)),
        maker_(maker),
        raster_(std::make_shared<Raster>(std::move(raster))),
        options_(std::move(options)) {}

  void check(const Section& options) const override {
    const RasterBriefing briefing = brief(options_, *raster_, {{}, Purpose("check")});
    if (options_.is_pool()) return maker<PoolPolicy>().check(options, briefing);
    maker<RasterStreamPolicy>().check(options, briefing);
  }

  Transcript run(std::uint32_t trial, Feedback feedback) const override {
    return scan({raster_, options_, {0, trial}}, feedback).transcript;
  }

  void alter_unpaid_truth() const override {
    const auto raster = std::make_shared<Raster>(*raster_);
    const Measurements measurements(raster, options_, {});
    const Account before = scan(measurements, Feedback::prompt);
    // The quick scan has been drawn, so this reaches only the long dwells.
    for (std::size_t point = 0; point < raster->points(); ++point) {
      if (!std::ranges::contains(before.picks, point, &Pick::point)) alter(*raster, point);
    }
    require_alike(before.transcript, scan(measurements, Feedback::prompt).transcript,
                  "it changed when the points that it did not sample did");
    if (options_.is_pool()) return;
    for (const std::size_t points_met : {1, 4, 16, 40}) alter_points_ahead(points_met, before);
  }

 private:
  struct Account {
    Transcript transcript;
    std::vector<Pick> picks;
  };

  static void alter(Raster& raster, std::size_t point) {
    const std::size_t channels = raster.channels.size();
    for (double& count : std::span(raster.counts).subspan(point * channels, channels)) {
      count = count > 1000 ? 0 : 50'000;
    }
  }

  /// A stream policy has not paid for the quick spectra of points that it has yet to reach.
  void alter_points_ahead(std::size_t points_met, const Account& before) const {
    const auto raster = std::make_shared<Raster>(*raster_);
    for (std::size_t point = points_met; point < raster->points(); ++point) alter(*raster, point);
    const auto opening = [&](Transcript transcript) {
      transcript.resize(std::min(transcript.size(), points_met));
      return transcript;
    };
    require_alike(opening(before.transcript),
                  opening(scan({raster, options_, {}}, Feedback::prompt).transcript),
                  "it changed when the points still ahead of it did");
  }

  template <class Interface>
  const PolicyMaker<Interface>& maker() const {
    return dynamic_cast<const PolicyMaker<Interface>&>(maker_);
  }

  Account scan(const Measurements& measurements, Feedback feedback) const {
    SoloClock clock;
    const ScanSetup scan{options_, measurements, clock};
    const Spectra truth = measurements.raster().spectra();
    RasterBriefing briefing = brief(options_, measurements.raster(),
                                    RandomStream(measurements.trial(), Purpose("policy")));
    if (options_.is_pool()) {
      briefing.quick_scan = measurements.quick_scan();
      PoolRecorder watched(maker<PoolPolicy>().make(briefing), feedback, truth);
      const RasterRecord record = run_pool_scan(scan, watched);
      return audit(record, std::move(watched.transcript));
    }
    const auto at = [&](std::size_t point) { return PointSpectrum{point, truth[point]}; };
    PolicyRecorder<RasterStreamPolicy> watched(
        maker<RasterStreamPolicy>().make(briefing), feedback,
        {[&](const PointSpectrum& reading) { return at(reading.point); },
         [&](std::size_t n) { return at((29 * n + 11) % truth.size()); }});
    const RasterRecord record = run_stream_scan(scan, watched);
    return audit(record, std::move(watched.transcript));
  }

  Account audit(const RasterRecord& record, Transcript transcript) const {
    require_within(record.time_used, options_.time_budget.value_or(unlimited_time),
                   std::ssize(record.picks), options_.sample_budget.value_or(unlimited_samples));
    return {std::move(transcript), record.picks};
  }

  const Component& maker_;
  std::shared_ptr<const Raster> raster_;
  ScanOptions options_;
};

ConformanceCases raster_cases(const Component& maker, const std::string& mode) {
  const auto add = [&](CaseList& to, const char* name, Raster raster,
                       std::optional<std::int64_t> samples = 10,
                       std::optional<Ticks> time = std::nullopt, bool spend_budget = false) {
    ScanOptions options;
    options.mode = mode;
    options.sample_budget = samples;
    options.time_budget = time;
    options.quick_dwell = 1s;
    options.long_dwell = 20s;
    options.spend_budget = spend_budget;
    to.push_back(std::make_unique<RasterCase>(maker, name, std::move(raster), options));
  };
  Raster unplaced = banded_rock();
  unplaced.positions.clear();
  Raster heaped = banded_rock();
  std::ranges::fill(heaped.positions, Position{});

  ConformanceCases all;
  all.has_late_readings = mode != PoolPolicy::family;
  add(all.ordinary, "three minerals", banded_rock());
  add(all.ordinary, "three minerals and a budget that must be spent", banded_rock(), 20, {}, true);

  add(all.tight_budgets, "room for one sample", banded_rock(), 1);
  add(all.tight_budgets, "a time budget only", banded_rock(), {}, 170s);
  add(all.tight_budgets, "less time than the sample budget needs", banded_rock(), 30, 104s);
  add(all.tight_budgets, "a sample for every point", banded_rock(12), 12, {}, true);
  add(all.tight_budgets, "more samples than points", banded_rock(5), 50);

  add(all.odd_worlds, "one point", banded_rock(1));
  add(all.odd_worlds, "two points", banded_rock(2));
  add(all.odd_worlds, "one channel", banded_rock(64, 1));
  add(all.odd_worlds, "no positions", unplaced);
  add(all.odd_worlds, "all points at one position", heaped);
  add(all.odd_worlds, "a constant channel and one of zeros",
      edited_rock([](auto& counts, auto i, auto j) { return j < 2 ? 500.0 * j : counts[i]; }));
  add(all.odd_worlds, "one spectrum at every point",
      edited_rock([](auto& counts, auto /*i*/, auto j) { return counts[j]; }));
  add(all.odd_worlds, "no counts at all", edited_rock([](const auto&...) { return 0.0; }));
  return all;
}

const RegisterConformanceCases registered[] = {
    {PoolPolicy::family,
     [](const Component& maker) { return raster_cases(maker, PoolPolicy::family); }},
    {RasterStreamPolicy::family,
     [](const Component& maker) { return raster_cases(maker, RasterStreamPolicy::family); }}};

}  // namespace
}  // namespace sortie
