// An endless transect whose classes arrive at random, each with its own chance that a sample
// succeeds. Both may change at set times. This is the world of Furlong and Dille.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "environments/class_lists.hpp"
#include "environments/transect/patchy_options.hpp"
#include "environments/weighted_choice.hpp"
#include "sim/config/errors.hpp"
#include "sim/system/prefetch.hpp"
#include "sim/transect/environment.hpp"

namespace sortie {
namespace {

/// The share of the sites that have the rarest label, of those that come at all.
double rarest_label(const std::vector<double>& arrival, const PatchyOptions& options) {
  std::vector<double> weights = arrival;
  for (std::size_t label = 0; options.confusion && label < weights.size(); ++label) {
    weights[label] = 0;
    for (std::size_t k = 0; k < arrival.size(); ++k) {
      const std::vector<double>& row = (*options.confusion)[k];
      weights[label] += arrival[k] * row[label] / std::accumulate(row.begin(), row.end(), 0.0);
    }
  }
  std::erase(weights, 0.0);
  return std::ranges::min(weights) / std::accumulate(weights.begin(), weights.end(), 0.0);
}

class Patchy final : public TransectEnvironment {
 public:
  using Options = PatchyOptions;

  /// A regime as integer thresholds.
  struct Odds {
    WeightedChoice class_and_outcome;  ///< Picks 2 × class + outcome.
    std::vector<std::uint32_t> success;
  };

  Patchy(const Options& options, const Section& /*table*/, InputFiles& /*files*/)
      : persistence(chance_threshold(options.persistence)) {
    const std::size_t count = options.success.size();
    classes = options.classes.value_or(numbered_classes(count));
    mislabels = options.confusion.has_value();
    for (std::size_t k = 0; mislabels && k < count; ++k)
      labels.emplace_back((*options.confusion)[k]);

    std::vector<double> arrival = options.arrival.value_or(std::vector(count, 1.0));
    add_regime(Ticks(0), arrival, options.success);
    std::multimap<Ticks, const Options::Change*> in_order;
    for (const Options::Change& change : options.change) in_order.emplace(change.at_time, &change);
    for (const auto& [time, change] : in_order) {
      if (change->arrival) arrival = *change->arrival;
      add_regime(time, arrival, change->success.value_or(regimes.back().success));
    }
    longest_gap = 1 / (rarest_label(arrival, options) * (1 - options.persistence));
  }

  std::unique_ptr<Transect> open() const override;

  std::vector<std::string> describe() const override {
    return {
        fmt::format("{}: {}", counted(classes.size(), "class", "classes"), listed(classes, "and")),
        counted(regimes.size() - 1, "change")};
  }

  std::vector<Odds> odds;  ///< By regime.
  std::uint32_t persistence;
  std::vector<WeightedChoice> labels;  ///< By true class; empty if labels are always right.

 private:
  void add_regime(Ticks start, const std::vector<double>& arrival, std::vector<double> success) {
    std::vector<double> joint;
    std::vector<std::uint32_t> thresholds;
    for (std::size_t k = 0; k < success.size(); ++k) {
      joint.insert(joint.end(), {arrival[k] * (1 - success[k]), arrival[k] * success[k]});
      thresholds.push_back(chance_threshold(success[k]));
    }
    odds.push_back({WeightedChoice(joint), std::move(thresholds)});
    regimes.push_back({start, std::move(success)});
  }
};

/// Site i takes word i of a stream for its class and outcome together. Whether it repeats, and what
/// it is taken for, come from word i of two more streams.
class PatchyTransect final : public Transect {
 public:
  explicit PatchyTransect(const Patchy& world) : world_(world) {}

  std::span<const Site> deal(const Stretch& stretch) override {
    const std::size_t trial = stretch.trial.index;
    if (trial >= most_openings_ || stretch.first >= opening_length || stretch.regime > 0) {
      return draw_sites(stretch);
    }
    if (trial >= openings_.size()) openings_.resize(trial + 1);
    Opening& opening = openings_[trial];
    if (opening.trial != stretch.trial) {
      opening.trial = stretch.trial;
      std::ranges::copy(draw_sites({stretch.trial, 0, 0, opening_length}), opening.sites.begin());
    }
    if (trial + 1 < openings_.size()) prefetch_bytes(&openings_[trial + 1], 192);
    return std::span(opening.sites).subspan(stretch.first);
  }

  /// Sites that persist can only be drawn in order.
  void expect_repeats() override { most_openings_ = world_.persistence > 0 ? 0 : 4096; }

 private:
  static constexpr std::size_t width = std::tuple_size_v<RandomStream::Block>;
  static constexpr std::size_t most_blocks = longest_stretch / width + 1;
  static constexpr Purpose site_purpose{"sites"};
  static constexpr Purpose repeat_purpose{"repeats"};
  static constexpr Purpose label_purpose{"labels"};

  using Words = std::array<RandomStream::Block, most_blocks>;

  /// The first sites of a trial, which are all that a short mission meets.
  static constexpr std::size_t opening_length = 4 * width;
  struct Opening {
    std::optional<Trial> trial;
    std::array<Site, opening_length> sites;
  };

  std::span<const Site> draw_sites(const Stretch& stretch) {
    if (world_.persistence > 0 && stretch.first > first_) {
      previous_ = classes_[stretch.first - 1 - first_ / width * width];
    }
    first_ = stretch.first;
    const std::size_t begin = first_ % width;
    const std::size_t blocks = (begin + stretch.wanted + width - 1) / width;
    const auto draw = [&](Purpose purpose, Words& words) {
      RandomStream(stretch.trial, purpose).fill(first_ / width, {words.data(), blocks});
    };

    const Patchy::Odds& odds = world_.odds[stretch.regime];
    draw(site_purpose, words_);
    for (std::size_t b = 0; b < blocks; ++b) {
      const RandomStream::Block picks = odds.class_and_outcome.pick_each(words_[b]);
      for (std::size_t i = 0; i < width; ++i) sites_[b * width + i] = {picks[i] / 2, picks[i] % 2};
    }
    if (world_.persistence > 0) {
      draw(repeat_purpose, more_words_);
      repeat_classes(odds, begin, blocks * width);
    }
    if (world_.mislabels) {
      draw(label_purpose, more_words_);
      for (std::size_t i = begin; i < blocks * width; ++i) {
        sites_[i].label = world_.labels[sites_[i].label].pick(more_words_[i / width][i % width]);
      }
    }
    return std::span(sites_).first(blocks * width).subspan(begin);
  }

  /// A site that repeats has no use for its drawn class, so its word decides the outcome alone.
  void repeat_classes(const Patchy::Odds& odds, std::size_t begin, std::size_t end) {
    std::uint32_t previous = previous_;
    for (std::size_t i = begin; i < end; ++i) {
      const bool is_first_site = first_ == 0 && i == 0;
      if (!is_first_site && happens(more_words_[i / width][i % width], world_.persistence)) {
        sites_[i] = {previous, happens(words_[i / width][i % width], odds.success[previous])};
      }
      previous = classes_[i] = sites_[i].label;
    }
  }

  const Patchy& world_;
  std::size_t first_ = 0;       ///< Of the last stretch.
  std::uint32_t previous_ = 0;  ///< The true class of the site before that.
  std::size_t most_openings_ = 0;
  std::vector<Opening> openings_;  ///< By trial.
  Words words_{};
  Words more_words_{};
  std::array<std::uint32_t, most_blocks * width> classes_{};  ///< Kept only for persistence.
  std::array<Site, most_blocks * width> sites_{};
};

std::unique_ptr<Transect> Patchy::open() const { return std::make_unique<PatchyTransect>(*this); }

const RegisterEnvironment<Patchy> registered(
    {"patchy", "An endless transect of randomly arriving classes, which may change at set times."});

}  // namespace
}  // namespace sortie
