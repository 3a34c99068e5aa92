#include "environments/formats/class_columns.hpp"

#include "environments/formats/cell_text.hpp"

namespace sortie {

std::uint32_t ClassNames::read(Table& table, std::size_t column) {
  const std::string spelling(table.cell(column));
  if (const auto known = by_spelling_.find(spelling); known != by_spelling_.end()) {
    return known->second;
  }
  if (!is_utf8(spelling) || spelling.find('\0') != std::string::npos) {
    table.expected(column, "UTF-8 text. Save the file as CSV UTF-8");
  }
  std::string key = folded(spelling);
  if (key.size() > 1 && key.ends_with('.')) key.pop_back();
  if (key.empty()) table.expected(column, "the name of a class");
  const auto [entry, is_new] = by_spelling_.try_emplace(key, names_.size());
  const std::uint32_t label = entry->second;
  if (is_new) names_.push_back(spelling);
  by_spelling_.try_emplace(spelling, label);
  return label;
}

bool read_outcome(Table& table, std::size_t column) {
  const std::string_view cell = table.cell(column);
  if (cell == "1" || cell == "0") return cell == "1";
  const std::string word = folded(cell);
  if (word == "yes" || word == "y" || word == "true" || word == "t") return true;
  if (word == "no" || word == "n" || word == "false" || word == "f") return false;
  const auto [as_point, as_comma] = read_number(word);
  if (as_point == 1 || as_comma == 1) return true;
  if (as_point == 0 || as_comma == 0) return false;
  table.expected(column, "1 or 0, yes or no, or true or false");
}

}  // namespace sortie
