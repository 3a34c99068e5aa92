#include "environments/site_columns.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "environments/formats/at_key.hpp"

namespace sortie {

void SiteOptions::declare_columns(Declarations& options) {
  options.add("class_column", class_column, "The column of classes.");
  options.add("outcome_column", outcome_column,
              "The column of outcomes: 1 or 0, yes or no, true or false.");
  options.add("outcome", outcome,
              R"(In its place, a condition on the columns, such as "Cd > 0.8".)");
}

std::optional<std::uint32_t> ClassNames::find(std::string_view spelling) const {
  const auto known = by_spelling_.find(spelling);
  return known != by_spelling_.end() ? std::optional(known->second) : std::nullopt;
}

std::uint32_t ClassNames::read(Table& table, std::size_t column) {
  const std::string_view spelling = table.cell(column);
  if (const std::optional<std::uint32_t> known = find(spelling)) return *known;
  if (!is_utf8(spelling) || spelling.contains('\0')) {
    throw table.complaint(column, fmt::format("UTF-8 text. {}", encoding_advice));
  }
  std::string key = folded(spelling);
  if (key.size() > 1 && key.ends_with('.')) key.pop_back();
  key.erase(
      std::unique(key.begin(), key.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
      key.end());
  if (key.empty()) throw table.complaint(column, "a name");
  const auto [entry, is_new] = by_spelling_.try_emplace('\0' + key, names_.size());
  if (is_new) names_.emplace_back(spelling);
  return by_spelling_[std::string(spelling)] = std::uint32_t{entry->second};
}

SiteRows::SiteRows(Table& table, const SiteOptions& options, const Section& section,
                   bool needs_outcome)
    : table_(table), from_start_(table), values_(table.headings().size()) {
  used_ = {at_key(section["class_column"], [&] { return table.column(options.class_column); })};
  if (needs_outcome && options.outcome) {
    Condition::check(section["outcome"], table.headings());
    for (const std::size_t column :
         condition_.emplace(*options.outcome, table.headings()).channels())
      used_.push_back(column);
  } else if (needs_outcome) {
    used_.push_back(
        at_key(section["outcome_column"], [&] { return table.column(options.outcome_column); }));
  }
}

bool SiteRows::is_missing(double number) {
  if (!marks_missing(number, has_negatives_.value_or(false))) return std::isnan(number);
  if (!has_negatives_.has_value()) {
    has_negatives_ = false;
    while (!*has_negatives_ && from_start_.next()) {
      has_negatives_ = std::ranges::any_of(used_, [&](std::size_t column) {
        return is_truly_negative(from_start_.number_or_text(column));
      });
    }
  }
  return !*has_negatives_;
}

/// "Na" is sodium.
bool SiteRows::lacks_class() {
  const std::string_view cell = table_.cell(used_[0]);
  const NumberReadings readings = read_number(cell);
  const double number =
      readings.with_decimal_point.value_or(readings.with_decimal_comma.value_or(0));
  return cell != "Na" && (is_fill(number) || is_missing(number));
}

std::optional<bool> SiteRows::read_outcome() {
  if (condition_) {
    for (const std::size_t column : std::span(used_).subspan(1)) {
      values_[column] = table_.number(column);
      if (is_missing(values_[column])) return std::nullopt;
    }
    return condition_->holds(values_);
  }
  if (used_.size() == 1) return false;
  const std::string_view cell = table_.cell(used_[1]);
  if (cell == "1" || cell == "0") return cell == "1";
  const std::string word = folded(cell);
  if (is_among(" yes y true t no n false f ", word)) return word[0] == 'y' || word[0] == 't';
  const double number = table_.number_or_text(used_[1]);
  if (number == 0 || number == 1) return number == 1;
  if (is_missing(number)) return std::nullopt;
  throw table_.complaint(
      used_[1],
      R"(1 or 0, yes or no, or true or false. `outcome` can make one from a number, as in "Cd > 0.8")");
}

bool SiteRows::next(std::initializer_list<std::size_t> place) {
  const auto is_empty = [&](std::size_t column) { return std::isnan(table_.number(column)); };
  while (table_.next()) {
    const std::optional<std::uint32_t> known = classes.find(table_.cell(used_[0]));
    if (!known && table_.is_total()) {
      ++summaries_;
      continue;
    }
    const bool is_usable = (known || !lacks_class()) && std::ranges::none_of(place, is_empty);
    if (const std::optional<bool> outcome = is_usable ? read_outcome() : std::nullopt) {
      label = known ? *known : classes.read(table_, used_[0]);
      success = *outcome;
      return true;
    }
    ++incomplete_;
  }
  if (classes.names().empty()) table_.fail_at_header("no row has both a class and an outcome");
  return false;
}

std::vector<std::string> SiteRows::notes(std::vector<std::size_t> others) const {
  std::vector<std::string> lines;
  if (incomplete_ > 0)
    lines.push_back(fmt::format("left out {}: no class{} or outcome", counted(incomplete_, "row"),
                                others.empty() ? "" : ", position"));
  if (summaries_ > 0)
    lines.push_back(fmt::format("left out {}: a total", counted(summaries_, "row")));
  others.insert(others.end(), used_.begin(), used_.end());
  const std::vector<std::string> unused = table_.headings_besides(others);
  if (!unused.empty()) lines.push_back("columns not used: " + listed(unused, "and"));
  return lines;
}

}  // namespace sortie
