#include "environments/raster/scans/channel_choice.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/raster_limits.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr const char* excluded = "in `exclude`";

using Sources = std::vector<Source>;

/// Finds a source by its name as written, its label or its element, in that order.
class Names {
 public:
  Names(const Sources& sources, const ScanRequest& request) : sources_(sources), request_(request) {
    for (std::size_t i = 0; const Source& each : sources) {
      written_.push_back(each.written);
      for (int rank = 0;
           const std::string& name : {each.file_name, each.written, each.label, each.element}) {
        places_[folded(name)].emplace(rank++, i);
      }
      ++i;
    }
  }

  /// One that nobody objects to comes first.
  std::size_t find(const std::string& name, const char* key) {
    std::multimap<int, std::size_t> found;
    for (const auto [rank, i] : places_[folded(name)])
      found.emplace(sources_[i].objection.empty() ? rank : rank + 4, i);
    const std::string opening = fmt::format("`{}` names {}, which", key, shown(name));
    if (found.empty()) request_.fail(opening + " is not there. " + suggestion(name, written_));
    if (found.count(found.begin()->first) == 1) return found.begin()->second;
    request_.fail(fmt::format("{} may be {} or {}", opening,
                              shown(sources_[found.begin()->second].full_name()),
                              shown(sources_[std::next(found.begin())->second].full_name())));
  }

 private:
  const Sources& sources_;
  const ScanRequest& request_;
  std::vector<std::string> written_;
  std::map<std::string, std::multimap<int, std::size_t>> places_;
};

/// The source with the highest score above 0; of equals, the first.
std::optional<std::size_t> best_by(const Sources& sources, const auto& score) {
  const auto best = std::ranges::max_element(sources, {}, score);
  return score(*best) > 0 ? std::optional(best - sources.begin()) : std::nullopt;
}

/// The y that is spelt like this x, or else stands beside it, or else can be no element.
std::optional<std::size_t> partner_of(const Source& x, const Sources& sources) {
  std::string mirrored = x.written;
  for (char& letter : mirrored) letter += letter == 'x' || letter == 'X' ? 1 : 0;
  return best_by(sources, [&](const Source& y) {
    if (x.role != Source::x || y.role != Source::y) return 0;
    const bool are_sure = !x.objection.empty() && !y.objection.empty();
    return 4 * (y.written == mirrored) + 2 * (std::abs(&y - &x) == 1) + are_sure;
  });
}

/// Failing a pair, a table's depth or lone x will do.
int score_as_x(const Source& each, const Sources& sources, Source::Kind kind) {
  const bool says_x = each.role == Source::x && folded(each.written).contains('x');
  if (each.role == Source::x && partner_of(each, sources)) return 3 + says_x;
  return kind == Source::column ? 2 * (each.role == Source::depth) + says_x : 0;
}

/// The "mm" of "x (mm)" or "x_mm".
std::string unit_of_position(std::string_view heading) {
  const std::string key = folded(trimmed(heading, ")] "));
  const std::string unit = key.substr(key.find_last_of(" _([") + 1);
  if (is_among(" i px pixels col column ", unit)) return "pixel";
  return is_among(" km m cm mm um μm nm pixel ", unit) ? unit : "";
}

/// Objects to sources that are not named like the channels, whatever their words mean.
void leave_out_strangers(Sources& sources, Source::Kind kind) {
  std::size_t clear = 0;  // B and C need not be elements.
  std::size_t others = 0;
  std::set<std::string> letters;
  bool has_capitals = false;
  for (const Source& each : sources) {
    if (!each.objection.empty()) continue;
    if (each.element.size() == 1) letters.insert(each.element);
    clear += each.element.size() > 1;
    others += each.element.empty();
    has_capitals |= each.element.size() > 1 && each.written != folded(each.written);
  }
  const bool is_by_element = clear > 1 || (clear == 1 && others < 3) ||
                             letters.size() > std::max<std::size_t>(2, 2 * others);

  // A bare symbol is the surest sign of a channel. Of equals, values come before their errors.
  std::map<std::string, std::size_t> votes;
  std::size_t voters = 0;
  std::string usual;
  for (Source& each : sources) {
    if (!is_by_element)
      std::erase_if(each.pattern = folded(each.written), [](char c) { return c <= '9'; });
    if (!each.objection.empty() || (is_by_element && each.element.size() < 2)) continue;
    votes[each.pattern] += is_by_element && each.pattern.empty() ? 2 : 1;
    if (votes[each.pattern] > votes[usual]) usual = each.pattern;
    ++voters;
  }
  const bool is_clear = votes[usual] > (is_by_element ? 1 : std::max<std::size_t>(2, voters / 2));
  const auto is_usual = [&](const Source& each) {
    return each.objection.empty() &&
           (!is_clear || each.pattern == usual || (is_by_element && each.pattern.empty()));
  };

  for (Source& each : sources) {
    if (!each.objection.empty()) continue;
    // Beside "Si" and "Fe", "u" and "v" are no symbols. Nor is "N", unless oxygen is measured too.
    const bool is_letter = kind == Source::column && each.written.size() == 1 &&
                           ((has_capitals && each.written == each.element) ||
                            (each.element == "n" && !letters.contains("o")));
    const auto is_rival = [&](const Source& other) {
      return other.element == each.element && is_usual(other);
    };
    if ((is_by_element && each.element.empty()) || is_letter) {
      each.objection = "not named as elements";
    } else if (!is_usual(each) &&
               (kind == Source::column || std::ranges::any_of(sources, is_rival))) {
      each.objection = "not named like the other channels";  // An element's only file is kept.
    }
  }
}

/// Settles unstated units, and objects to all units but one.
void keep_one_unit(Sources& sources, std::string_view title, bool has_scale) {
  std::array<std::size_t, 4> counts{};
  for (const Source& each : sources) counts[each.unit] += each.objection.empty();
  // A bare "Cl" among oxides is in their unit.
  const auto usual = static_cast<Source::Unit>(std::ranges::max_element(counts) - counts.begin());
  const Source::Unit implied = std::max({usual, unit_named_in(title, true), Source::counts});
  std::set<Source::Unit> units;
  for (Source& each : sources) {
    if (each.unit == Source::unstated) each.unit = implied;
    if (each.objection.empty()) units.insert(each.unit);
  }
  for (Source& each : sources) {
    if (!each.objection.empty() || each.unit == (has_scale ? *units.rbegin() : *units.begin()))
      continue;
    each.objection = has_scale ? "counts, since `counts_per_unit` asks for other units"
                               : "concentrations or rates, since there are counts";
  }
}

/// Labels, or whole names where two labels are alike.
std::vector<std::string> name_channels(const Sources& sources, std::span<const std::size_t> chosen,
                                       const ScanRequest& request) {
  std::map<std::string, std::size_t> uses;
  for (const std::size_t i : chosen) ++uses[folded(sources[i].label)];
  std::set<std::string> taken;
  std::vector<std::string> names;
  for (const std::size_t i : chosen) {
    names.push_back(uses[folded(sources[i].label)] > 1 ? sources[i].written : sources[i].label);
    if (taken.insert(folded(names.back())).second) continue;
    request.fail(fmt::format("the channel {} comes twice; keep one, or choose with `channels`",
                             shown(sources[i].full_name())));
  }
  return names;
}

}  // namespace

ChannelChoice choose_channels(Sources sources, Source::Kind kind, std::string_view title,
                              const ScanRequest& request, LoadedScan& scan) {
  const ScanChoices& asked = request.choices;
  if (sources.empty()) request.fail("holds no counts");
  Names names(sources, request);
  for (const std::string& name : asked.exclude) {
    Source& source = sources[names.find(name, "exclude")];
    source.objection = excluded;
    source.role = Source::values;
  }
  const auto place = [&](const std::optional<std::string>& name, const char* key, auto guess) {
    if (name) guess = name->empty() ? std::nullopt : std::optional(names.find(*name, key));
    if (guess) sources[*guess].objection = Source::used;
    return guess;
  };
  const auto as_x = [&](const Source& each) { return score_as_x(each, sources, kind); };
  const auto as_id = [](const Source& each) {
    return (each.role == Source::id) + (folded(each.written) == "pmc");
  };
  ChannelChoice choice;
  choice.x = place(asked.x_column, "x_column", best_by(sources, as_x));
  choice.y = place(asked.y_column, "y_column",
                   choice.x ? partner_of(sources[*choice.x], sources) : std::nullopt);
  choice.id = place(asked.id_column, "id_column", best_by(sources, as_id));
  if (choice.y && !choice.x) request.fail("`y_column` needs an `x_column`");
  if (choice.x) scan.raster.position_unit = unit_of_position(sources[*choice.x].written);
  if (kind != Source::band) leave_out_strangers(sources, kind);
  keep_one_unit(sources, title, asked.counts_per_unit.has_value());

  for (const std::string& name : asked.channels)
    choice.chosen.push_back(names.find(name, "channels"));
  std::erase_if(choice.chosen, [&](std::size_t i) { return sources[i].objection == excluded; });
  for (const std::size_t i : choice.chosen) sources[i].objection = Source::used;
  std::map<std::string, std::vector<std::string>> left_out;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    std::string& objection = sources[i].objection;
    if (objection.empty())
      (asked.channels.empty() ? choice.chosen : choice.passed_over).push_back(i);
    if (objection.empty()) objection = asked.channels.empty() ? Source::used : "not in `channels`";
    left_out[objection].push_back(sources[i].written.empty() ? "an unnamed column"
                                                             : sources[i].full_name());
  }
  left_out.erase(Source::used);
  for (const auto& [reason, unused] : left_out) scan.leave_out(unused, reason);
  if (choice.chosen.empty()) {
    request.fail("holds no counts, unless `channels` names them; " + listed(scan.notes, "and"));
  }

  // Noise is drawn by channel, so results would otherwise depend on the order of the columns.
  const auto is_element = [&](std::size_t i) { return !sources[i].element.empty(); };
  if (asked.channels.empty() && kind != Source::band &&
      std::ranges::all_of(choice.chosen, is_element)) {
    std::ranges::stable_sort(choice.chosen, {},
                             [&](std::size_t i) { return periodic_rank(sources[i].element); });
  }
  check_raster_size(request.path.string(), 1, choice.chosen.size());
  scan.raster.channels = name_channels(sources, choice.chosen, request);
  for (const std::size_t i : choice.chosen) {
    if (sources[i].unit != Source::counts)
      scan.unit_sign = "its title, or the name or unit of " + sources[i].written;
  }
  return choice;
}

}  // namespace sortie
