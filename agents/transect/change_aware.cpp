// Forage, and test each class's latest samples for a change in its success rate. On a change, hand
// over the finished segment's estimates and start again.
//
// Furlong and Dille, Algorithm 2, with two repairs. The printed likelihood ratio is upside down,
// and the printed reset keeps samples from before the change, which then alarm again.
#include <algorithm>
#include <cmath>
#include <utility>

#include "agents/models/transect/arrival_watch.hpp"
#include "agents/transect/foraging.hpp"

namespace sortie {
namespace {

/// Successes in three windows over one class's samples.
class Windows {
 public:
  int first = 0;   ///< Window A: the first `window_size` samples.
  int latest = 0;  ///< Window B: the latest `window_size`.
  int test = 0;    ///< The latest `sample_size`.

  /// Returns whether A and B have begun to differ in the samples that they hold.
  bool add(bool success, std::size_t window_size, std::size_t sample_size) {
    const int z = success ? 1 : 0;
    const bool is_full = ring_.size() == window_size;
    if (ring_.size() >= sample_size) {
      test -= ring_[next_ >= sample_size ? next_ - sample_size : next_ + window_size - sample_size];
    }
    if (is_full) {
      latest -= std::exchange(ring_[next_], z);
    } else {
      ring_.reserve(std::min<std::size_t>(window_size, 64));
      ring_.push_back(z);
      first += z;
    }
    latest += z;
    test += z;
    if (++next_ == window_size) next_ = 0;
    return is_full;
  }

 private:
  std::vector<int> ring_;
  std::size_t next_ = 0;
};

class ChangeAware final : public TransectPolicy {
 public:
  struct Options {
    int window_size = 30;
    int sample_size = 5;
    double alpha = 0.01;
    double beta = 0.01;
    double clamp = 0.001;
    BeliefOptions beliefs;
    ArrivalOptions arrivals;

    double change_threshold = 0;
    std::vector<double> log_rate;  ///< ln θ for a window with so many successes.

    void declare(Declarations& options) {
      options.add("window_size", window_size, "Samples in windows A and B.").between(1, 100'000);
      options.add("sample_size", sample_size, "Samples in the test window.").at_least(1);
      options.add("alpha", alpha, "Wald's false-alarm probability.").above(0).below(0.5);
      options.add("beta", beta, "Wald's miss probability.").above(0).below(0.5);
      options.add("clamp", clamp, "How near a window's rate may come to 0 or 1.")
          .above(0)
          .below(0.5);
      beliefs.declare(options);
      arrivals.declare(options);
    }

    void check(const Section& table) const {
      if (sample_size <= window_size) return;
      table["window_size"].fail(std::to_string(window_size) + " is less than sample_size, " +
                                std::to_string(sample_size) + "; the test window lies within B");
    }

    void prepare() {
      beliefs.prepare();
      change_threshold = std::log((1 - beta) / alpha);
      for (int y = 0; y <= window_size; ++y) {
        log_rate.push_back(std::log(std::clamp(1.0 * y / window_size, clamp, 1 - clamp)));
      }
    }
  };

  ChangeAware(const Options& options, const Briefing& /*briefing*/)
      : options_(options), beliefs_(options.beliefs), arrivals_(options.arrivals) {}

  Decision decide(const Encounter& encounter, const Situation& situation) override {
    if (arrivals_.sees_change(encounter.class_id)) {
      raise_alarm({beliefs_.estimates()});
      beliefs_.forget_encounters();
    }
    return forage(beliefs_, encounter, situation);
  }

  void learn(const Outcome& outcome) override {
    if (detect_change(outcome)) [[unlikely]] {
      raise_alarm({beliefs_.estimates()});
      beliefs_.forget_all();
      windows_.clear();
      arrivals_.clear();
    } else {
      beliefs_.learn(outcome);
    }
  }

  std::optional<double> estimate(std::size_t class_id) const override {
    return beliefs_.estimate(class_id);
  }

 private:
  /// Wald's test on Λ = Σ ln[P(z | θ_B) / P(z | θ_A)] over the test window.
  bool detect_change(const Outcome& outcome) {
    if (outcome.class_id >= windows_.size()) windows_.resize(outcome.class_id + 1);
    Windows& windows = windows_[outcome.class_id];
    if (!windows.add(outcome.success, options_.window_size, options_.sample_size)) return false;

    const auto log_likelihood = [&](int successes) {
      return windows.test * options_.log_rate[successes] +
             (options_.sample_size - windows.test) *
                 options_.log_rate[options_.window_size - successes];
    };
    return log_likelihood(windows.latest) - log_likelihood(windows.first) >
           options_.change_threshold;
  }

  const Options& options_;
  ClassBeliefs beliefs_;
  ArrivalWatch arrivals_;
  std::vector<Windows> windows_;
};

const RegisterPolicy<ChangeAware> registered(
    {"change-aware", "Forages, and starts afresh when a likelihood-ratio test detects a change.",
     furlong_dille});

}  // namespace
}  // namespace sortie
