#include "analysis/statistics/ranking.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/statistics/reversal.hpp"

namespace sortie {
namespace {

/// Bounds the memory that it takes to follow every pair through every condition.
constexpr std::size_t most_unpooled = 1 << 19;

class Ranking {
 public:
  Ranking(const Store& store, Design design, Comparison& result)
      : store_(store),
        metric_(store.catalog().metric_index(result.metric.name)),
        design_(std::move(design)),
        result_(result),
        is_ranked_(result.metric.better != Better::neither &&
                   result.levels.size() <= most_ranked_levels) {}

  std::size_t run() {
    pair_with(result_.baseline);
    if (is_ranked_) pair_the_rest();
    const bool follows_all =
        is_ranked_ && design_.pairs.size() * design_.conditions.size() <= most_unpooled;
    if (follows_all) design_.pairs_by_condition = design_.pairs.size();
    Tally figures = tally(store_, metric_, design_);
    for (std::size_t i = 0; i < result_.levels.size(); ++i)
      result_.levels[i].value = figures.levels[i];
    find_idle_levels();
    order_levels();
    result_.is_one_mission = is_one_mission();
    judge_pairs(figures);
    for (std::size_t pair = 0; pair < design_.pairs_by_condition; ++pair) {
      std::vector<ConditionResult> conditions = judge_conditions(pair, figures);
      watch_for_reversal(pair, figures, conditions);
      if (design_.pairs[pair].against != result_.baseline) continue;
      LevelResult& level = result_.levels[design_.pairs[pair].level];
      for (const ConditionResult& each : conditions)
        ++level.standings.at(static_cast<int>(each.standing));
      if (result_.request.keeps_conditions) level.conditions = std::move(conditions);
    }
    if (!follows_all) watch_the_leader();
    return figures.missing_values;
  }

 private:
  void pair_with(std::size_t against) {
    design_.pairs.clear();
    for (std::size_t level = 0; level < design_.levels.size(); ++level) {
      if (level != against) design_.pairs.push_back({level, against});
    }
    design_.pairs_by_condition = design_.pairs.size();
  }

  void pair_the_rest() {
    for (std::size_t a = 0; a < design_.levels.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        if (a != result_.baseline && b != result_.baseline) design_.pairs.push_back({a, b});
      }
    }
  }

  Cell cell(std::size_t level, std::size_t condition) const {
    const std::size_t policies = store_.catalog().policies().size();
    const std::size_t number = design_.levels[level] + design_.conditions[condition];
    return {number / policies, number % policies};
  }

  void find_idle_levels() {
    const std::optional<std::size_t> samples = store_.catalog().find_metric(samples_metric);
    if (result_.metric.better == Better::neither || result_.metric.needs_no_samples || !samples)
      return;
    for (std::size_t i = 0; i < result_.levels.size(); ++i) {
      double first = 0;
      store_.read_metric(cell(i, 0), *samples, {0, 1}, {&first, 1});
      result_.levels[i].is_idle =
          first == 0 &&
          tally(store_, *samples, {{design_.levels[i]}, design_.conditions}).largest[0] == 0;
    }
    if (!std::ranges::all_of(result_.levels, &LevelResult::is_idle)) return;
    for (LevelResult& level : result_.levels) level.is_idle = false;
  }

  void order_levels() {
    result_.order.resize(result_.levels.size());
    std::iota(result_.order.begin(), result_.order.end(), 0);
    if (result_.metric.better == Better::neither) return;
    const double sign = result_.metric.better == Better::lower ? 1 : -1;
    std::ranges::stable_sort(result_.order, {}, [&](std::size_t i) {
      const double mean = result_.levels[i].value.mean();
      return std::tuple(std::isnan(mean), result_.levels[i].is_idle,
                        std::isnan(mean) ? 0 : sign * mean);
    });
  }

  /// Whether every trial gives a cell the same results. One metric alone could repeat by chance.
  bool repeats(std::size_t level, std::size_t condition) const {
    return std::ranges::none_of(summarise(store_, cell(level, condition)),
                                [](const Estimate& metric) { return metric.sd() > 0; });
  }

  bool repeats(std::size_t level) const {
    if (result_.levels[level].value.sd() != 0) return false;
    for (std::size_t condition = 0; condition < design_.conditions.size(); ++condition) {
      if (!repeats(level, condition)) return false;
    }
    return true;
  }

  /// Where the world repeats, a policy's own random draws do not make its trials new missions.
  bool is_one_mission() const {
    const auto is_constant = [](const LevelResult& level) { return level.value.sd() == 0; };
    if (store_.catalog().is_one_mission) return std::ranges::any_of(result_.levels, is_constant);
    // On new ground, rows that score the same in every trial do tie.
    const bool can_tie =
        !store_.catalog().is_fixed_world && result_.levels[result_.order.front()].value.mean() ==
                                                result_.levels[result_.order.back()].value.mean();
    return !can_tie &&
           std::ranges::all_of(result_.order, [&](std::size_t level) { return repeats(level); });
  }

  /// No test applies to a difference that is one mission's, however often that was run.
  template <class Repeats>
  double p_value(const Estimate& difference, const Repeats& both_repeat) const {
    const bool is_constant = difference.sd() == 0 && difference.mean() != 0;
    return result_.is_one_mission || (is_constant && both_repeat()) ? missing
                                                                    : difference.p_value();
  }

  Standing judge(Design::Pair pair, const Estimate& difference, double spread, double p) const {
    if (std::isnan(p)) return Standing::untested;
    const bool is_ahead = (difference.mean() < 0) == (result_.metric.better == Better::lower);
    const Standing standing = difference.rests_on_few(spread) ? Standing::unsettled
                              : p >= significance             ? Standing::tie
                              : is_ahead                      ? Standing::win
                                                              : Standing::loss;
    const bool flatters_idleness =
        (result_.levels[pair.level].is_idle && standing != Standing::loss) ||
        (result_.levels[pair.against].is_idle && standing != Standing::win);
    return flatters_idleness ? Standing::untested : standing;
  }

  /// One correction covers every pair, so that the ranking never contradicts a verdict.
  void judge_pairs(const Tally& figures) {
    std::vector<double> p;
    p.reserve(design_.pairs.size());
    for (const Design::Pair& pair : design_.pairs) {
      p.push_back(p_value(figures.pairs[p.size()],
                          [&] { return repeats(pair.level) && repeats(pair.against); }));
    }
    p = holm(p);
    // Settled pairs step out of Holm's correction.
    const auto open = std::ranges::count_if(p, [](double each) { return each >= significance; });
    std::vector<std::size_t> wins(result_.levels.size());
    for (std::size_t i = 0; i < p.size(); ++i) {
      const Design::Pair pair = design_.pairs[i];
      const Estimate& difference = figures.pairs[i];
      const Standing standing = judge(pair, difference, figures.levels[pair.against].sd(), p[i]);
      std::optional<double> needed;
      if (standing == Standing::tie) {
        needed = difference.count_to_detect(significance / static_cast<double>(open));
        if (needed && design_.trials != Trials::all) *needed *= 2;
      }
      if (LevelResult& level = result_.levels[pair.level]; pair.against == result_.baseline) {
        level.difference = difference;
        level.adjusted_p = p[i];
        level.standing = standing;
        level.trials_to_settle = needed;
      }
      if (difference.count() < 2 || result_.is_one_mission) continue;
      place({pair.level, pair.against, difference, standing, needed}, wins);
    }
    const std::size_t ranked = std::ranges::count_if(result_.levels, &LevelResult::rank);
    for (std::size_t i = 0; i < wins.size(); ++i) {
      if (result_.levels[i].rank > 0) result_.levels[i].worst_rank = ranked - wins[i];
    }
  }

  void place(const OpenPair& pair, std::vector<std::size_t>& wins) {
    LevelResult& a = result_.levels[pair.level];
    LevelResult& b = result_.levels[pair.against];
    const Standing standing = a.is_idle == b.is_idle ? pair.standing
                              : a.is_idle            ? Standing::loss
                                                     : Standing::win;
    const bool is_open = standing != Standing::win && standing != Standing::loss;
    if (is_open && !a.is_idle) result_.open_pairs.push_back(pair);
    if (!is_ranked_) return;
    for (LevelResult* level : {&a, &b}) level->rank = std::max<std::size_t>(1, level->rank);
    if (is_open) return;
    ++wins[standing == Standing::win ? pair.level : pair.against];
    ++(standing == Standing::win ? b : a).rank;
  }

  /// With Holm's correction over the conditions. It takes the pair's differences out of `figures`.
  std::vector<ConditionResult> judge_conditions(std::size_t index, Tally& figures) const {
    const Design::Pair pair = design_.pairs[index];
    const std::vector<Estimate> differences = std::move(figures.pairs_by_condition[index]);
    std::vector<double> p(differences.size());
    for (std::size_t i = 0; i < p.size(); ++i) {
      p[i] = p_value(differences[i],
                     [&] { return repeats(pair.level, i) && repeats(pair.against, i); });
    }
    p = holm(p);
    std::vector<ConditionResult> conditions;
    conditions.reserve(p.size());
    for (std::size_t i = 0; i < p.size(); ++i) {
      const double spread = figures.levels_by_condition[pair.against][i].sd();
      conditions.push_back({differences[i], p[i], judge(pair, differences[i], spread, p[i])});
    }
    return conditions;
  }

  bool can_reverse() const {
    return result_.metric.better != Better::neither && design_.conditions.size() > 1;
  }

  /// Keeps the reversal whose two levels have the best means.
  void watch_for_reversal(std::size_t index, const Tally& figures,
                          std::span<const ConditionResult> conditions) {
    if (!can_reverse()) return;
    const auto places = [&](std::size_t a, std::size_t b) {
      const auto place_of = [&](std::size_t level) {
        return std::ranges::find(result_.order, level);
      };
      return std::pair(std::min(place_of(a), place_of(b)), std::max(place_of(a), place_of(b)));
    };
    const std::optional<Reversal> found =
        find_reversal(result_, design_.pairs[index], figures.pairs[index], conditions);
    std::optional<Reversal>& kept = result_.reversal;
    if (found &&
        (!kept || places(found->level, found->against) < places(kept->level, kept->against))) {
      kept = found;
    }
  }

  /// Who leads is known only once all has been read, so its pairs take a second reading.
  void watch_the_leader() {
    const std::size_t leader = result_.order.front();
    if (!can_reverse() || leader == result_.baseline || result_.levels.size() < 3) return;
    pair_with(leader);
    Tally figures = tally(store_, metric_, design_);
    for (std::size_t pair = 0; pair < design_.pairs.size(); ++pair) {
      watch_for_reversal(pair, figures, judge_conditions(pair, figures));
    }
  }

  const Store& store_;
  std::size_t metric_;
  Design design_;
  Comparison& result_;
  bool is_ranked_;
};

}  // namespace

std::size_t rank_levels(const Store& store, Design design, Comparison& result) {
  return Ranking(store, std::move(design), result).run();
}

}  // namespace sortie
