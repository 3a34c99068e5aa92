// Samples B different points, drawn uniformly. It ignores the quick scan, so it shows what the
// other policies gain by reading it.
//
// A baseline of Foil and Wettergreen, "Efficiently Sampling from Underlying Models", section V.

#include "agents/models/raster/unsampled.hpp"
#include "agents/raster/sources.hpp"

namespace sortie {
namespace {

class PoolRandom final : public PoolPolicy {
 public:
  using Options = NoOptions;

  PoolRandom(const Options& /*options*/, const Briefing& briefing)
      : random_(briefing.random), unsampled_(briefing.points) {}

  Choice choose(const Situation& /*situation*/) override { return {unsampled_.draw(random_)}; }
  void learn(const Reading& reading) override { unsampled_.remove(reading.point); }

 private:
  RandomStream random_;
  Unsampled unsampled_;
};

class StreamRandom final : public RasterStreamPolicy {
 public:
  using Options = NoOptions;

  StreamRandom(const Options& /*options*/, const Briefing& briefing) : to_pass_(briefing.points) {
    RandomStream random = briefing.random;
    for (std::size_t k = 0; k < briefing.samples; ++k) to_pass_.remove(to_pass_.draw(random));
  }

  Decision decide(const Cue& cue, const Situation& /*situation*/) override {
    return {!to_pass_.contains(cue.point)};
  }

 private:
  Unsampled to_pass_;
};

const RegisterPolicy<PoolRandom> pool_random({"random", "Samples points drawn uniformly.",
                                              foil_and_wettergreen("section V-A")});
const RegisterPolicy<StreamRandom> stream_random({"random",
                                                  "Samples points drawn uniformly before the scan.",
                                                  foil_and_wettergreen("section V-B")});

}  // namespace
}  // namespace sortie
