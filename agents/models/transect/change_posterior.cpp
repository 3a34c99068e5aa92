#include "agents/models/transect/change_posterior.hpp"

#include <algorithm>
#include <functional>

namespace sortie {
namespace {

/// A start with less weight than this is forgotten.
constexpr double negligible = 1e-12;
constexpr std::size_t few_classes = 4;

}  // namespace

void ChangeOptions::declare(Declarations& options) {
  options
      .add("hazard", hazard,
           "The prior chance of a change before each sample. With K > 4 classes it is multiplied "
           "by 4 / K.")
      .between(1e-12, 0.1);
  options.add("touch", touch, "The chance that a shared change touches a class.").above(0).below(1);
  options.add("lone_share", lone_share, "The share of changes that touch one class alone.")
      .between(1e-6, 1);
  options.add("segment_prior", segment_prior, "A new rate is drawn from Beta(this, this).")
      .between(1e-3, 1e6);
  options.add("candidates", candidates, "Change times kept; each sample costs in proportion.")
      .between(2, 1000);
}

void ChangePosterior::Run::observe(bool success, double chance) {
  weight *= chance;
  successes += success ? 1 : 0;
  samples += 1;
}

double ChangePosterior::observe_unchanged(Class& known, bool success) {
  const std::size_t in_use = classes_.size() > few_classes ? spreads.size() : 1;
  std::array<double, spreads.size()> joint{};
  double chance = 0;
  for (Run& run : known.mixture) {
    double own = 0;
    for (std::size_t i = 0; i < in_use; ++i) {
      const double part =
          spread_chances_[i] * run.chance(success, spreads[i] * options_.segment_prior);
      joint[i] += run.weight * part;
      own += part;
    }
    run.observe(success, own);
    chance += run.weight;
  }
  // No spread is ruled out for good, since a change may bring it back.
  for (std::size_t i = 0; i < in_use; ++i) spread_chances_[i] = std::max(joint[i] / chance, 1e-6);
  for (Run& run : known.mixture) run.weight /= chance;
  std::erase_if(known.mixture, [](const Run& run) { return run.weight < negligible; });
  return chance;
}

void ChangePosterior::observe(std::size_t class_id, bool success) {
  const std::size_t slots = options_.candidates;
  while (class_id >= classes_.size()) {
    if (classes_.size() == few_classes) spread_chances_ = {0.7, 0.1, 0.1, 0.1};
    classes_.emplace_back().since.resize(slots);
  }
  const double per_class = 1 / static_cast<double>(classes_.size());
  const std::size_t slot = candidates_.size() < slots ? candidates_.size() : merge_candidates();
  candidates_.push_back(
      {samples_++, slot, options_.hazard * std::min(1.0, few_classes * per_class)});

  Class& known = classes_[class_id];
  const double surprise = 1 / observe_unchanged(known, success);

  const double touch = options_.touch;
  odds_ = 0;
  for (Candidate& candidate : candidates_) {
    Run run = run_since(known, candidate);
    const double before = run.weight;
    run.observe(success, run.chance(success, options_.segment_prior) * surprise);
    known.since[candidate.slot] = {run, candidate.start};
    candidate.shared *= (1 - touch + touch * run.weight) / (1 - touch + touch * before);
    candidate.lone += run.weight - before;
    const double lone = std::max(negligible, 1 + candidate.lone * per_class);
    candidate.odds = candidate.prior * mixed(candidate.shared, lone);
    odds_ += candidate.odds;
  }
}

std::size_t ChangePosterior::merge_candidates() {
  // The loss is the lighter one's odds, times their distance as a share of their age.
  std::size_t best = 0;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i + 1 < candidates_.size(); ++i) {
    const Candidate& older = candidates_[i];
    const Candidate& newer = candidates_[i + 1];
    const double loss = std::min(older.odds, newer.odds) *
                        static_cast<double>(newer.start - older.start) /
                        static_cast<double>(samples_ - newer.start);
    if (loss < least) {
      least = loss;
      best = i;
    }
  }
  const bool keeps_older = candidates_[best].odds >= candidates_[best + 1].odds;
  Candidate& kept = candidates_[keeps_older ? best : best + 1];
  const auto dropped = candidates_.begin() + (keeps_older ? best + 1 : best);
  kept.prior *= 1 + dropped->odds / kept.odds;
  const std::size_t slot = dropped->slot;
  candidates_.erase(dropped);
  return slot;
}

ChangePosterior::Run ChangePosterior::run_since(const Class& known, const Candidate& candidate) {
  const RunSince& since = known.since[candidate.slot];
  return since.start == candidate.start ? since.run : Run{};
}

void ChangePosterior::find_runs(const Class& known, std::vector<Run>& runs) const {
  runs.clear();
  double untouched = 1;
  for (const Candidate& candidate : candidates_) {
    Run& run = runs.emplace_back(run_since(known, candidate));
    const double touched = options_.touch * run.weight;
    const double by_shared = candidate.shared * touched / (1 - options_.touch + touched);
    const double by_lone = run.weight / static_cast<double>(classes_.size());
    run.weight = candidate.prior * mixed(by_shared, by_lone) / (1 + odds_);
    untouched -= run.weight;
  }
  for (const Run& run : known.mixture) {
    runs.emplace_back(run).weight *= std::max(untouched, negligible);
  }
}

std::vector<double> ChangePosterior::accept_change() {
  const Candidate& likeliest = *std::ranges::max_element(candidates_, {}, &Candidate::odds);
  std::vector<double> finished;
  std::vector<Run> runs;
  for (Class& known : classes_) {
    const Run all = *std::ranges::max_element(known.mixture, {}, &Run::weight);
    const Run after = run_since(known, likeliest);
    finished.push_back(
        Run{all.successes - after.successes, all.samples - after.samples}.mean(prior_));

    // Starts with no sample of this class between them are the same to it.
    find_runs(known, runs);
    std::ranges::stable_sort(runs, {}, &Run::samples);
    known.mixture.clear();
    for (const Run& run : runs) {
      if (known.mixture.empty() || known.mixture.back().samples != run.samples) {
        known.mixture.push_back(run);
      } else {
        known.mixture.back().weight += run.weight;
      }
    }
    std::ranges::stable_sort(known.mixture, std::greater(), &Run::weight);
    known.mixture.resize(std::min<std::size_t>(known.mixture.size(), options_.candidates));
  }
  candidates_.clear();
  odds_ = 0;
  return finished;
}

double ChangePosterior::estimate(std::size_t class_id) const {
  if (class_id >= classes_.size()) return 0.5;
  std::vector<Run> runs;
  find_runs(classes_[class_id], runs);
  double sum = 0;
  double weight = 0;
  for (const Run& run : runs) {
    sum += run.weight * run.mean(prior_);
    weight += run.weight;
  }
  return sum / weight;
}

}  // namespace sortie
