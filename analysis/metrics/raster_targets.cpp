#include "analysis/metrics/raster_targets.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/predicate.hpp>

#include "sim/raster/condition.hpp"
#include "sim/raster/grains.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

double share(std::size_t part, std::size_t whole) {
  return whole == 0 ? missing : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

std::vector<Target> read_targets(const Section& table, std::span<const std::string> channels) {
  std::vector<Target> targets;
  if (table.value().is_null()) return targets;
  if (!table.value().is<Value::Table>()) table.expected("a table of name = \"condition\"");
  for (const Value::Field& field : table.value().table()) {
    const Section place = table[field.key];
    if (field.key.empty()) place.fail("a target needs a name");
    for (const Target& earlier : targets) {
      // The names become columns, which SQL and spreadsheets match in either case.
      if (boost::iequals(earlier.name, field.key)) {
        place.fail("the name differs from `" + earlier.name + "` in letter case only");
      }
    }
    Condition::check(place, channels);
    targets.push_back({field.key, field.value.text()});
  }
  return targets;
}

std::vector<Column> target_columns(std::span<const Target> targets) {
  std::vector<Column> columns;
  for (const Target& target : targets) {
    columns.push_back({target.name + "_hit_rate", "", Better::higher});
    columns.push_back({target.name + "_precision", "", Better::higher});
    columns.push_back({target.name + "_grains", "", Better::higher});
  }
  return columns;
}

TargetMap::TargetMap(const Target& target, const Raster& raster) {
  Condition condition(target.condition, raster.channels);
  std::vector<bool> matches(raster.points());
  for (std::size_t point = 0; point < matches.size(); ++point) {
    throw_if_interrupted();
    matches[point] = condition.holds(raster.spectra()[point]);
  }
  count_ = std::ranges::count(matches, true);
  grains_ = number_grains(matches, raster.positions);
}

void TargetMap::score(const RasterRecord& record, std::vector<double>& row) const {
  std::size_t hits = 0;
  std::set<std::uint32_t> reached;
  for (const Pick& pick : record.picks) {
    if (!holds(pick.point)) continue;
    ++hits;
    reached.insert(grains_[pick.point]);
  }
  row.push_back(share(hits, count_));
  row.push_back(share(hits, record.picks.size()));
  row.push_back(reached.size());
}

}  // namespace sortie
