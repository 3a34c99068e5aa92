#include "scenarios/worlds/expedition_rocks.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "environments/class_lists.hpp"
#include "environments/formats/at_key.hpp"
#include "environments/site_columns.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// Chances that were rounded as they were typed, such as three of 0.33, are made to add up.
std::vector<double> read_chances(const Section& list, const Section& kinds) {
  Option allowed;
  OptionType<std::vector<double>>::shape(allowed);
  std::vector chances = OptionType<std::vector<double>>::read(list, allowed.between(0, 1));
  check_length(list, kinds, "kind");
  const double sum = std::ranges::fold_left(chances, 0.0, std::plus());
  if (std::abs(sum - 1) > 0.021)
    list.fail(fmt::format("the chances add up to {:.4g}, and not to 1", sum));
  for (double& chance : chances) chance /= sum;
  return chances;
}

/// A site with no class has the mean of the classes' priors.
std::vector<std::vector<double>> read_priors(const Section& given, const Section& kinds,
                                             std::span<const std::string> classes) {
  const Value& value = given.value();
  const std::size_t count = kinds.value().list().size();
  if (value.is_null()) return {std::vector(count, 1.0 / count)};
  const bool is_nested =
      value.is<Value::List>() && !value.list().empty() && value.list()[0].is<Value::List>();
  if (!is_nested && !value.is<Value::Table>()) return {read_chances(given, kinds)};

  std::vector<std::vector<double>> priors(classes.size());
  if (is_nested) {
    if (value.list().size() != classes.size()) {
      given.fail(fmt::format("has {}, but the map has {}; give one for each",
                             counted(value.list().size(), "list"),
                             counted(classes.size(), "class", "classes")));
    }
    for (std::size_t i = 0; i < priors.size(); ++i) priors[i] = read_chances(given.item(i), kinds);
  } else {
    for (const auto& [name, chances] : value.table())
      priors[find_class(given[name], name, classes)] = read_chances(given[name], kinds);
  }
  if (classes.empty()) given.expected("a chance for each kind");
  std::vector<double> mean(count);
  for (std::size_t i = 0; i < priors.size(); ++i) {
    if (priors[i].empty()) given.fail(fmt::format("has no chances for the class `{}`", classes[i]));
    for (std::size_t kind = 0; kind < count; ++kind) mean[kind] += priors[i][kind] / priors.size();
  }
  priors.push_back(mean);
  return priors;
}

std::vector<Position> read_rock_file(const RockOptions& options, const std::string& path,
                                     InputFiles& files) {
  Table table(DataFile{files.locate(path), options, files}.rows(),
              {options.x_column, options.y_column});
  const std::size_t x = table.column(options.x_column);
  const std::size_t y = table.column(options.y_column);
  std::vector<Position> positions;
  while (table.next()) {
    if (!table.is_total())
      positions.push_back({table.required_number(x), table.required_number(y)});
  }
  return positions;
}

std::vector<Position> read_rock_places(const RockOptions& options, const Section& table,
                                       const Sites& sites, InputFiles& files) {
  const Section source = table[options.file ? "file" : "at"];
  std::vector<Position> positions;
  if (options.file) {
    positions = at_key(source, [&] { return read_rock_file(options, *options.file, files); });
  } else {
    if (!options.at.is<Value::List>())
      source.expected("a list of places, such as [[2, 0], [0, 1]]");
    while (positions.size() < options.at.list().size())
      positions.push_back(read_position(source.item(positions.size()), "a rock"));
  }
  if (positions.empty() || positions.size() > most_rocks) {
    source.fail(fmt::format("has {}, but must have from 1 to {}", counted(positions.size(), "rock"),
                            counted(most_rocks, "rock")));
  }
  for (const Position at : positions) {
    if (sites.holds(at)) continue;
    source.fail(fmt::format("the rock at ({}, {}) is off the map, which has {}", at.x, at.y,
                            sites.extent()));
  }
  return positions;
}

}  // namespace

void RockOptions::declare(Declarations& options) {
  options.add("at", at, "A list of [x, y]. Give this, `count` or `file`.");
  options
      .add("count", count,
           "So many lie at random sites that a rover can reach, anew in each trial.")
      .between(1, most_rocks)
      .in_words("number of rocks");
  options.add("file", file, "A table with a row for each rock.");
  options.add("x_column", x_column, "The file's column of x.");
  options.add("y_column", y_column, "The file's column of y.");
  declare_for_tables(options);
  options
      .add("kinds", kinds, "Their names. Each rock's kind is drawn anew in each trial, and hidden.")
      .required();
  options.add("prior", prior,
              "The chance of each kind; or such a list for each class of terrain, as { sand = "
              "[0.9, 0.1], … }. Equal if not given.");
  options.add("value", value, "What a sample of each kind is worth.")
      .required()
      .between(-1e15, 1e15);
  options
      .add("repeat_value", repeat_value,
           "Each further sample of a kind is worth this share of the last.")
      .between(0, 1);
}

void RockOptions::check(const Section& table) const {
  if (std::ranges::count(std::array{!at.is_null(), count.has_value(), file.has_value()}, true) != 1)
    table.fail("give one of `at`, `count` and `file`");
  if (kinds.empty() || kinds.size() > most_rock_kinds)
    table["kinds"].expected("from 1 to " + counted(most_rock_kinds, "name"));
  for (const std::string& kind : kinds) {
    if (std::ranges::count(kinds, kind) > 1)
      table["kinds"].expected("a different name for each kind");
  }
  check_length(table["value"], table["kinds"], "kind");
}

void read_rocks(Settings& settings, ExpeditionPlan& plan) {
  const Section table = settings.section("rocks");
  if (table.value().is_null()) return;
  const auto options = settings.options<RockOptions>("rocks");
  plan.rewards.kinds = options->kinds;
  plan.rewards.values = options->value;
  plan.rewards.repeat_value = options->repeat_value;
  plan.rocks.priors = read_priors(table["prior"], table["kinds"], plan.map->classes);
  plan.rocks.count = options->count.value_or(0);
  if (!options->count)
    plan.rocks.positions = read_rock_places(*options, table, plan.map->sites, settings.files());
}

}  // namespace sortie
