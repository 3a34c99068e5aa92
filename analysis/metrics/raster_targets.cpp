#include "analysis/metrics/raster_targets.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>

#include "sim/raster/condition.hpp"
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
  }
  return columns;
}

TargetMap::TargetMap(const Target& target, const Raster& raster) : matches_(raster.points()) {
  Condition condition(target.condition, raster.channels);
  for (std::size_t point = 0; point < matches_.size(); ++point) {
    throw_if_interrupted();
    matches_[point] = condition.holds(raster.spectra()[point]);
  }
  count_ = std::count(matches_.begin(), matches_.end(), true);
}

void TargetMap::score(const RasterRecord& record, std::vector<double>& row) const {
  const std::size_t hits = std::count_if(record.picks.begin(), record.picks.end(),
                                         [&](const Pick& pick) { return matches_[pick.point]; });
  row.push_back(share(hits, count_));
  row.push_back(share(hits, record.picks.size()));
}

}  // namespace sortie
