#include "scenarios/worlds/given_reading.hpp"

#include <fmt/format.h>

#include "environments/terrain/layer_options.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {

GivenReading::GivenReading(const Value& fields) {
  for (const auto& [name, value] : fields.table()) {
    by_name_.emplace(name, &value);
    // A plan's column y is no count of yttrium.
    if (name != "y") by_folded_name_.emplace(folded(split_heading(name).first), &value);
  }
}

const Value* GivenReading::find(std::string_view name) const {
  if (const auto exact = by_name_.find(name); exact != by_name_.end()) return exact->second;
  const auto alike = by_folded_name_.find(folded(name));
  return alike != by_folded_name_.end() ? alike->second : nullptr;
}

Section GivenReading::operator[](std::string_view name) const {
  static const Value nothing;
  const Value* value = find(name);
  const bool is_empty = value == nullptr || (value->is<double>() && std::isnan(value->number()));
  return {is_empty ? nothing : *value, std::string(name)};
}

std::optional<Position> GivenReading::position() const {
  if (!has("x") && !has("y")) return std::nullopt;
  return Position{finite_number((*this)["x"]), finite_number((*this)["y"])};
}

double finite_number(const Section& field) {
  if (!field.value().is<double>() || !(std::abs(field.value().number()) <= 1e18))
    field.expected("a finite number");
  return field.value().number();
}

std::size_t whole_number(const Section& field, std::size_t first, std::size_t last) {
  const double number = field.value().is<double>() ? field.value().number() : -1;
  if (!(number >= first && number <= last) || number != std::floor(number))
    field.expected(fmt::format("a whole number from {} to {}", first, last));
  return static_cast<std::size_t>(number);
}

bool yes_or_no(const Section& field) {
  const std::string word = folded(to_label(field.value()));
  if (!is_among(" 1 true yes 0 false no ", word))
    field.expected("1 or 0, true or false, or yes or no");
  return is_among(" 1 true yes ", word);
}

std::size_t one_of(const Section& field, std::span<const std::string> names) {
  const std::string word = to_label(field.value());
  auto found = std::ranges::find(names, word);
  if (found == names.end()) found = std::ranges::find(names, folded(word), folded);
  if (found == names.end()) field.expected(names.empty() ? "nothing" : listed(names));
  return found - names.begin();
}

}  // namespace sortie
