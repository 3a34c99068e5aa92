#include "analysis/statistics/design.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/interruption.hpp"
#include "sim/time.hpp"

namespace sortie {
namespace {

std::vector<Factor>::iterator find_factor(std::vector<Factor>& factors, const std::string& name,
                                          std::string_view flag) {
  const auto found = std::ranges::find(factors, name, &Factor::name);
  if (found != factors.end()) return found;
  std::vector<std::string> names;
  names.reserve(factors.size());
  for (const Factor& factor : factors) names.push_back(factor.name);
  throw InputError(
      fmt::format("{}: `{}` is not free to vary here. {}", flag, name, suggestion(name, names)));
}

/// Means, within each trial of a chunk, over the conditions that have a value.
class TrialMeans {
 public:
  explicit TrialMeans(std::size_t trials) : sums_(trials), counts_(trials) {}

  void add(std::span<const double> values) {
    for (std::size_t t = 0; t < values.size(); ++t) {
      const bool has_value = !std::isnan(values[t]);
      sums_[t] += has_value ? values[t] : 0;
      counts_[t] += has_value ? 1 : 0;
    }
  }

  void add_to(Estimate& estimate) const {
    for (std::size_t t = 0; t < sums_.size(); ++t) {
      if (counts_[t] > 0) estimate.add(sums_[t] / counts_[t]);
    }
  }

 private:
  std::vector<double> sums_;
  std::vector<double> counts_;
};

void add_all(std::span<const double> values, Estimate& estimate) {
  Estimate sums = estimate;  // A copy stays in registers.
  for (const double value : values) sums.add(value);
  estimate = sums;
}

void tally_chunk(const Store& store, std::size_t metric, const Design& design, TrialRange chunk,
                 Tally& result) {
  const std::size_t policies = store.catalog().policies().size();
  std::vector values(design.levels.size(), std::vector<double>(chunk.size()));
  std::vector<double> differences(chunk.size());
  std::vector level_means(design.levels.size(), TrialMeans(chunk.size()));
  std::vector pair_means(design.pairs.size(), TrialMeans(chunk.size()));

  for (std::size_t condition = 0; condition < design.conditions.size(); ++condition) {
    throw_if_interrupted();
    for (std::size_t level = 0; level < values.size(); ++level) {
      const std::size_t cell = design.conditions[condition] + design.levels[level];
      store.read_metric({cell / policies, cell % policies}, metric, chunk, values[level]);
      for (std::size_t t = 0; t < chunk.size(); ++t) {
        double& value = values[level][t];
        result.missing_values += std::isnan(value) ? 1 : 0;
        if (value > result.largest[level]) result.largest[level] = value;
        const Trials half = (chunk.first + t) % 2 == 0 ? Trials::even : Trials::odd;
        if (design.trials != Trials::all && design.trials != half) value = missing;
      }
      level_means[level].add(values[level]);
      std::vector<Estimate>& unpooled = result.levels_by_condition[level];
      if (!unpooled.empty()) add_all(values[level], unpooled[condition]);
    }
    for (std::size_t pair = 0; pair < design.pairs.size(); ++pair) {
      std::ranges::transform(values[design.pairs[pair].level], values[design.pairs[pair].against],
                             differences.begin(), paired_difference);
      pair_means[pair].add(differences);
      if (pair < design.pairs_by_condition)
        add_all(differences, result.pairs_by_condition[pair][condition]);
    }
  }
  for (std::size_t i = 0; i < level_means.size(); ++i) level_means[i].add_to(result.levels[i]);
  for (std::size_t i = 0; i < pair_means.size(); ++i) pair_means[i].add_to(result.pairs[i]);
}

}  // namespace

std::optional<std::size_t> Factor::match(const std::string& text) const {
  const auto label = [](const Level& level) { return to_label(level.value); };
  auto found = std::ranges::find(levels, text, label);
  if (found != levels.end()) return found - levels.begin();
  // Names such as "1.1" and "1.10" differ.
  const bool is_name = name == "case" || name == "policy";
  const std::optional<double> number = is_name ? std::nullopt : parse_duration(text);
  found = std::ranges::find_if(levels, [&](const Level& level) {
    return number ? number == parse_duration(label(level))
                  : boost::erase_all_copy(text, " ") == boost::erase_all_copy(label(level), " ");
  });
  if (found != levels.end()) return found - levels.begin();
  return std::nullopt;
}

std::size_t Factor::find(const std::string& text, std::string_view flag) const {
  if (const std::optional<std::size_t> level = match(text)) return *level;
  std::vector<std::string> labels;
  labels.reserve(levels.size());
  for (const Level& level : levels) labels.push_back(to_label(level.value));
  throw InputError(
      fmt::format("{}: {} has no value `{}`. {}", flag, name, text, suggestion(text, labels)));
}

std::vector<Factor> factors_of(const Catalog& catalog, std::span<const std::string> where) {
  std::vector<Factor> factors;
  const auto add = [&](const std::string& name, const Value::List& values, std::size_t stride) {
    Factor& factor = factors.emplace_back(Factor{name, {}});
    for (const Value& value : values)
      factor.levels.push_back({value, factor.levels.size() * stride});
  };
  for (const Axis& axis : catalog.grid().axes()) {
    add(axis.name, axis.values, catalog.grid().stride(factors.size()) * catalog.policies().size());
  }
  add("policy", Value::list_of(catalog.policies()).list(), 1);

  std::map<Factor*, std::set<std::size_t>> kept;
  for (const std::string& filter : where) {
    std::size_t equals = filter.find('=');
    for (const Factor& factor : factors) {  // A policy's name, and so a key, may hold the sign too.
      if (filter.starts_with(factor.name + '=')) equals = factor.name.size();
    }
    if (equals == std::string::npos) {
      throw InputError(fmt::format("--where: found `{}`, expected KEY=VALUE", filter));
    }
    Factor& factor = *find_factor(factors, boost::trim_copy(filter.substr(0, equals)), "--where");
    kept[&factor].insert(factor.levels[factor.find(filter.substr(equals + 1), "--where")].offset);
  }
  for (const auto& filter : kept) {
    std::erase_if(filter.first->levels, [&](const Factor::Level& level) {
      return !filter.second.contains(level.offset);
    });
  }
  return factors;
}

std::string default_factor(const Catalog& catalog, std::span<const std::string> where,
                           const std::string& select) {
  const auto varying = [&](std::span<const std::string> filters) {
    std::vector<std::string> names;
    for (const Factor& factor : factors_of(catalog, filters)) {
      if (factor.levels.size() > 1) names.push_back(factor.name);
    }
    return names;
  };
  std::string by = to_label(catalog.scenario()["analysis"]["by"]);
  if (const std::vector<std::string> all = varying({}); by.empty() && all.size() == 1)
    by = all.front();
  return by != select && std::ranges::contains(varying(where), by) ? by : "policy";
}

std::size_t default_baseline(const Catalog& catalog, const Factor& factor) {
  const Value& baseline = catalog.scenario()["analysis"]["baseline"];
  return baseline.is_null() ? 0 : factor.match(to_label(baseline)).value_or(0);
}

Value scenario_of(const Catalog& catalog, std::span<const Factor> factors) {
  Value scenario = catalog.scenario();
  for (const Factor& factor : factors) {
    if (scenario["sweep"].find(factor.name) != nullptr) {
      Value::List& values = scenario.field("sweep").field(factor.name).as<Value::List>();
      values.clear();
      for (const Factor::Level& level : factor.levels) values.push_back(level.value);
    } else {
      Value& named = scenario.field(factor.name == "policy" ? "policies" : "cases");
      std::erase_if(named.as<Value::Table>(), [&](const Value::Field& each) {
        return !std::ranges::contains(factor.levels, Value(each.key), &Factor::Level::value);
      });
    }
  }
  return scenario;
}

Factor take_factor(std::vector<Factor>& factors, const std::string& name, std::string_view flag) {
  const auto found = find_factor(factors, name, flag);
  Factor factor = std::move(*found);
  factors.erase(found);
  return factor;
}

std::vector<std::size_t> cross(std::span<const Factor> factors) {
  std::vector<std::size_t> offsets{0};
  for (const Factor& factor : factors) {
    std::vector<std::size_t> longer;
    for (const std::size_t offset : offsets) {
      for (const Factor::Level& level : factor.levels) longer.push_back(offset + level.offset);
    }
    offsets = std::move(longer);
  }
  return offsets;
}

Tally tally(const Store& store, std::size_t metric, const Design& design) {
  Tally result;
  result.levels.resize(design.levels.size());
  result.largest.resize(design.levels.size(), -std::numeric_limits<double>::infinity());
  result.pairs.resize(design.pairs.size());
  result.levels_by_condition.resize(design.levels.size());
  for (const Design::Pair& pair : std::span(design.pairs).first(design.pairs_by_condition)) {
    result.pairs_by_condition.emplace_back(design.conditions.size());
    result.levels_by_condition[pair.against].resize(design.conditions.size());
  }

  constexpr std::size_t values_at_once = 1 << 20;
  const auto chunk = static_cast<std::uint32_t>(
      std::max<std::size_t>(1, values_at_once / (design.levels.size() + design.pairs.size())));
  const std::uint32_t trials = store.catalog().trials();
  for (std::uint32_t first = 0; first < trials; first += chunk) {
    tally_chunk(store, metric, design, {first, std::min(first + chunk, trials)}, result);
  }
  return result;
}

}  // namespace sortie
