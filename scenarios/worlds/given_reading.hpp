// A real reading as a user gives it: a row of a file, or what Python's Agent is told.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sim/config/section.hpp"
#include "sim/position.hpp"

namespace sortie {

/// Names match in either letter case, and may end with a unit in brackets. An empty field counts as
/// not given. Its complaints are InputErrors.
class GivenReading {
 public:
  /// The table must outlive it.
  explicit GivenReading(const Value& fields);

  bool has_column(std::string_view name) const { return find(name) != nullptr; }
  bool has(std::string_view name) const { return !(*this)[name].value().is_null(); }
  Section operator[](std::string_view name) const;
  /// Nothing unless both x and y are given. One alone is an error.
  std::optional<Position> position() const;

 private:
  const Value* find(std::string_view name) const;

  std::map<std::string_view, const Value*> by_name_;
  std::map<std::string, const Value*> by_folded_name_;
};

double finite_number(const Section& field);
/// From `first` to `last`.
std::size_t whole_number(const Section& field, std::size_t first, std::size_t last);
/// 1 or 0, true or false, yes or no.
bool yes_or_no(const Section& field);
/// Its place among the names.
std::size_t one_of(const Section& field, std::span<const std::string> names);

}  // namespace sortie
