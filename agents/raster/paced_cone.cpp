// Scores each denoised point by how much better the samples would reconstruct the scan so far if it
// joined them. Pacing decides how high is high enough.
//
// Not in the paper. The reconstruction error is equations 12 and 13 of Foil and Wettergreen,
// "Efficiently Sampling from Underlying Models".

#include "agents/models/raster/channel_bins.hpp"
#include "agents/models/raster/cone_fit.hpp"
#include "agents/models/raster/denoiser.hpp"
#include "agents/models/raster/pacing.hpp"

namespace sortie {
namespace {

class PacedCone final : public RasterStreamPolicy {
 public:
  /// One grain gives many high scores but takes one sample, so more of the top scores must count.
  struct EagerPacing : PacingOptions {
    EagerPacing() {
      eagerness = 2;
      rescorings = 20;
      thinning_samples = 10;
    }
  };

  struct Options : TargetOptions, BinOptions {
    double novelty_weight = 6;
    std::size_t looks = 500;
    EagerPacing pacing;
    DenoiserOptions denoiser;

    Options() : TargetOptions{.targets = 32, .survey = 1024} {}

    void declare(Declarations& options) {
      TargetOptions::declare(options);
      options
          .add("novelty_weight", novelty_weight,
               "A point that fits worse than any surveyed counts as this many, since more like it "
               "may follow.")
          .between(0, 1e6);
      options.add("looks", looks, "How often in a scan it looks for such points.").at_least(1);
      options.add("pacing", pacing, "How it spreads its samples over the scan.");
      options.add("denoiser", denoiser, "How it estimates true counts from the quick scan.");
      BinOptions::declare(options);
    }
  };

  PacedCone(const Options& options, const Briefing& briefing)
      : options_(options),
        look_interval_(briefing.points / options.looks + 1),
        draw_{options.targets, survey_size(options, briefing.samples)},
        random_(briefing.random),
        bins_(options, briefing.channels.size()),
        denoiser_(options.denoiser, briefing, bins_.size()),
        pacer_(options.pacing, briefing),
        cone_(bins_.size()) {}

  Decision decide(const Cue& cue, const Situation& situation) override {
    if (pacer_.samples_left(situation) == 0) return {false};
    if (denoiser_.add(bins_.sum(cue.spectrum))) pacer_.expire();
    // The gain alone favours typical points, which later samples make redundant. The reach alone
    // favours extreme ones, which leave the common rock unexplained when samples are few.
    const auto score = [this](PointBlock block) {
      const ConeFit::Prospects prospects = cone_.prospects(block);
      return prospects.gain * prospects.reach;
    };
    const PointBlocks& past = denoiser_.estimates();
    if (pacer_.is_stale()) {
      cone_.draw_targets(past, draw_, random_);
      cone_.find_faces();
      pacer_.rescore(past, score);
    }
    if (past.points() % look_interval_ == 0 && cone_.targets() > 0) look_for_novelties();
    return pacer_.decide(score_one(denoiser_.latest(), scratch_, score), situation);
  }

  void learn(const Reading& reading) override {
    cone_.add(reading.point, bins_.sum(reading.spectrum));
    pacer_.expire();
  }

 private:
  /// It draws targets after every sample. With many samples, smaller surveys keep the work level.
  static std::size_t survey_size(const Options& options, std::size_t samples) {
    const std::size_t shares = std::max<std::size_t>(1, samples / options.pacing.rescorings);
    return std::max(options.survey / shares, std::min(options.survey, 2 * options.targets));
  }

  // Targets from the past say nothing for a new kind of rock, which may be gone by the next draw.
  void look_for_novelties() {
    const PointBlocks& past = denoiser_.estimates();
    cone_.add_novelties(past, past.points() - look_interval_,
                        options_.novelty_weight / static_cast<double>(past.points()));
    cone_.find_faces();
    if (cone_.targets() > 2 * options_.targets) pacer_.expire();
  }

  const Options& options_;
  std::size_t look_interval_;
  TargetOptions draw_;
  RandomStream random_;
  ChannelBins bins_;
  Denoiser denoiser_;
  Pacer pacer_;
  ConeFit cone_;
  std::vector<FloatBatch> scratch_;
};

const RegisterPolicy<PacedCone> registered(
    {"paced-cone",
     "Paces its samples over the scan, taking the points that cut the reconstruction error most."});

}  // namespace
}  // namespace sortie
