// One place in a scenario: a value together with its key, so that any complaint can name the file,
// line and key.
#pragma once

#include <string>
#include <string_view>

#include "sim/config/value.hpp"

namespace sortie {

/// A view: the value must outlive it.
class Section {
 public:
  Section(const Value& value, std::string path, const Origin& fallback = {});

  const Value& value() const { return *value_; }
  /// The key in full, such as "environment.change.0.at_time".
  const std::string& path() const { return path_; }

  /// A table's field. If it is missing, the result holds nothing and points at this table's line.
  Section operator[](std::string_view key) const;
  /// A list's item.
  Section item(std::size_t index) const;

  /// Throws an InputError that reads "file:line: key: problem".
  [[noreturn]] void fail(std::string_view problem) const;
  /// Fails with "found <the value>, expected <allowed>".
  [[noreturn]] void expected(std::string_view allowed) const;

 private:
  const Value* value_;
  std::string path_;
  Origin origin_;
};

}  // namespace sortie
