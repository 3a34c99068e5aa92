// A trace as a table for people. It prints page by page, so that a long mission needs little
// memory.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "analysis/tables/text_table.hpp"
#include "sim/config/value.hpp"

namespace sortie {

class TraceTable {
 public:
  explicit TraceTable(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void add(const Value& event);
  /// Prints the rows that are waiting.
  void flush();

 private:
  std::function<void(std::string_view)> write_;
  std::vector<TextRow> rows_;
};

}  // namespace sortie
