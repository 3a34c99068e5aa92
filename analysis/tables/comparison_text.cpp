#include "analysis/tables/comparison_text.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_open_questions = 5;

/// "2" is a place of its own, "2=" one shared by a group that all tie, and "2-4" a range left open
/// by ties that overlap, or by a difference that is not settled.
std::string rank_text(const Comparison& comparison, std::size_t index) {
  const LevelResult& level = comparison.levels[index];
  if (level.rank == 0) return "";
  if (level.rank >= level.worst_rank) return std::to_string(level.rank);
  const auto is_alike = [&](std::size_t i) {
    const LevelResult& other = comparison.levels[i];
    return other.rank == level.rank && other.worst_rank == level.worst_rank;
  };
  const std::size_t alike = std::ranges::count_if(comparison.order, is_alike);
  const bool only_ties = std::ranges::all_of(comparison.open_pairs, [&](const OpenPair& pair) {
    return pair.standing == Standing::tie || !is_alike(pair.level) || !is_alike(pair.against);
  });
  return only_ties && alike == level.worst_rank - level.rank + 1
             ? fmt::format("{}=", level.rank)
             : fmt::format("{}-{}", level.rank, level.worst_rank);
}

/// The narrowest margin decides how many decimals a whole table has.
double finest_margin(const Comparison& comparison) {
  double finest = missing;
  for (const LevelResult& level : comparison.levels) {
    if (level.difference.margin() > 0) finest = std::fmin(finest, level.difference.margin());
  }
  return finest;
}

std::string p_text(double p) {
  if (std::isnan(p)) return "";
  return p < 0.001 ? "<0.001" : fmt::format("{:.3f}", p);
}

std::string effect_text(const Estimate& difference) {
  if (difference.count() < 2) return "";
  return difference.sd() > 0 ? fmt::format("{:.2f}", difference.effect_size()) : "undefined";
}

/// For levels that the tests do not rank.
std::string describe_means(const Comparison& comparison) {
  const Column& metric = comparison.metric;
  const auto has_value = [](const LevelResult& level) { return level.value.count() > 0; };
  const auto scored = std::ranges::count_if(comparison.levels, has_value);
  if (scored == 0) return fmt::format("No mission has a value of {}", metric.name);
  if (scored == 1) {
    const auto only = std::ranges::find_if(comparison.levels, has_value);
    const double margin = only->value.margin();
    return fmt::format(
        "{} has a mean {} of {}{}{}", comparison.subject(only - comparison.levels.begin()),
        metric.name, rounded_for(only->value.mean(), margin),
        metric.unit.empty() ? "" : " " + metric.unit,
        margin > 0 ? " (95% interval " + interval_text(only->value, margin) + ")" : "");
  }
  if (metric.better == Better::neither) {
    return fmt::format("There is no ranking, as neither direction of {} is better here",
                       metric.name);
  }
  return fmt::format("{} has the {} mean {}, but there is no ranking{}",
                     comparison.subject(comparison.order.front()),
                     metric.better == Better::lower ? "lowest" : "highest", metric.name,
                     comparison.levels.size() > most_ranked_levels
                         ? fmt::format(" of more than {}", most_ranked_levels)
                         : "");
}

/// ", but between a and b the answer reverses along case"
std::string reversal_clause(const Comparison& comparison, const Reversal& reversal) {
  const std::vector<std::size_t> lost = comparison.coordinates(reversal.loses_at);
  const std::vector<std::size_t> won = comparison.coordinates(reversal.wins_at.value_or(0));
  std::vector<std::string> along;
  for (std::size_t i = 0; i < lost.size(); ++i) {
    if (!reversal.wins_at || won[i] != lost[i]) along.push_back(comparison.pooled[i].name);
  }
  return fmt::format(", but between {} and {} the answer reverses along {}",
                     comparison.levels[reversal.level].name,
                     comparison.levels[reversal.against].name, listed(along, "and"));
}

std::string explain_reversal(const Comparison& comparison, const Reversal& reversal) {
  const std::string level = comparison.subject(reversal.level);
  const std::string against = comparison.subject(reversal.against);
  const std::string lost = comparison.condition_label(reversal.loses_at);
  if (!reversal.wins_at) {
    return fmt::format("{} beats {} on average, but loses to it where {}.", level, against, lost);
  }
  return fmt::format("{} beats {} where {}, and loses to it where {}.", level, against,
                     comparison.condition_label(*reversal.wins_at), lost);
}

std::string headline(const Comparison& comparison) {
  const std::vector<std::size_t> leaders = comparison.leaders();
  std::vector<std::string> best;
  best.reserve(leaders.size());
  for (const std::size_t level : leaders) best.push_back(comparison.subject(level));
  const bool is_settled = std::ranges::all_of(comparison.open_pairs, [&](const OpenPair& pair) {
    const std::size_t leader = comparison.order.front();
    return pair.standing == Standing::tie || (pair.level != leader && pair.against != leader);
  });
  const std::string measure =
      comparison.metric.name + (comparison.conditions > 1 ? ", on average over the study" : "");
  const std::string text =
      best.empty()       ? describe_means(comparison)
      : best.size() == 1 ? fmt::format("{} is best on {}", best.front(), measure)
      : is_settled ? fmt::format("{} tie for best on {}", listed(best, "and"), measure)
                   : fmt::format("It is unsettled whether {} leads on {}", listed(best), measure);
  return text + (comparison.reversal ? reversal_clause(comparison, *comparison.reversal) : "") +
         ".";
}

std::optional<std::string> explain(const Comparison& comparison, const OpenPair& open) {
  const std::string pair =
      fmt::format("{} and {}", comparison.subject(open.level), comparison.subject(open.against));
  if (open.standing == Standing::unsettled) {
    return fmt::format(
        "The difference between {} rests on a handful of trials, or is so slight that one more "
        "could outweigh it. More trials may settle it.",
        pair);
  }
  if (open.standing == Standing::untested) {
    return pair + " each repeat one mission in every trial, so no test can part them.";
  }
  if (open.difference.sd() == 0 && open.difference.mean() == 0) {
    // By the rule of three, what is rarer than 3 / n is missed at least one time in twenty.
    const std::size_t one_in = open.difference.count() / 3;
    return pair + " score the same in every trial." +
           (one_in > 1 ? fmt::format(" They may yet differ in up to one mission in {}.", one_in)
                       : "");
  }
  if (!open.trials_to_settle || *open.trials_to_settle > 1e9) return std::nullopt;
  // It rests on an estimated effect, so two digits are plenty.
  const double step =
      std::pow(10, std::max(0.0, std::floor(std::log10(*open.trials_to_settle)) - 1));
  const double trials = std::ceil(*open.trials_to_settle / step) * step;
  return fmt::format("If {} differ as much as seen here, about {} would show it.", pair,
                     counted(static_cast<std::size_t>(trials), "trial"));
}

}  // namespace

std::string standing_word(Standing standing, Better better) {
  if (standing == Standing::untested) return "";
  if (standing == Standing::tie) return "tie";
  if (standing == Standing::unsettled) return "unsettled";
  if (better == Better::neither) return standing == Standing::win ? "higher" : "lower";
  return standing == Standing::win ? "better" : "worse";
}

std::string interval_text(const Estimate& estimate, double margin) {
  if (std::isnan(estimate.margin())) return "";
  if (estimate.sd() == 0) return "no spread";
  return rounded_for(estimate.low(), margin) + " to " + rounded_for(estimate.high(), margin);
}

std::string comparison_heading(const Comparison& comparison) {
  std::string text = comparison.metric.name;
  if (comparison.metric.better != Better::neither) {
    text +=
        comparison.metric.better == Better::lower ? " (lower is better)" : " (higher is better)";
  }
  std::size_t trials = 0;
  for (const LevelResult& level : comparison.levels) trials = std::max(trials, level.value.count());
  text += comparison.is_one_mission
              ? ", one mission"
              : ", " + counted(trials, comparison.levels.size() > 1 ? "paired trial" : "trial");
  if (comparison.conditions > 1) {
    text += ", pooled over " + counted(comparison.conditions, comparison.condition_noun());
  }
  if (!comparison.request.where.empty()) {
    text += fmt::format(", where {}", fmt::join(comparison.request.where, ", "));
  }
  return text;
}

std::vector<TextRow> comparison_rows(const Comparison& comparison) {
  const Better better = comparison.metric.better;
  std::vector<TextRow> rows{{"rank", comparison.request.by, comparison.request.select, "mean",
                             "difference", "95% interval", "effect size", "p (Holm)", "verdict",
                             better == Better::neither ? "higher/tie/lower" : "win/tie/loss"}};
  const double margin = finest_margin(comparison);
  for (const std::size_t i : comparison.order) {
    const LevelResult& level = comparison.levels[i];
    const Estimate& difference = level.difference;
    const bool is_tested =
        level.standing != Standing::untested && level.standing != Standing::unsettled;
    rows.push_back({rank_text(comparison, i), level.name, level.selected,
                    rounded_for(level.value.mean(), margin), rounded_for(difference.mean(), margin),
                    is_tested ? interval_text(difference, margin) : "",
                    is_tested ? effect_text(difference) : "",
                    is_tested ? p_text(level.adjusted_p) : "",
                    i == comparison.baseline ? "baseline" : standing_word(level.standing, better),
                    level.standing != Standing::untested && comparison.conditions > 1
                        ? fmt::format("{}/{}/{}", level.count(Standing::win),
                                      level.count(Standing::tie), level.count(Standing::loss))
                        : ""});
  }
  return rows;
}

std::vector<std::string> conclusions(const Comparison& comparison) {
  std::vector<std::string> sentences{headline(comparison)};
  if (comparison.reversal) sentences.push_back(explain_reversal(comparison, *comparison.reversal));
  // The open pairs that matter most are those for the lead, and then those with the baseline.
  const std::size_t leader = comparison.order.front();
  for (const bool is_for_lead : {true, false}) {
    for (const OpenPair& open : comparison.open_pairs) {
      const bool has_leader = open.level == leader || open.against == leader;
      const bool is_due =
          is_for_lead ? has_leader : !has_leader && open.against == comparison.baseline;
      if (!is_due || sentences.size() > most_open_questions) continue;
      if (auto sentence = explain(comparison, open)) sentences.push_back(std::move(*sentence));
    }
  }
  sentences.insert(sentences.end(), comparison.caveats.begin(), comparison.caveats.end());
  return sentences;
}

std::vector<std::string> all_caveats(std::span<const Comparison> comparisons) {
  std::vector<std::string> caveats;
  for (const Comparison& comparison : comparisons) {
    for (const std::string& caveat : comparison.caveats) {
      if (!std::ranges::contains(caveats, caveat)) caveats.push_back(caveat);
    }
  }
  return caveats;
}

std::string to_text(const Comparison& comparison) {
  return fmt::format("{}\n\n{}\n{}\n", comparison_heading(comparison),
                     text_table(comparison_rows(comparison), "<<<>>>>><>"),
                     fmt::join(conclusions(comparison), "\n"));
}

}  // namespace sortie
