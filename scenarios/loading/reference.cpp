#include "scenarios/loading/reference.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "analysis/statistics/design.hpp"
#include "analysis/tables/text_table.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/metric.hpp"
#include "sim/study_options.hpp"
#include "sim/world.hpp"

namespace sortie {
namespace {

/// Anything that can be described.
struct Topic {
  std::string kind;  ///< "pool policy", "raster metric", …
  About about;
  std::vector<Option> options;
};

std::string metric_summary(const Entry& entry) {
  const Column column = entry.as<Metric>().column;
  std::string text = entry.about.summary;
  if (!column.unit.empty()) text += fmt::format(" In {}.", column.unit);
  if (column.better == Better::neither) return text;
  return text + (column.better == Better::lower ? " Lower is better." : " Higher is better.");
}

/// By family, then by name; metrics keep the order of their columns.
std::vector<Topic> topics(Role role) {
  std::vector<const Entry*> entries = Registry::instance().all(role);
  std::ranges::stable_sort(entries, {}, [&](const Entry* entry) {
    return std::pair(entry->family, role == Role::metric ? "" : entry->about.name);
  });
  const char* noun = role == Role::policy   ? "policy"
                     : role == Role::metric ? "metric"
                                            : "environment";
  std::vector<Topic> found;
  for (const Entry* entry : entries) {
    found.push_back({fmt::format("{} {}", entry->family, noun), entry->about, entry->options});
    if (role == Role::metric) found.back().about.summary = metric_summary(*entry);
  }
  return found;
}

std::vector<Topic> scenario_tables() {
  std::vector<Topic> found{{"scenario",
                            {"study", "The keys before the first table."},
                            describe_options<StudyOptions>()}};
  for (const std::string& name : Registry::instance().names(Role::world)) {
    const World& world = *find_world(name);
    for (const World::Table& table : world.tables) {
      found.push_back({world.name + " scenario", {table.name, table.summary}, table.options});
    }
  }
  return found;
}

/// Key, default, what is allowed, and help. A table's own options follow it.
void add_option_rows(const std::vector<Option>& options, const std::string& prefix,
                     std::vector<TextRow>& rows) {
  for (const Option& option : options) {
    const std::string fallback =
        option.default_value.is_null() ? "" : to_inline_toml(option.default_value);
    rows.push_back({prefix + option.name, option.is_required ? "required" : fallback,
                    option.allowed(), option.help});
    add_option_rows(option.fields,
                    prefix + option.name +
                        (option.list_depth > 0                   ? ".N."
                         : option.type == Option::Type::anything ? ".NAME."
                                                                 : "."),
                    rows);
  }
}

std::vector<TextRow> option_rows(const Topic& topic) {
  std::vector<TextRow> rows;
  add_option_rows(topic.options, "", rows);
  return rows;
}

std::string as_text(const Topic& topic) {
  std::string text =
      fmt::format("{} ({})\n  {}\n", topic.about.name, topic.kind, topic.about.summary);
  if (!topic.about.source.empty()) text += fmt::format("  Source: {}\n", topic.about.source);
  for (const TextRow& row : option_rows(topic)) {
    const std::string fallback = row[1].empty()         ? " (optional)"
                                 : row[1] == "required" ? " (required)"
                                                        : " = " + row[1];
    text +=
        fmt::format("\n  {}{}\n      {}\n      Allowed: {}.\n", row[0], fallback, row[3], row[2]);
  }
  return text;
}

std::string markdown_row(TextRow cells) {
  for (std::string& cell : cells) {
    boost::replace_all(cell, "|", "\\|");
    boost::replace_all(cell, "<", "\\<");
  }
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::string as_markdown(const Topic& topic) {
  std::string text =
      fmt::format("\n### `{}` ({})\n\n{}\n", topic.about.name, topic.kind, topic.about.summary);
  if (!topic.about.source.empty()) text += fmt::format("Source: {}.\n", topic.about.source);
  if (!topic.options.empty())
    text += "\n| key | default | allowed | meaning |\n| --- | --- | --- | --- |\n";
  for (TextRow row : option_rows(topic)) {
    row[0] = fmt::format("`{}`", row[0]);
    text += markdown_row(row);
  }
  return text;
}

}  // namespace

std::string list_components() {
  std::string text;
  for (const Role role : {Role::policy, Role::environment, Role::metric}) {
    const std::vector<Topic> all = topics(role);
    for (auto topic = all.begin(); topic != all.end();) {
      const std::string kind = topic->kind;
      std::vector<TextRow> rows;
      for (; topic != all.end() && topic->kind == kind; ++topic) {
        rows.push_back({"  " + topic->about.name, topic->about.summary});
      }
      const std::string plural =
          role == Role::policy ? kind.substr(0, kind.size() - 1) + "ies" : kind + "s";
      text += fmt::format("{}{}\n{}", text.empty() ? "" : "\n", plural, text_table(rows, "<<"));
    }
  }
  return text;
}

std::string describe_component(const std::string& name) {
  std::vector<std::string> texts;
  std::set<std::string> names;
  for (const std::vector<Topic>& group :
       {topics(Role::policy), topics(Role::environment), topics(Role::metric), scenario_tables()}) {
    for (const Topic& topic : group) {
      names.insert(topic.about.name);
      if (topic.about.name == name) texts.push_back(as_text(topic));
    }
  }
  if (!texts.empty()) return fmt::to_string(fmt::join(texts, "\n"));
  throw InputError(fmt::format("nothing is called `{}`. {}", name,
                               suggestion(name, std::vector(names.begin(), names.end()))));
}

std::string reference_page() {
  std::string page =
      "# Reference\n\nEvery scenario key, policy, environment and metric. `sortie list --markdown` "
      "writes this page\nfrom the declarations in the code; `sortie describe NAME` prints one "
      "entry.\n";
  const auto add_chapter = [&](const char* title, const std::vector<Topic>& group) {
    page += fmt::format("\n## {}\n", title);
    for (const Topic& topic : group) page += as_markdown(topic);
  };
  add_chapter("Scenario tables", scenario_tables());
  add_chapter("Environments", topics(Role::environment));
  add_chapter("Policies", topics(Role::policy));
  page += "\n## Metrics\n\n| metric | kind | meaning |\n| --- | --- | --- |\n";
  for (const Topic& metric : topics(Role::metric)) {
    page +=
        markdown_row({fmt::format("`{}`", metric.about.name), metric.kind, metric.about.summary});
  }
  return page;
}

std::string describe_study(const Study& study) {
  constexpr std::size_t most_points_described = 24;
  const Catalog& catalog = study.catalog();
  const Grid& grid = catalog.grid();
  std::string text = catalog.title().empty() ? "" : catalog.title() + "\n";

  // Each point says only what the first did not.
  const std::vector<std::string> first = study.at(0).describe();
  const std::size_t points = grid.points() <= most_points_described ? grid.points() : 1;
  for (std::size_t point = 0; point < points; ++point) {
    std::vector<std::string> lines = point == 0 ? first : study.at(point).describe();
    if (point > 0)
      std::erase_if(lines, [&](auto& line) { return std::ranges::contains(first, line); });
    if (lines.empty()) continue;
    if (!grid.axes().empty()) text += fmt::format("At {}:\n", grid.label(point));
    text += fmt::format("  {}\n", fmt::join(lines, "\n  "));
  }

  text += fmt::format("Policies: {}\n", listed(catalog.policies(), "and"));
  std::vector<Factor> factors = factors_of(catalog, {});
  const Factor compared = take_factor(factors, default_factor(catalog), "analysis.by");
  text += fmt::format("Verdict on {}, against {}{}\n", listed(catalog.verdict_metrics, "and"),
                      compared.name == "policy" ? "" : compared.name + " = ",
                      to_label(compared.levels[default_baseline(catalog, compared)].value));
  return text + fmt::format("{} × {} × {} = {}\n", counted(grid.points(), "sweep point"),
                            counted(catalog.policies().size(), "policy", "policies"),
                            counted(catalog.trials(), "trial"),
                            counted(catalog.missions(), "mission"));
}

}  // namespace sortie
