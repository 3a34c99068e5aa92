#include "environments/formats/channel_choice.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/raster_limits.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

using Unit = Source::Unit;
using Indices = std::vector<std::size_t>;

/// The pattern that most channels are named by, if there is one. Columns such as "Fe_sig" and
/// "V_bias" are then known for strangers, whatever their words mean.
std::optional<std::string> usual_pattern(const std::vector<Source>& sources, bool is_by_element) {
  std::map<std::string, std::size_t> votes;
  std::size_t voters = 0;
  std::string best;
  for (const Source& source : sources) {
    if (!source.objection.empty() || (is_by_element && source.element.size() < 2)) continue;
    // A bare symbol is the surest sign of a channel. Of equals, values come before their errors.
    votes[source.pattern] += is_by_element && source.pattern.empty() ? 2 : 1;
    if (votes[source.pattern] > votes[best]) best = source.pattern;
    ++voters;
  }
  const bool is_clear =
      is_by_element ? votes[best] > 1 : votes[best] > 2 && votes[best] * 2 > voters;
  return is_clear ? std::optional(best) : std::nullopt;
}

/// For each source, its objection, or else how its name sets it apart from the channels; or empty.
std::vector<std::string> exclusions_by_name(const std::vector<Source>& sources) {
  std::array<std::size_t, 3> by_length{};  // Of the symbol. B and C need not be elements.
  bool has_capitals = false;
  for (const Source& source : sources) {
    if (!source.objection.empty()) continue;
    ++by_length[std::min<std::size_t>(source.element.size(), 2)];
    has_capitals |= source.element.size() > 1 && source.written != folded(source.written);
  }
  const auto [others, letters, clear] = by_length;
  const bool is_by_element =
      clear > 1 || (clear == 1 && others < 3) || (letters > 2 && letters > 2 * others);
  const std::optional<std::string> pattern = usual_pattern(sources, is_by_element);
  const auto is_usual = [&](const Source& each) {
    return !pattern || each.pattern == pattern || (is_by_element && each.pattern.empty());
  };
  std::set<std::string> usual_elements;
  for (const Source& source : sources) {
    if (source.objection.empty() && is_usual(source)) usual_elements.insert(source.element);
  }

  std::vector<std::string> reasons;
  for (const Source& source : sources) {
    std::string& reason = reasons.emplace_back(source.objection);
    if (!reason.empty()) continue;
    const bool is_column = source.file_name.empty();
    // Beside "Si" and "Fe", the columns "u" and "v" are no symbols.
    const bool is_letter =
        is_column && has_capitals && source.written.size() == 1 && source.written == source.element;
    // Files are named more freely, so an element's only map is kept.
    if (is_by_element && (source.element.empty() || is_letter)) {
      reason = "not named as elements; `channels` can name them";
    } else if (!is_usual(source) && (is_column || usual_elements.contains(source.element))) {
      reason = "not named like the other channels; `channels` can name them";
    }
  }
  return reasons;
}

/// For each source, why it is no channel by default; empty if it is one. Settles unstated units.
std::vector<std::string> default_exclusions(std::vector<Source>& sources, bool has_scale) {
  std::vector<std::string> reasons = exclusions_by_name(sources);
  const auto count_in = [&](Unit unit) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < sources.size(); ++i)
      count += reasons[i].empty() && sources[i].unit == unit;
    return count;
  };

  // A bare "Cl" among oxides is in their unit.
  const Unit usual =
      count_in(Unit::concentration) > count_in(Unit::unstated) ? Unit::concentration : Unit::counts;
  for (Source& source : sources) source.unit = source.unit == Unit::unstated ? usual : source.unit;
  const bool takes_counts =
      count_in(Unit::counts) > 0 && !(has_scale && count_in(Unit::concentration) > 0);

  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!reasons[i].empty() || takes_counts == (sources[i].unit == Unit::counts)) continue;
    reasons[i] = takes_counts ? "concentrations, since there are counts"
                              : "counts, since `counts_per_unit` asks for the concentrations";
  }
  return reasons;
}

/// A name matches as written, by its label or by its element; a default channel comes first.
Indices match_names(const std::vector<Source>& sources, const std::vector<std::string>& exclusions,
                    const ScanRequest& request) {
  std::map<std::string, std::multimap<int, std::size_t>> matches;
  std::vector<std::string> allowed;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Source& source = sources[i];
    const int penalty = !source.objection.empty() ? 6 : exclusions[i].empty() ? 0 : 3;
    matches[folded(source.written)].emplace(penalty, i);
    if (!source.file_name.empty()) matches[folded(source.file_name)].emplace(penalty, i);
    matches[folded(source.label)].emplace(penalty + 1, i);
    if (!source.element.empty()) matches[source.element].emplace(penalty + 2, i);
    if (source.objection.empty()) allowed.push_back(penalty == 0 ? source.label : source.written);
  }

  Indices chosen;
  for (const std::string& name : request.channels) {
    const auto& found = matches[folded(name)];
    if (found.empty()) {
      request.fail(fmt::format("`channels` names {}, which is not there. {}", shown(name),
                               suggestion(name, allowed)));
    }
    const auto [rank, index] = *found.begin();
    if (!sources[index].objection.empty()) {
      request.fail(fmt::format("`channels` names {}, but {} are never channels", shown(name),
                               sources[index].objection));
    }
    if (found.count(rank) > 1) {
      request.fail(fmt::format("`channels` names {}, which may be {} or {}", shown(name),
                               shown(sources[index].full_name()),
                               shown(sources[std::next(found.begin())->second].full_name())));
    }
    chosen.push_back(index);
  }
  return chosen;
}

/// Labels, or whole names where two labels are alike.
std::vector<std::string> name_channels(const std::vector<Source>& sources, const Indices& chosen,
                                       const ScanRequest& request) {
  std::map<std::string, std::size_t> uses;
  for (const std::size_t i : chosen) ++uses[folded(sources[i].label)];
  std::set<std::string> taken;
  std::vector<std::string> names;
  for (const std::size_t i : chosen) {
    names.push_back(uses[folded(sources[i].label)] > 1 ? sources[i].written : sources[i].label);
    if (!taken.insert(folded(names.back())).second) {
      request.fail(fmt::format("the channel {} comes twice; keep one, or choose with `channels`",
                               shown(sources[i].full_name())));
    }
  }
  return names;
}

}  // namespace

ChannelChoice choose_channels(std::vector<Source> sources, const ScanRequest& request,
                              LoadedScan& scan) {
  std::vector<std::string> exclusions =
      default_exclusions(sources, request.counts_per_unit.has_value());
  ChannelChoice choice;
  if (!request.channels.empty()) choice.chosen = match_names(sources, exclusions, request);
  const std::set<std::size_t> named(choice.chosen.begin(), choice.chosen.end());

  std::map<std::string, std::vector<std::string>> left_out;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (named.contains(i)) continue;
    if (exclusions[i].empty()) {
      (named.empty() ? choice.chosen : choice.passed_over).push_back(i);
      if (named.empty()) continue;
      exclusions[i] = "not in `channels`";
    }
    left_out[exclusions[i]].push_back(sources[i].written.empty() ? "an unnamed column"
                                                                 : sources[i].full_name());
  }
  left_out.erase("positions");
  for (const auto& [reason, names] : left_out) scan.notes.leave_out(names, reason);

  if (choice.chosen.empty()) {
    std::string problem = "holds no counts";
    for (const std::string& note : scan.notes.lines) problem += "; " + note;
    request.fail(problem);
  }
  // Noise is drawn by channel, so results would otherwise depend on the order of the columns.
  const auto is_element = [&](std::size_t i) { return !sources[i].element.empty(); };
  if (named.empty() && std::ranges::all_of(choice.chosen, is_element)) {
    std::ranges::stable_sort(choice.chosen, {},
                             [&](std::size_t i) { return periodic_rank(sources[i].element); });
  }
  check_raster_size(request.file.string(), 1, choice.chosen.size());
  scan.raster.channels = name_channels(sources, choice.chosen, request);
  scan.is_concentration = sources[choice.chosen[0]].unit == Unit::concentration;
  for (const std::size_t i : choice.chosen) {
    if (sources[i].unit == sources[choice.chosen[0]].unit) continue;
    request.fail(fmt::format("`channels` mixes counts and concentrations: {} and {}",
                             sources[choice.chosen[0]].written, sources[i].written));
  }
  return choice;
}

}  // namespace sortie
