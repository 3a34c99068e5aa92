#include "scenarios/loading/study.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "analysis/statistics/design.hpp"
#include "scenarios/loading/fingerprints.hpp"
#include "scenarios/loading/plug_ins.hpp"
#include "scenarios/loading/swept_keys.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/study_options.hpp"
#include "sim/system/installation.hpp"
#include "sim/system/interruption.hpp"
#include "sim/world.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_policies = 1000;
constexpr std::size_t most_missions = 10'000'000'000;

std::vector<std::string> keys_of(const Value& table) {
  std::vector<std::string> keys;
  for (const Value::Field& field : table.table()) keys.push_back(field.key);
  return keys;
}

void check_name(const Section& at, const std::string& name, const std::vector<std::string>& allowed,
                const char* what) {
  if (std::ranges::contains(allowed, name)) return;
  at.fail(fmt::format("unknown {} `{}`. {}", what, name, suggestion(name, allowed)));
}

/// Checks the first part of every key, whether it is written, swept or set by a case. With no
/// `world`, any world's tables are allowed.
void check_top_level(const Section& root, const Sweep& sweep, std::string_view world) {
  std::vector<std::string> known{"title",    "seed",  "trials", "environment",
                                 "policies", "sweep", "cases",  "analysis"};
  std::map<std::string, std::string> table_by_option;
  for (const Entry* candidate : Registry::instance().all(Role::world, world)) {
    for (const World::Table& table : candidate->as<World>().tables) {
      if (!std::ranges::contains(known, table.name)) known.push_back(table.name);
      for (const Option& option : table.options) table_by_option.emplace(option.name, table.name);
    }
  }
  const auto check = [&](const Section& at, const std::string& key) {
    if (table_by_option.contains(key) && !std::ranges::contains(known, key)) {
      at.fail(fmt::format("unknown key. Did you mean `{}.{}`?", table_by_option.at(key), key));
    }
    check_name(at, key, known, "key");
  };
  for (const std::string& key : keys_of(root.value())) check(root[key], key);
  for (const Sweep::Override& key : sweep.keys())
    check({*key.value, join_key(key.path)}, key.path.front());
}

void check_labels(const Section& table) {
  for (const std::string& name : keys_of(table.value())) {
    if (name.empty() || std::ranges::any_of(name, [](unsigned char c) { return c < ' '; })) {
      table[name].fail("a name must not be empty or hold control characters");
    }
  }
}

void check_policy_names(const Section& policies, const Sweep& sweep) {
  const Value& table = policies.value();
  if (!table.is<Value::Table>() || table.table().empty() || table.table().size() > most_policies) {
    policies.expected("from 1 to 1,000 tables such as [policies.random]");
  }
  check_labels(policies);
  const std::vector<std::string> names = keys_of(table);
  for (const Sweep::Override& key : sweep.keys()) {
    if (key.path.front() != "policies") continue;
    check_name({*key.value, join_key(key.path)}, key.path[1], names, "policy");
  }
}

/// The resolved title, seed and trials.
Value read_study_options(const Value& tree) {
  Value written = Value::Table{};
  for (const Option& option : describe_options<StudyOptions>()) {
    if (const Value* value = tree.find(option.name)) written.field(option.name) = *value;
  }
  Value resolved;
  read_options<StudyOptions>({written, ""}, &resolved);
  return resolved;
}

/// The first column that is not at the same place in both.
std::string odd_column(const std::vector<TableLayout>& a, const std::vector<TableLayout>& b) {
  const auto [one, other] = std::ranges::mismatch(a.front().columns, b.front().columns);
  if (one != a.front().columns.end()) return one->name;
  return other != b.front().columns.end() ? other->name : "another table";
}

const World& world_of(Settings& settings) {
  const std::string& family = settings.environment_entry().family;
  if (const World* world = find_world(family)) return *world;
  settings.section("environment")["type"].fail(
      fmt::format("no mission runs in a `{}` world", family));
}

/// A worker is another process, and can load only what came from a shared library.
void check_code_reaches_workers(const Section& root, const Settings& settings,
                                const Catalog& catalog) {
  const auto check = [](const Entry& entry, const char* kind, const Section& place) {
    const std::string& checksum = entry.code_checksum;
    if (checksum.empty() || std::ranges::contains(loaded_plug_ins(), checksum, &PlugIn::checksum))
      return;
    place.fail(fmt::format(
        "a Python {} cannot run on SimGrid. Leave out `engine = \"simgrid\"`, which changes "
        "no result, or write it as a C++ plug-in",
        kind));
  };
  for (const auto& [path, entries] : settings.entries_used()) {
    Section place = root;
    for (const std::string& key : path) place = place[key];
    for (const Entry* entry : entries)
      check(*entry, entry->role == Role::policy ? "policy" : "environment", place);
  }
  for (const Entry* metric : Registry::instance().all(Role::metric)) {
    if (catalog.find_metric(metric->about.name))
      check(*metric, "metric", root["mission"]["engine"]);
  }
}

/// SQL and spreadsheets match names in either case.
void check_column_names(const TableLayout& table) {
  std::set<std::string> names{"policy", "trial", "case"};
  for (const Column& column : table.columns) {
    if (names.insert(boost::to_lower_copy(column.name)).second) continue;
    throw InputError(fmt::format(
        "two columns would be called `{}`. Rename the metric, layer or target", column.name));
  }
}

std::unique_ptr<Simulation> prepare_point(const World& world, Settings& settings, const Grid& grid,
                                          std::size_t point) try {
  throw_if_interrupted();
  settings.move_to(point);
  if (settings.environment_entry().family != world.name) {
    settings.section("environment")["type"].expected(
        fmt::format("a {} environment, as at the first point", world.name));
  }
  if (!std::ranges::contains(world.tables, "analysis", &World::Table::name)) {
    settings.options<AnalysisOptions>("analysis");
  }
  return world.prepare(settings);
} catch (const InputError& error) {
  if (point == 0) throw;
  throw InputError(fmt::format("{}\n  (at the sweep point {})", error.what(), grid.label(point)));
}

}  // namespace

Study::Study(Scenario scenario, StudyLoading loading) : scenario_(std::move(scenario)) {
  const Section root(scenario_.tree(), "", {});
  const Sweep sweep(scenario_);
  const Grid& grid = sweep.grid();
  check_top_level(root, sweep, "");
  check_policy_names(root["policies"], sweep);
  if (!root["cases"].value().is_null()) check_labels(root["cases"]);

  Value resolved = read_study_options(scenario_.tree());
  const std::size_t missions = static_cast<std::size_t>(resolved["trials"].number()) *
                               grid.points() * root["policies"].value().table().size();
  if (missions > most_missions) {
    root["trials"].fail(fmt::format("the study has {}; the limit is {}",
                                    counted(missions, "mission"),
                                    counted(most_missions, "mission")));
  }

  InputFiles files(scenario_.folder(), std::move(loading.inputs));
  files.needs_truth = loading.needs_truth;
  Settings settings(scenario_, sweep, files, std::move(loading.stand_in));
  const World& world = world_of(settings);
  check_top_level(root, sweep, world.name);
  for (std::size_t point = 0; point < grid.points(); ++point) {
    simulations_.push_back(prepare_point(world, settings, grid, point));
    const std::vector<TableLayout> tables = simulations_.back()->tables();
    if (point == 0) catalog_.tables = tables;
    if (tables != catalog_.tables) {
      root["cases"].fail(
          fmt::format("every point must give the same columns, but {} differs from {} at "
                      "{}",
                      grid.label(point), grid.label(0), odd_column(tables, catalog_.tables)));
    }
    catalog_.take_names(tables);
  }
  if (std::ranges::any_of(simulations_, [](auto& each) { return each->traits().needs_simgrid; })) {
    if (!std::filesystem::exists(worker_program())) {
      root["mission"].fail(
          "this Sortie was built without SimGrid. Leave out `engine = \"simgrid\"`, which changes "
          "no result");
    }
    check_code_reaches_workers(root, settings, catalog_);
  }

  check_column_names(catalog_.tables.front());
  const Value tables = settings.resolved_scenario();
  for (const Value::Field& field : tables.table()) resolved.field(field.key) = field.value;
  catalog_.set_scenario(std::move(resolved));
  catalog_.world = world.name;
  catalog_.folder = std::filesystem::absolute(scenario_.folder() / ".").lexically_normal();
  catalog_.inputs = files.checksums();
  note_fingerprints(settings, catalog_);
  catalog_.swept_keys = label_swept_keys(catalog_, world);
  gather_traits();
  check_question();
}

void Study::gather_traits() {
  constexpr std::size_t most_noted = 24;
  std::set<std::vector<std::string>> noted;
  catalog_.is_one_mission = true;
  for (const auto& simulation : simulations_) {
    Simulation::Traits traits = simulation->traits();
    catalog_.is_fixed_world |= traits.is_fixed_world;
    catalog_.is_one_mission &= traits.is_one_mission;
    catalog_.unranked_metrics.merge(traits.unranked_metrics);
    if (traits.insists_on_metrics) catalog_.required_metrics = traits.verdict_metrics;
    if (catalog_.verdict_metrics.empty() || traits.insists_on_metrics) {
      catalog_.verdict_metrics = std::move(traits.verdict_metrics);
    }
    for (const Environment* environment : traits.environments) {
      if (noted.size() > most_noted || !noted.insert(environment->notes).second) continue;
      const std::vector<std::string> rest{"Further sweep points read other data."};
      const std::vector<std::string>& lines = noted.size() > most_noted ? rest : environment->notes;
      catalog_.notes.insert(catalog_.notes.end(), lines.begin(), lines.end());
    }
    for (std::string& note : traits.notes) {
      if (!std::ranges::contains(catalog_.notes, note)) catalog_.notes.push_back(std::move(note));
    }
  }
  std::erase_if(catalog_.verdict_metrics,
                [&](const std::string& name) { return catalog_.unranked_metrics.contains(name); });
  if (catalog_.verdict_metrics.empty()) {
    throw InputError(fmt::format("the {} world names no metric for a verdict", catalog_.world));
  }
  for (const std::string& name : catalog_.verdict_metrics) catalog_.metric_index(name);
}

void Study::check_question() {
  const Section analysis = Section(scenario_.tree(), "")["analysis"];
  const std::vector<Factor> factors = factors_of(catalog_, {});
  if (const Section by = analysis["by"]; !by.value().is_null()) {
    std::vector<std::string> names;
    names.reserve(factors.size());
    for (const Factor& factor : factors) names.push_back(factor.name);
    check_name(by, by.value().text(), names, "thing to compare");
  }
  if (const Section baseline = analysis["baseline"]; !baseline.value().is_null()) {
    const std::string name = to_label(baseline.value());
    const std::string by =
        analysis["by"].value().is_null() ? default_factor(catalog_) : analysis["by"].value().text();
    const Factor& compared = *std::ranges::find(factors, by, &Factor::name);
    std::vector<std::string> allowed = catalog_.policies();
    if (by != "policy") {
      for (const Factor::Level& level : compared.levels) allowed.push_back(to_label(level.value));
    }
    // `--set` may have pinned the key to another value.
    const bool is_value = by != "policy" && (compared.levels.size() == 1 || compared.match(name));
    if (!is_value)
      check_name(baseline, name, allowed, by == "policy" ? "policy" : "policy or value");
  }
  if (const Section metric = analysis["metric"]; !metric.value().is_null()) {
    std::vector<std::string> names;
    for (const Column& column : catalog_.tables.front().columns) names.push_back(column.name);
    check_name(metric, metric.value().text(), names, "metric");
    catalog_.verdict_metrics = {metric.value().text()};
  }
}

}  // namespace sortie
