#include "scenarios/running/loaded_campaign.hpp"

#include <ranges>

#include <fmt/format.h>

#include "environments/formats/data_file.hpp"
#include "environments/formats/table.hpp"
#include "scenarios/loading/one_mission.hpp"
#include "scenarios/worlds/given_reading.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

Value row_of(Table& table) {
  Value::Table row;
  for (const auto [column, heading] : std::views::enumerate(table.headings())) {
    if (heading.empty()) continue;
    const double number = table.number_or_text(column);
    row.push_back(
        {heading, number == Table::text_mark ? Value(std::string(table.cell(column))) : number});
  }
  return row;
}

/// Where no row had a reading, a column of numbers must be a misspelt one, and fails.
std::vector<std::string> unused_columns(const Table& table, const Value& row,
                                        const std::vector<std::string>& fields, bool has_values) {
  std::vector<std::string> unused;
  for (const Value::Field& field : row.table()) {
    const Value alone = Value::Table{field};
    const GivenReading given(alone);
    const auto is_it = [&](const std::string& name) { return given.has_column(name); };
    if (is_it("policy") || is_it("trial") || std::ranges::any_of(fields, is_it)) continue;
    if (!has_values && field.value.is<double>() && given.has(field.key)) {
      table.fail_at_header(fmt::format("no row has a reading, and the column `{}` is not known. {}",
                                       field.key, suggestion(field.key, fields)));
    }
    unused.push_back(field.key);
  }
  return unused;
}

}  // namespace

LoadedCampaign::LoadedCampaign(const Scenario& scenario, const std::string& policy,
                               std::uint32_t trial)
    : study_(one_stepped_mission(scenario, policy), {.needs_truth = false}),
      trial_(trial),
      campaign_(study_.at(0).campaign(trial)) {
  if (!campaign_)
    throw InputError(fmt::format("the {} world cannot take real readings", catalog().world));
}

std::string LoadedCampaign::tell_file(const std::filesystem::path& path) {
  InputFiles files("");
  const FileOptions options;
  const std::vector<std::string> fields = campaign_->reading_fields();
  Table table(DataFile{path, options, files}.rows(), fields);
  if (DelimitedText below = table.text(); !below.next()) return "";

  std::size_t told = 0;
  bool has_values = false;
  Value row;
  while (table.next()) {
    row = row_of(table);
    if (!is_of_this_mission(row)) continue;
    try {
      has_values |= campaign_->tell(row);
    } catch (const InputError& error) {
      table.text().fail(error.what());
    }
    ++told;
  }
  if (told == 0) {
    throw InputError(fmt::format("{} has no row of policy {} in trial {}", path.string(),
                                 catalog().policies().front(), trial_));
  }

  const std::vector<std::string> unused = unused_columns(table, row, fields, has_values);
  return unused.empty()
             ? ""
             : fmt::format("{}: columns not used: {}", path.string(), listed(unused, "and"));
}

bool LoadedCampaign::is_of_this_mission(const Value& row) const {
  const GivenReading given(row);
  if (!given.has("policy") || !given.has("trial")) return true;
  return to_label(given["policy"].value()) == catalog().policies().front() &&
         given["trial"].value() == trial_;
}

}  // namespace sortie
