#include "environments/raster/scans/repeated_rows.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/raster_limits.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

using Rows = std::vector<std::uint32_t>;

/// For each row, the first that has its id, or else its position. A missing one equals no other.
Rows first_rows(const Raster& raster, bool by_id) {
  Rows firsts(raster.points());
  std::iota(firsts.begin(), firsts.end(), 0);
  if (by_id ? raster.ids.empty() : raster.positions.empty()) return firsts;
  const auto key = [&](std::size_t row) {
    return by_id ? std::pair(0.0, raster.ids[row] + 0.0)
                 : std::pair(raster.positions[row].y + 0.0, raster.positions[row].x + 0.0);
  };
  if (std::ranges::all_of(firsts, [&](auto row) { return row == 0 || key(row - 1) < key(row); }))
    return firsts;
  const int bits = std::bit_width(2 * firsts.size());
  Rows slots(std::size_t{1} << bits);  // A hash table of rows, counted from 1.
  for (std::uint32_t row = 0; row < firsts.size(); ++row) {
    const auto [a, b] = key(row);
    if (std::isnan(a + b)) continue;
    const auto mix = [](std::uint64_t word) { return (word ^ word >> 32) * 0x9e3779b97f4a7c15; };
    std::size_t slot =
        mix(mix(std::bit_cast<std::uint64_t>(a)) + std::bit_cast<std::uint64_t>(b)) >> (64 - bits);
    while (slots[slot] != 0 && key(slots[slot] - 1) != key(row)) slot = (slot + 1) % slots.size();
    if (slots[slot] == 0) slots[slot] = row + 1;
    firsts[row] = slots[slot] - 1;
  }
  return firsts;
}

/// Makes each point the weighted sum of its rows. One whose weights are all 0 is left out.
void combine(const Rows& firsts, const std::vector<double>& weights, bool is_mean,
             LoadedScan& scan) {
  scan.settle_negatives();
  const std::size_t channels = scan.raster.channels.size();
  std::vector<double>& counts = scan.raster.counts;
  scan.has_other_counts.resize(firsts.size());
  Rows parts(firsts.size());
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    if (weights[row] == 0) continue;
    const bool is_first = parts[firsts[row]]++ == 0;
    for (std::size_t c = 0; c < channels; ++c) {
      double& sum = counts[firsts[row] * channels + c];
      sum = (is_first ? 0 : sum) + weights[row] * counts[row * channels + c];
    }
    if (scan.has_other_counts[row]) scan.has_other_counts[firsts[row]] = true;
  }
  for (std::size_t i = 0; is_mean && i < counts.size(); ++i) counts[i] /= parts[i / channels];
  scan.keep_points({parts.begin(), parts.end()});
}

}  // namespace

void join_detectors(const RowLabels& labels, const ScanRequest& request, LoadedScan& scan) {
  // PIQUANT's "Mixed" spectra are of points that got a long dwell too. Each detector is a bit.
  struct Label {
    std::string name;
    bool is_mixed, is_used, is_combined;
    std::uint64_t bit = 0;
  };
  std::vector<Label> spectra;
  for (const std::string& written : labels.names) {
    const std::string name = folded(written);
    const std::string kind = name.substr(0, name.find('_'));
    spectra.push_back({name, kind == "mixed", !is_among(" dwell bulksum maxvalue ", kind),
                       name.ends_with("combined") || name == "sum"});
  }
  const bool is_split =
      std::ranges::any_of(spectra, [](auto& each) { return each.is_used && !each.is_combined; });
  std::map<std::string, std::uint64_t> bits;
  for (std::uint32_t label = 0; Label& each : spectra) {
    if (bits.size() > 62)
      request.fail("names too many detectors. `exclude` can leave that column out");
    if (each.is_used && each.is_combined != is_split) {
      each.bit = bits.try_emplace(each.name.substr(each.name.find('_') + 1),
                                  std::uint64_t{1} << bits.size())
                     .first->second;
    } else {
      scan.leave_out(std::ranges::count(labels.by_row, label), "row",
                     "the spectrum is " + shown(each.name));
    }
    ++label;
  }

  const Rows firsts = first_rows(scan.raster, !scan.raster.ids.empty());
  const std::uint64_t all = (std::uint64_t{1} << bits.size()) - 1;
  std::vector<std::array<std::uint64_t, 2>> seen(firsts.size());  // Normal, and then mixed.
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    const Label& each = spectra[labels.by_row[row]];
    std::uint64_t& found = seen[firsts[row]][each.is_mixed];
    if ((std::exchange(found, found | each.bit) & each.bit) == 0) continue;
    request.fail(
        fmt::format("row {} of the data gives its point a second {}. To join such rows, `exclude` "
                    "that column and set `repeats`",
                    row + 1, shown(each.name)));
  }
  std::vector<double> weights(firsts.size());
  std::array<std::vector<double>, 2> live_times;
  std::size_t incomplete = 0;
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    const Label& each = spectra[labels.by_row[row]];
    const auto [normal, mixed] = seen[firsts[row]];
    incomplete += row == firsts[row] && normal + mixed != 0 && normal != all && mixed != all;
    if (each.bit == 0 || (each.is_mixed ? mixed != all || normal == all : normal != all)) continue;
    weights[row] = 1;
    live_times[each.is_mixed].push_back(labels.live_times[row] / (is_split ? 1 : 2));
  }

  const bool are_counts = scan.unit_sign.empty();
  if (are_counts) scan.take_dwell(live_times[live_times[0].empty() ? 1 : 0]);
  if (are_counts && !live_times[1].empty()) {
    const double dwell = scan.raster.file_dwell ? to_seconds(*scan.raster.file_dwell) : NAN;
    for (std::size_t row = 0, i = 0; row < firsts.size(); ++row) {
      if (weights[row] == 0 || !spectra[labels.by_row[row]].is_mixed) continue;
      const double own = live_times[1][i++];
      weights[row] = own >= 1e-6 ? dwell / own : NAN;
    }
    scan.notes.push_back(fmt::format("scaled {} of mixed dwells to the mean live time",
                                     counted(live_times[1].size(), "row")));
  }
  combine(firsts, weights, !are_counts, scan);
  scan.leave_out(incomplete, "point", "one detector's row is missing");
  if (bits.size() > 1)
    scan.description += are_counts ? ", detectors summed" : ", detectors averaged";
}

void spread_channels(const RowLabels& labels, const ScanRequest& request, LoadedScan& scan) {
  Raster& raster = scan.raster;
  if (raster.channels.size() > 1 || (raster.ids.empty() && raster.positions.empty())) {
    request.fail(
        "`channel_column` needs an id or a position for each row, and one column of values. Name "
        "that in `channels`");
  }
  const Rows firsts = first_rows(raster, !raster.ids.empty());
  std::vector<bool> is_first(firsts.size());
  Rows places(firsts.size());
  std::size_t points = 0;
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    is_first[row] = firsts[row] == row;
    places[row] = is_first[row] ? points++ : places[firsts[row]];
  }
  check_raster_size(request.path.string(), points, labels.names.size());
  std::vector<double> counts(points * labels.names.size(), NAN);
  for (std::size_t row = 0; row < firsts.size(); ++row) {
    if (std::isnan(std::exchange(counts[places[row] * labels.names.size() + labels.by_row[row]],
                                 raster.counts[row])))
      continue;
    request.fail(fmt::format("row {} of the data gives its point a second {}", row + 1,
                             shown(labels.names[labels.by_row[row]])));
  }
  scan.keep_points(is_first);
  raster.channels = labels.names;
  raster.counts = std::move(counts);
}

void settle_repeats(const ScanRequest& request, LoadedScan& scan) {
  const std::string rule = request.choices.repeats.value_or("");
  for (const bool by_id : {true, false}) {
    const Rows firsts = rule == "keep" ? Rows() : first_rows(scan.raster, by_id);
    Rows repeats;
    for (std::uint32_t row = 0; row < firsts.size(); ++row) {
      if (firsts[row] != row) repeats.push_back(row);
    }
    if (repeats.empty()) continue;
    const std::string finding = fmt::format("{} the {} of an earlier one",
                                            counted(repeats.size(), "row repeats", "rows repeat"),
                                            by_id ? "id" : "position");
    if (rule.empty()) {
      request.fail(fmt::format(
          R"({}, as row {} of the data does row {}'s. If each row is one channel of a point, set `channel_column` to the column that says which. Otherwise set `repeats` to "sum", "mean" or "first", or to "keep" if they are separate points)",
          finding, repeats[0] + 1, firsts[repeats[0]] + 1));
    }
    std::vector<double> weights(firsts.size(), 1);
    for (const std::uint32_t row : repeats) weights[row] = rule == "first" ? 0 : 1;
    combine(firsts, weights, rule == "mean", scan);
    scan.notes.push_back(fmt::format("{}, and each point takes the {}", finding, rule));
  }
}

}  // namespace sortie
