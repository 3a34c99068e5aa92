#include "analysis/statistics/comparison.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/statistics/ranking.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/key_path.hpp"
#include "sim/config/value_text.hpp"
#include "sim/world.hpp"

namespace sortie {
namespace {

/// A plug-in's world need not be loaded for its results to be compared.
World world_of(const Catalog& catalog) {
  const World* world = find_world(catalog.world);
  return world != nullptr ? *world : World{catalog.world, {}};
}

bool is_better(double difference, Better better) {
  return better == Better::lower ? difference < 0 : difference > 0;
}

/// Whether the values of a key give different sample budgets, directly or through the time allowed.
bool changes_sample_budget(const Store& store, const Factor& factor,
                           std::span<const Factor> others) {
  if (factor.name == "policy" || factor.name.starts_with("policies.")) return false;
  if (factor.name == "mission.sample_budget") return factor.levels.size() > 1;
  const std::vector<double> most = tally(store, store.catalog().metric_index(samples_metric),
                                         {cross({&factor, 1}), cross(others)})
                                       .largest;
  return std::ranges::min(most) != std::ranges::max(most);
}

/// Whether the highest mean belongs to a level that leaves over a twentieth of the samples unspent,
/// as a stream policy may. A few extreme samples would then beat many varied ones.
bool leader_takes_fewer_samples(const Store& store, std::size_t metric, const Design& design) {
  const std::vector<Estimate> scores = tally(store, metric, design).levels;
  const std::vector<Estimate> samples =
      tally(store, store.catalog().metric_index(samples_metric), design).levels;
  const std::size_t leader = std::ranges::max_element(scores, {}, &Estimate::mean) - scores.begin();
  return samples[leader].mean() < 0.95 * std::ranges::max(samples, {}, &Estimate::mean).mean();
}

/// Moves each level of the design to the candidate that does best on the even trials.
void select_best(const Store& store, const Factor& candidates, Design& design, Comparison& result) {
  if (store.catalog().trials() < 2) throw InputError("--select needs two or more trials");
  if (result.metric.better == Better::neither) {
    throw InputError(fmt::format(
        "--select: {} cannot rank the values of {}, because it {}. Give another --metric.",
        result.metric.name, candidates.name,
        result.metric.needs_equal_samples ? "drifts with the number of samples"
                                          : "has no better direction"));
  }
  for (std::size_t level = 0; level < design.levels.size(); ++level) {
    Design trial_run{cross({&candidates, 1}), design.conditions, {}, 0, Trials::even};
    for (std::size_t& offset : trial_run.levels) offset += design.levels[level];
    const std::vector<Estimate> means =
        tally(store, store.catalog().metric_index(result.metric.name), trial_run).levels;
    std::size_t best = 0;
    for (std::size_t i = 1; i < means.size(); ++i) {
      const double gain = means[i].mean() - means[best].mean();
      if (means[best].count() == 0 || is_better(gain, result.metric.better)) best = i;
    }
    design.levels[level] = trial_run.levels[best];
    if (std::ranges::any_of(means,
                            [&](const Estimate& e) { return e.mean() != means[0].mean(); })) {
      result.levels[level].selected = to_label(candidates.levels[best].value);
    }
  }
  design.trials = Trials::odd;
  result.caveats.push_back(fmt::format(
      "Each {} has its best {} from the even trials; these figures are from the odd ones.",
      result.request.by, candidates.name));
}

void add_caveats(const Store& store, std::size_t missing_values, Comparison& result) {
  const Catalog& catalog = store.catalog();
  if (store.is_partial()) {
    result.caveats.push_back(
        fmt::format("The study is partial: {} stored of {}. Differences use complete pairs only.",
                    counted(store.missions(), "mission"), counted(catalog.missions(), "mission")));
  } else if (missing_values > 0) {
    result.caveats.push_back(
        fmt::format("{} has no value in {}. Differences use complete pairs only.",
                    result.metric.name, counted(missing_values, "mission")));
  }
  const auto trials = [](const LevelResult& level) { return level.value.count(); };
  if (trials(*std::ranges::max_element(result.levels, {}, trials)) == 1) {
    result.caveats.emplace_back("One trial gives no interval and no verdict. Run more trials.");
  }
  if (result.is_one_mission) {
    result.caveats.emplace_back(
        "The trials are all alike, so this is one mission, however often it is run. There is no "
        "rank and no test.");
  }
  for (std::size_t i = 0; i < result.levels.size(); ++i) {
    if (!result.levels[i].is_idle || result.levels[i].rank == 0) continue;
    result.caveats.push_back(result.subject(i) +
                             " takes no sample, so it ranks last whatever it scores.");
  }
  const auto is_sign_tested = [&](const LevelResult& level) {
    return level.difference.sd() == 0 && level.difference.mean() != 0 &&
           !std::isnan(level.adjusted_p);
  };
  if (std::ranges::any_of(result.levels, is_sign_tested)) {
    result.caveats.emplace_back(
        "A difference that is the same in every trial has no interval or effect size, and its "
        "p-value is the sign test's.");
  }
  if (catalog.is_fixed_world) {
    result.caveats.push_back(
        fmt::format("Every trial uses the same {0}, so the verdict holds for that {0} only.",
                    world_of(catalog).ground));
  }
}

/// Two verdicts disagree if no level is in the running on both.
void note_disagreement(const Comparison& first, Comparison& second) {
  const auto names = [](const Comparison& comparison) {
    std::vector<std::string> subjects;
    for (const std::size_t level : comparison.leaders())
      subjects.push_back(comparison.subject(level));
    return subjects;
  };
  const std::vector<std::string> ours = names(first);
  const std::vector<std::string> theirs = names(second);
  if (ours.empty() || theirs.empty() || std::ranges::find_first_of(ours, theirs) != ours.end())
    return;
  second.caveats.insert(
      second.caveats.begin(),
      fmt::format("The two verdicts disagree: {0} favours {1}, and {2} favours {3}. Go by {0}, "
                  "unless {2} is your aim.",
                  first.metric.name, listed(ours), second.metric.name, listed(theirs)));
}

}  // namespace

std::string Comparison::subject(std::size_t level) const {
  return request.by == "policy" ? levels[level].name : request.by + " = " + levels[level].name;
}

std::vector<std::size_t> Comparison::coordinates(std::size_t condition) const {
  std::vector<std::size_t> places(pooled.size());
  for (std::size_t i = pooled.size(); i-- > 0; condition /= pooled[i].levels.size()) {
    places[i] = condition % pooled[i].levels.size();
  }
  return places;
}

std::string Comparison::condition_label(std::size_t condition) const {
  const std::vector<std::size_t> places = coordinates(condition);
  std::string text;
  for (std::size_t i = 0; i < pooled.size(); ++i) {
    text += fmt::format("{}{} = {}", i > 0 ? ", " : "", pooled[i].name,
                        to_label(pooled[i].levels[places[i]].value));
  }
  return text;
}

std::vector<std::size_t> Comparison::leaders() const {
  std::vector<bool> leads(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) leads[i] = levels[i].rank == 1;
  for (const OpenPair& pair : open_pairs) {
    const bool is_for_lead = pair.level == order.front() || pair.against == order.front();
    if (!is_for_lead || pair.standing == Standing::tie || levels[order.front()].rank == 0) continue;
    leads[pair.level] = leads[pair.against] = true;
  }
  std::vector<std::size_t> found = order;
  std::erase_if(found, [&](std::size_t level) { return !leads[level]; });
  return found;
}

Comparison compare(const Store& store, ComparisonRequest request) {
  const Catalog& catalog = store.catalog();
  if (request.metric.empty()) request.metric = catalog.verdict_metrics.front();
  const std::size_t metric = catalog.metric_index(request.metric);
  if (request.by.empty()) request.by = default_factor(catalog, request.where, request.select);
  // An option moves its own policy alone, and pooling the others would dilute the difference.
  const auto picks_policy = [](const std::string& filter) { return filter.starts_with("policy"); };
  if (const std::string owner = policy_of(request.by);
      !owner.empty() && catalog.grid().find_axis(request.by) &&
      std::ranges::none_of(request.where, picks_policy)) {
    request.where.push_back("policy=" + owner);
  }
  Comparison result{request, catalog.tables.front().columns[metric]};

  std::vector<Factor> others = factors_of(catalog, request.where);
  const Factor compared = take_factor(others, request.by, "--by");
  for (const Factor::Level& level : compared.levels) {
    result.levels.emplace_back().name = to_label(level.value);
  }
  result.baseline = request.baseline.empty() ? default_baseline(catalog, compared)
                                             : compared.find(request.baseline, "--baseline");
  result.request.baseline = result.levels[result.baseline].name;

  std::optional<Factor> candidates;
  if (!request.select.empty()) candidates = take_factor(others, request.select, "--select");
  if (const auto why = catalog.unranked_metrics.find(request.metric);
      why != catalog.unranked_metrics.end()) {
    result.metric.better = Better::neither;
    result.caveats.push_back(why->second);
  } else if (result.metric.needs_equal_samples &&
             (changes_sample_budget(store, compared, others) ||
              (candidates && changes_sample_budget(store, *candidates, others)))) {
    result.metric.better = Better::neither;
    result.caveats.push_back(fmt::format(
        "{} drifts with the number of samples, so different sample budgets are not ranked by it.",
        request.metric));
  }

  Design design{cross({&compared, 1}), cross(others)};
  if (candidates) select_best(store, *candidates, design, result);
  if (result.metric.needs_equal_samples && result.metric.better != Better::neither &&
      leader_takes_fewer_samples(store, metric, design)) {
    result.metric.better = Better::neither;
    const std::string advice = world_of(catalog).equal_samples_advice;
    result.caveats.push_back(fmt::format(
        "{} drifts with the number of samples, and the row with the most has taken fewer than "
        "others.{}{}",
        request.metric, advice.empty() ? "" : " ", advice));
  }
  result.conditions = design.conditions.size();
  std::erase_if(others, [](const Factor& factor) { return factor.levels.size() == 1; });
  result.pooled = std::move(others);
  const std::size_t missing_values = rank_levels(store, std::move(design), result);
  add_caveats(store, missing_values, result);
  return result;
}

std::vector<Estimate> summarise(const Store& store, Cell cell) {
  std::vector<Estimate> estimates(store.catalog().tables.front().columns.size());
  store.read(cell, 0, [&](const Block& block) {
    for (std::size_t metric = 0; metric < estimates.size(); ++metric) {
      Estimate estimate = estimates[metric];  // A copy stays in registers.
      for (std::size_t row = 0; row < block.rows(); ++row) estimate.add(block.at(row, metric));
      estimates[metric] = estimate;
    }
  });
  return estimates;
}

std::vector<Comparison> verdicts(const Store& store, ComparisonRequest request) {
  if (!request.metric.empty()) return {compare(store, request)};
  std::vector<Comparison> comparisons;
  for (const std::string& metric : store.catalog().verdict_metrics) {
    request.metric = metric;
    comparisons.push_back(compare(store, request));
  }
  if (comparisons.size() > 1) note_disagreement(comparisons.front(), comparisons.back());
  return comparisons;
}

}  // namespace sortie
