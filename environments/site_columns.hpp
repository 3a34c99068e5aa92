// The classes and outcomes of surveys and maps.
#pragma once

#include <unordered_map>

#include "environments/formats/data_file.hpp"
#include "environments/formats/table.hpp"
#include "sim/random.hpp"
#include "sim/raster/condition.hpp"

namespace sortie {

struct SiteOptions : FileOptions {
  std::string class_column = "class";
  std::string outcome_column = "outcome";
  std::optional<std::string> outcome;

  void declare_columns(Declarations& options);
};

/// Numbers classes by first appearance. Names that differ only in letter case, spaces, a final full
/// stop or the way an accent is stored are one class, under its first spelling.
class ClassNames {
 public:
  /// The class in the table's present row. Fails on an empty cell.
  std::uint32_t read(Table& table, std::size_t column);
  /// Nothing unless it has been read in this very spelling.
  std::optional<std::uint32_t> find(std::string_view spelling) const;

  const std::vector<std::string>& names() const { return names_; }

 private:
  /// With the standard's hash, a small table would compare a spelling with each entry in turn.
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return Purpose(text).hash(); }
  };

  std::vector<std::string> names_;
  std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> by_spelling_;
};

/// Moves through a table's rows, past those that have no class or outcome, or hold totals.
class SiteRows {
 public:
  /// Fails through the key of `section` that names a column that is not there.
  SiteRows(Table& table, const SiteOptions& options, const Section& section, bool needs_outcome);

  /// A row must also have a number in each of the columns of its `place`.
  bool next(std::initializer_list<std::size_t> place = {});

  /// For `sortie check`. `others` are further columns that were used.
  std::vector<std::string> notes(std::vector<std::size_t> others = {}) const;

  ClassNames classes;
  std::uint32_t label = 0;
  bool success = false;

 private:
  bool is_missing(double number);
  bool lacks_class();
  std::optional<bool> read_outcome();

  Table& table_;
  Table from_start_;
  std::vector<std::size_t> used_;  ///< The class's column, and then those that give the outcome.
  std::optional<Condition> condition_;
  std::vector<double> values_;
  std::optional<bool> has_negatives_;
  std::size_t incomplete_ = 0;
  std::size_t summaries_ = 0;
};

}  // namespace sortie
