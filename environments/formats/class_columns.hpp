// The class and outcome columns of surveys and maps.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "environments/formats/table.hpp"

namespace sortie {

/// Numbers classes by first appearance. Names that differ only in letter case, surrounding spaces,
/// a final full stop or the way an accent is stored are one class, under its first spelling.
class ClassNames {
 public:
  /// The class in the table's present row. Fails on an empty cell.
  std::uint32_t read(Table& table, std::size_t column);

  const std::vector<std::string>& names() const { return names_; }

 private:
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::uint32_t> by_spelling_;
};

/// The outcome in the table's present row: 1 or 0, yes or no, true or false. Fails on all else.
bool read_outcome(Table& table, std::size_t column);

}  // namespace sortie
