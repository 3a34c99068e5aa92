#include "analysis/report/verdict_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/tables/comparison_text.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

std::string amount_text(double value, double margin, const Column& metric) {
  return rounded_for(value, margin) + (metric.unit.empty() ? "" : " " + metric.unit);
}

std::string margin_sentence(const Verdict& verdict, const Duel& duel) {
  const Comparison& comparison = verdict.comparison;
  const Column& metric = comparison.metric;
  const Estimate difference =
      duel.result.difference.mean() < 0 ? -duel.result.difference : duel.result.difference;
  const std::string rival =
      fmt::format("{}, the {}", comparison.subject(duel.against),
                  duel.against == comparison.baseline ? "baseline" : "runner-up");
  if (difference.mean() == 0) {
    return fmt::format("{} has the same mean as {}.", comparison.subject(duel.level), rival);
  }

  // A share means something only for an error, which has a true zero, and on the same missions.
  const double theirs = comparison.levels[duel.against].value.mean();
  const double ours = comparison.levels[duel.level].value.mean();
  const bool has_share = metric.better == Better::lower && ours >= 0 &&
                         std::abs(theirs - ours - difference.mean()) <= 1e-6 * theirs;
  const double percent = 100 * difference.mean() / theirs;
  std::string text =
      fmt::format("{} scores {}{} {} than {}", comparison.subject(duel.level),
                  amount_text(difference.mean(), difference.margin(), metric),
                  has_share ? fmt::format(" ({:.{}g}%)", percent, percent < 99 ? 2 : 4) : "",
                  duel.result.difference.mean() < 0 ? "lower" : "higher", rival);
  if (duel.result.standing == Standing::untested) return text + ".";
  if (duel.result.standing == Standing::unsettled) return text + ", but that is unsettled.";
  const double p = duel.result.adjusted_p;
  return fmt::format("{} ({}; {}){}.", text,
                     difference.sd() == 0
                         ? "the same in every trial"
                         : "95% interval " + interval_text(difference, difference.margin()),
                     p < 0.001 ? "p\u00a0<\u00a00.001" : fmt::format("p\u00a0=\u00a0{:.3f}", p),
                     duel.result.standing == Standing::tie ? ", which may be chance" : "");
}

std::string place_sentence(const Verdict& verdict, const Duel& duel) {
  const std::vector<ConditionResult>& points = duel.result.conditions;
  const auto count = [&](Standing standing) { return duel.result.count(standing); };
  std::string text = fmt::format(" Of the {}, it is better at {}, tied at {} and worse at {}",
                                 counted(points.size(), verdict.comparison.condition_noun()),
                                 count(Standing::win), count(Standing::tie), count(Standing::loss));
  if (const std::size_t open = count(Standing::untested) + count(Standing::unsettled); open > 0) {
    text += fmt::format("; {} no verdict", counted(open, "has", "have"));
  }
  text += '.';
  for (const Standing standing : {Standing::win, Standing::loss}) {
    if (count(standing) == 0) continue;
    const auto size = [&](const ConditionResult& point) {
      return point.standing == standing ? std::abs(point.difference.mean()) : -1;
    };
    const auto largest = std::ranges::max_element(points, {}, size);
    text += fmt::format(
        " It {} most ({}) at {}.", standing == Standing::win ? "gains" : "loses",
        amount_text(size(*largest), largest->difference.margin(), verdict.comparison.metric),
        verdict.comparison.condition_label(largest - points.begin()));
  }
  return text;
}

}  // namespace

std::vector<std::string> verdict_sentences(const Verdict& verdict) {
  const Comparison& comparison = verdict.comparison;
  std::vector<std::string> sentences = conclusions(comparison);
  sentences.resize(sentences.size() - comparison.caveats.size());
  auto place = sentences.begin() + (comparison.reversal ? 1 : 0);
  for (const Duel& duel : verdict.duels) {
    if (duel.against != verdict.comparison.order[1] && duel.against != comparison.baseline)
      continue;
    std::string text = margin_sentence(verdict, duel);
    if (comparison.conditions > 1 &&
        duel.result.count(Standing::untested) < comparison.conditions) {
      text += place_sentence(verdict, duel);
    }
    place = sentences.insert(std::next(place), std::move(text));
  }
  return sentences;
}

}  // namespace sortie
