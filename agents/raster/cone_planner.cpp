// Plans all its samples together, so that their mixtures come as near as they can to every denoised
// spectrum. It chooses each slot a last time just before sampling it, in the light of the readings.
//
// Not in the paper. It minimises the reconstruction error of Foil and Wettergreen, "Efficiently
// Sampling from Underlying Models", equations 12 and 13.

#include <algorithm>
#include <utility>

#include "agents/models/raster/channel_bins.hpp"
#include "agents/models/raster/cone_fit.hpp"
#include "agents/models/raster/denoiser.hpp"
#include "agents/raster/planner.hpp"

namespace sortie {
namespace {

class ConePlanner final : public Planner {
 public:
  struct Options : TargetOptions, BinOptions {
    std::size_t nominators = 12;
    std::size_t rivals = 16;
    double nudge = 0.1;
    std::size_t finalists = 3;
    std::size_t passes = 1;
    std::size_t replans = 3;
    std::size_t most_planned = 100;
    DenoiserOptions denoiser;

    Options() : TargetOptions{.targets = 512, .survey = 4096} {}

    void declare(Declarations& options) {
      TargetOptions::declare(options);
      options
          .add("nominators", nominators, "The ill-fitting targets that propose points for a slot.")
          .between(1, 1e6);
      options.add("rivals", rivals, "The points like a slot's incumbent that are proposed too.")
          .at_most(1000000);
      options
          .add("nudge", nudge,
               "How far from the incumbent it seeks them, towards what the plan lacks, in radians.")
          .between(0, 1);
      options
          .add("finalists", finalists,
               "The most promising of those points, whose gain it computes exactly.")
          .at_least(1);
      options.add("passes", passes, "The passes over the first plan before it takes a sample.")
          .at_most(1000);
      options.add("replans", replans,
                  "The further passes over the rest of the plan, spread among the samples.");
      options
          .add("most_planned", most_planned,
               "The samples that it plans. Further ones go to the worst-fitting points.")
          .at_least(1);
      options.add("denoiser", denoiser, "How it estimates true counts from the quick scan.");
      BinOptions::declare(options);
    }
  };

  ConePlanner(const Options& options, const Briefing& briefing)
      : Planner(briefing.points, std::min(briefing.samples, options.most_planned)),
        options_(options),
        replan_interval_(std::min(briefing.samples, options.most_planned) / (options.replans + 1) +
                         1),
        random_(briefing.random),
        bins_(options, briefing.channels.size()),
        estimates_(denoise(briefing)),
        directions_(unit_vectors(estimates_)),
        cone_(bins_.size()) {}

  Choice choose(const Situation& situation) override {
    if (readings().size() < options_.most_planned) return Planner::choose(situation);
    const bool takes_all = std::cmp_greater_equal(situation.samples_left, free_points().size());
    return takes_all ? Choice{free_points().draw(random_)} : worst_fitting();
  }

 private:
  PointBlocks denoise(const Briefing& briefing) const {
    Denoiser denoiser(options_.denoiser, briefing, bins_.size());
    denoiser.add_all({bins_.sum(briefing.quick_scan), bins_.size()});
    return denoiser.estimates();
  }

  // Each pass gets fresh targets, so that the plan does not fit the accidents of one draw.
  void prepare() override { cone_.draw_targets(estimates_, options_, random_); }

  void improve() override {
    for (std::size_t pass = 0; pass < options_.passes; ++pass) {
      prepare();
      exchange_all();
    }
    prepare();
  }

  // The slot that adds most goes first. If its reading disappoints, the weakest can make up for it.
  Choice next_sample() override {
    if (++choices_ % replan_interval_ == 0) {
      prepare();
      exchange_all();
    } else if (choices_ > 1) {
      exchange(weakest());
    }
    return exchange(strongest());
  }

  Choice best_addition(std::optional<std::size_t> incumbent) override {
    cone_.find_faces();
    std::vector<std::size_t> finalists = most_promising(nominees(incumbent));
    if (incumbent && std::count(finalists.begin(), finalists.end(), *incumbent) == 0)
      finalists.push_back(*incumbent);
    if (finalists.empty()) return {free_points().draw(random_), 0};  // Every target fits already.
    BestPoint best(free_points());
    for (const std::size_t point : finalists)
      best.offer(point, cone_.gain(estimates_.spectrum<double>(point)));
    return best.choice();
  }

  /// Each ill-fitting target proposes itself, and the point that leans farthest along its residual.
  std::vector<std::size_t> nominees(std::optional<std::size_t> incumbent) {
    const std::vector<const ConeFit::Target*> misfits =
        cone_.draw_misfits(options_.nominators, random_);
    std::vector<BestPoint> farthest(misfits.size(), BestPoint(free_points()));
    for (std::size_t block = 0; block < directions_.blocks(); ++block) {
      throw_if_interrupted();
      for (std::size_t i = 0; i < misfits.size(); ++i) {
        farthest[i].offer_block(block, misfits[i]->face.slope(directions_.block(block)));
      }
    }
    std::vector<std::size_t> points =
        incumbent ? rivals_of(*incumbent) : std::vector<std::size_t>();
    for (std::size_t i = 0; i < misfits.size(); ++i) {
      points.push_back(farthest[i].choice().point);
      if (free_points().contains(misfits[i]->point)) points.push_back(misfits[i]->point);
    }
    std::sort(points.begin(), points.end());
    points.erase(std::unique(points.begin(), points.end()), points.end());
    return points;
  }

  /// The points that might do the incumbent's job a little better. Single targets seldom propose
  /// them: in a common phase, the best sample is a compromise among many targets.
  std::vector<std::size_t> rivals_of(std::size_t incumbent) const {
    const std::vector<double> pull = cone_.pull_on(estimates_.spectrum<double>(incumbent));
    std::vector<float> aim = directions_.spectrum(incumbent);
    for (std::size_t j = 0; j < aim.size(); ++j)
      aim[j] += static_cast<float>(options_.nudge * pull[j]);
    return top_unsampled(directions_, free_points(), options_.rivals,
                         [&](PointBlock block) { return weighted_sum(aim, block); });
  }

  std::vector<std::size_t> most_promising(const std::vector<std::size_t>& points) const {
    return top_among(directions_, points, options_.finalists, [&](PointBlock block) {
      return larger(cone_.prospects(block).gain, FloatBatch{});
    });
  }

  /// Planning takes time in the square of the samples. Past its limit, each survey of the free
  /// points adds a tenth to the samples.
  Choice worst_fitting() {
    while (!queue_.empty() && !free_points().contains(queue_.back().point)) queue_.pop_back();
    if (!queue_.empty()) return queue_.back();

    std::vector<std::size_t> points(options_.survey);
    for (std::size_t& point : points) point = free_points().draw(random_);
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
    const std::vector<double> errors = cone_distances(readings(), estimates_, points);
    for (std::size_t i = 0; i < points.size(); ++i) queue_.push_back({points[i], errors[i]});
    std::ranges::stable_sort(queue_, {}, &Choice::score);
    const std::size_t batch = std::min(queue_.size(), readings().size() / 10 + 1);
    queue_.erase(queue_.begin(), queue_.end() - static_cast<std::ptrdiff_t>(batch));
    return queue_.back();
  }

  Spectra readings() const { return {readings_, bins_.size()}; }

  void add_estimate(std::size_t point) override {
    cone_.add(point, estimates_.spectrum<double>(point));
  }
  void remove_estimate(std::size_t point) override { cone_.remove(point); }
  void add_reading(const Reading& reading) override {
    const std::vector<double> binned = bins_.sum(reading.spectrum);
    readings_.insert(readings_.end(), binned.begin(), binned.end());
    if (readings().size() < options_.most_planned) cone_.add(reading.point, binned);
  }

  const Options& options_;
  std::size_t replan_interval_;
  std::size_t choices_ = 0;
  RandomStream random_;
  ChannelBins bins_;
  PointBlocks estimates_;
  PointBlocks directions_;
  ConeFit cone_;  ///< Of the readings and the plan.
  std::vector<double> readings_;
  std::vector<Choice> queue_;  ///< Of `worst_fitting`; the worst is last.
};

const RegisterPolicy<ConePlanner> registered(
    {"cone-planner",
     "Plans the set of samples with the least reconstruction error, on a denoised scan."});

}  // namespace
}  // namespace sortie
