#include "scenarios/loading/sweep.hpp"

#include <algorithm>

#include "sim/config/section.hpp"

namespace sortie {
namespace {

std::vector<Sweep::Override> overrides_in(const Value& table) {
  std::vector<Sweep::Override> overrides;
  if (table.is_null()) return overrides;
  for (const Value::Field& field : table.table()) {
    overrides.push_back({split_key(field.key), &field.value});
  }
  return overrides;
}

void check_may_vary(const Sweep::Override& key) {
  const Section section(*key.value, join_key(key.path));
  for (const char* shared : {"title", "trials", "sweep", "cases", "analysis.baseline",
                             "analysis.by", "analysis.metric"}) {
    if (overlap(key.path, split_key(shared)))
      section.fail("belongs to the whole study, and cannot vary");
  }
  if (key.path == KeyPath{"policies"}) section.fail("every point has the same policies");
}

}  // namespace

Sweep::Sweep(const Scenario& scenario)
    : grid_(scenario.tree()), swept_(overrides_in(scenario.tree()["sweep"])) {
  if (const Value* cases = scenario.tree().find("cases")) {
    for (const Value::Field& each : cases->table()) {
      cases_.push_back(overrides_in(each.value));
      keys_.insert(keys_.end(), cases_.back().begin(), cases_.back().end());
    }
  }
  // A later override may change part of an earlier one, but must not wipe it out.
  for (const Override& axis : swept_) {
    for (const Override& earlier : keys_) {
      if (overlap(axis.path, earlier.path) && axis.path.size() <= earlier.path.size()) {
        Section(*earlier.value, join_key(earlier.path))
            .fail("would have no effect, because " + join_key(axis.path) + " is swept");
      }
    }
    keys_.push_back(axis);
  }
  std::ranges::for_each(keys_, check_may_vary);
}

std::vector<std::size_t> Sweep::axes_touching(const KeyPath& path) const {
  const auto touches = [&](const Override& key) { return overlap(key.path, path); };
  std::vector<std::size_t> axes;
  if (std::ranges::any_of(cases_,
                          [&](const auto& each) { return std::ranges::any_of(each, touches); })) {
    axes.push_back(0);
  }
  for (std::size_t i = 0; i < swept_.size(); ++i) {
    if (touches(swept_[i])) axes.push_back(i + (cases_.empty() ? 0 : 1));
  }
  return axes;
}

std::vector<Sweep::Override> Sweep::overrides(std::size_t point, std::size_t axis) const {
  const std::size_t coordinate = grid_.coordinate(point, axis);
  if (is_cases(axis)) return cases_[coordinate];
  const Override& swept = swept_[axis - (cases_.empty() ? 0 : 1)];
  return {{swept.path, &swept.value->list()[coordinate]}};
}

}  // namespace sortie
