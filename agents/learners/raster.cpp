// What a learner sees of a raster. In a stream it sees one spectrum, and action 1 samples. From a
// pool it sees them all, and its action is a point.

#include <ranges>

#include "agents/learners/running_scale.hpp"
#include "agents/models/raster/unsampled.hpp"
#include "sim/learner.hpp"

namespace sortie {
namespace {

/// The root of the mean squared difference.
float apart(std::span<const float> one, std::span<const float> other) {
  float sum = 0;
  for (const auto [a, b] : std::views::zip(one, other)) sum += (a - b) * (a - b);
  return std::sqrt(sum / one.size());
}

void rescale(std::span<const RunningScale> scales, Spectrum spectrum, float* scaled) {
  for (std::size_t c = 0; c < scales.size(); ++c) scaled[c] = scales[c](spectrum[c]);
}

class StreamLearner final : public RasterStreamPolicy {
 public:
  using Options = LearnerOptions<StreamLearner>;

  static Spaces spaces(const Briefing& briefing) {
    return {
        {{"spectrum", briefing.channels.size()}, {"novelty"}, {"points_left"}, {"samples_left"}},
        {2}};
  }

  StreamLearner(const Options& options, const Briefing& briefing)
      : learner_(options.source->make()),
        points_(briefing.points),
        scales_(briefing.channels.size()),
        sample_(briefing.channels.size()) {}

  Decision decide(const Cue& cue, const Situation& situation) override {
    const std::size_t channels = scales_.size();
    for (std::size_t c = 0; c < channels; ++c) scales_[c].add(cue.spectrum[c]);
    const std::span<float> observation = learner_->observation;
    rescale(scales_, cue.spectrum, observation.data());
    float novelty = 1;
    for (std::size_t first = 0; first < readings_.size(); first += channels) {
      rescale(scales_, std::span(readings_).subspan(first, channels), sample_.data());
      novelty = std::min(novelty, apart(sample_, observation));
    }
    std::ranges::copy(std::array{novelty, 1 - static_cast<float>(cue.point) / points_,
                                 samples_left_(situation.samples_left)},
                      &observation[channels]);
    learner_->act();
    return {learner_->action[0] == 1};
  }

  void learn(const Reading& reading) override { readings_.append_range(reading.spectrum); }

 private:
  std::unique_ptr<Learner> learner_;
  std::size_t points_;
  std::vector<RunningScale> scales_;
  std::vector<double> readings_;
  std::vector<float> sample_;
  ShareLeft samples_left_;
};

/// A point that is not available gives way to the next that is.
class PoolLearner final : public PoolPolicy {
 public:
  using Options = LearnerOptions<PoolLearner>;

  static Spaces spaces(const Briefing& briefing) {
    const std::size_t points = briefing.most_points;
    return {{{"spectra", points * briefing.channels.size()},
             {"novelty", points},
             {"available", points},
             {"samples_left"}},
            {static_cast<std::int64_t>(points)}};
  }

  PoolLearner(const Options& options, const Briefing& briefing)
      : learner_(options.source->make()),
        points_(briefing.points),
        unsampled_(points_),
        scales_(briefing.channels.size()),
        spectra_(briefing.most_points * scales_.size()),
        novelties_(briefing.most_points),
        available_(briefing.most_points) {
    for (std::size_t i = 0; i < briefing.quick_scan.values.size(); ++i)
      scales_[i % scales_.size()].add(briefing.quick_scan.values[i]);
    for (std::size_t point = 0; point < points_; ++point) {
      rescale(scales_, briefing.quick_scan[point], spectrum(point).data());
      novelties_[point] = available_[point] = 1;
    }
  }

  Choice choose(const Situation& situation) override {
    float* next = learner_->observation.data();
    for (const auto* part : {&spectra_, &novelties_, &available_})
      next = std::ranges::copy(*part, next).out;
    *next = samples_left_(situation.samples_left);
    learner_->act();
    return {unsampled_.first_from(learner_->action[0] % points_)};
  }

  void learn(const Reading& reading) override {
    unsampled_.remove(reading.point);
    available_[reading.point] = 0;
    rescale(scales_, reading.spectrum, spectrum(reading.point).data());
    for (std::size_t point = 0; point < points_; ++point)
      novelties_[point] =
          std::min(novelties_[point], apart(spectrum(point), spectrum(reading.point)));
  }

 private:
  std::span<float> spectrum(std::size_t point) {
    return std::span(spectra_).subspan(point * scales_.size(), scales_.size());
  }

  std::unique_ptr<Learner> learner_;
  std::size_t points_;
  Unsampled unsampled_;
  std::vector<RunningScale> scales_;
  std::vector<float> spectra_;
  std::vector<float> novelties_;
  std::vector<float> available_;
  ShareLeft samples_left_;
};

const RegisterLearner<StreamLearner> stream_learner;
const RegisterLearner<PoolLearner> pool_learner;

}  // namespace
}  // namespace sortie
