#include "analysis/report/findings.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

namespace sortie {
namespace {

/// Okabe and Ito's palette for colour-blind readers, without its yellow, then three of Paul Tol's.
/// Neighbours differ in symbol too.
constexpr std::array<Style, 10> styles{{{0x0072b2, Symbol::circle},
                                        {0xe69f00, Symbol::square},
                                        {0x009e73, Symbol::triangle},
                                        {0xcc79a7, Symbol::diamond},
                                        {0xd55e00, Symbol::wedge},
                                        {0x56b4e9, Symbol::pentagon},
                                        {0x000000, Symbol::square},
                                        {0x882255, Symbol::circle},
                                        {0x999933, Symbol::diamond},
                                        {0x332288, Symbol::triangle}}};

std::vector<std::size_t> choose_featured(const std::vector<Verdict>& verdicts) {
  std::set<std::size_t> chosen{verdicts.front().comparison.baseline};
  for (std::size_t place = 0; place < verdicts.front().comparison.order.size(); ++place) {
    for (const Verdict& verdict : verdicts) {
      if (chosen.size() < styles.size()) chosen.insert(verdict.comparison.order[place]);
    }
  }
  return {chosen.begin(), chosen.end()};
}

/// Makes a's result against b into b's against a.
void turn_about(LevelResult& level) {
  const auto turn = [](auto& result) {
    result.difference = -result.difference;
    if (result.standing == Standing::win) {
      result.standing = Standing::loss;
    } else if (result.standing == Standing::loss) {
      result.standing = Standing::win;
    }
  };
  turn(level);
  std::swap(level.standings[static_cast<int>(Standing::win)],
            level.standings[static_cast<int>(Standing::loss)]);
  for (ConditionResult& condition : level.conditions) turn(condition);
}

std::vector<Duel> duels_of_leader(const Store& store, const Comparison& comparison,
                                  const std::vector<std::size_t>& chosen) {
  const std::size_t leader = comparison.order.front();
  if (chosen.size() < 2 || comparison.metric.better == Better::neither) return {};
  ComparisonRequest request = comparison.request;
  request.baseline = comparison.levels[leader].name;
  std::vector<LevelResult> rivals =
      leader == comparison.baseline ? comparison.levels : compare(store, request).levels;

  std::vector<Duel> duels;
  for (const std::size_t level : comparison.order) {
    LevelResult& rival = rivals[level];
    if (rival.difference.count() == 0 || !std::ranges::contains(chosen, level)) continue;
    turn_about(rival);
    duels.push_back({leader, level, std::move(rival)});
  }
  return duels;
}

std::vector<Verdict> verdicts_on(const Store& store, const ComparisonRequest& request) {
  std::vector<Verdict> found;
  for (Comparison& comparison : verdicts(store, request)) {
    const std::size_t metric = store.catalog().metric_index(comparison.metric.name);
    found.push_back({std::move(comparison), metric});
  }
  return found;
}

}  // namespace

Findings::Findings(const Store& results, ComparisonRequest question)
    : store(results), catalog(results.catalog()) {
  question.keeps_conditions = true;
  verdicts = verdicts_on(store, question);
  if (question.by != "policy" || !question.select.empty()) {
    if (question.by != "policy") question.baseline.clear();
    question.by = "policy";
    question.select.clear();
    other_answers = std::exchange(verdicts, verdicts_on(store, question));
  }
  for (Verdict& answer : other_answers) {
    const std::vector<std::size_t>& order = answer.comparison.order;
    if (order.size() < 2) continue;
    answer.duels =
        duels_of_leader(store, answer.comparison, {order[1], answer.comparison.baseline});
  }

  featured = choose_featured(verdicts);
  for (Verdict& verdict : verdicts) {
    // Only the featured policies are drawn point by point.
    for (std::size_t policy = 0; policy < catalog.policies().size(); ++policy) {
      if (std::ranges::binary_search(featured, policy)) continue;
      verdict.comparison.levels[policy].conditions = std::vector<ConditionResult>();
    }
    verdict.duels = duels_of_leader(store, verdict.comparison, featured);
  }
}

Style Findings::style(std::size_t policy) const {
  const auto place = std::ranges::find(featured, policy);
  return place == featured.end() ? Style{grey} : styles.at(place - featured.begin());
}

std::vector<LegendEntry> Findings::legend() const {
  std::vector<LegendEntry> entries;
  entries.reserve(featured.size());
  for (const std::size_t policy : featured) entries.push_back({name(policy), style(policy)});
  return entries;
}

}  // namespace sortie
