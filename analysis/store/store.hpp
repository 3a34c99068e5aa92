// Reads DIR/results.sqlite, which holds a study's catalog and all its missions.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "analysis/store/block.hpp"
#include "analysis/store/catalog.hpp"

namespace sortie {

class Database;

/// One policy at one sweep point, by their places in the catalog.
struct Cell {
  std::size_t point = 0;
  std::size_t policy = 0;
};

/// In order of sweep point, then policy.
void for_each_cell(const Catalog& catalog, const std::function<void(Cell)>& visit);

/// The shard folders inside `folder`, in order of name.
std::vector<std::filesystem::path> shard_folders(const std::filesystem::path& folder);

/// A snapshot: a run that is still writing does not change what it shows. One thread at a time.
/// A missing, damaged or newer store throws an InputError, on opening or on reading.
class Store {
 public:
  /// A folder with no store but exactly one shard stands for that shard.
  explicit Store(const std::filesystem::path& folder);
  Store(Store&&) noexcept;
  ~Store();

  /// It shows only what the last run asked for, as if nothing else had ever been run.
  Store as_asked() &&;

  /// From now on it shows only the policies, cases, values and trials of a part of its scenario.
  void narrow_to(Value scenario);

  static bool exists(const std::filesystem::path& folder);

  const std::filesystem::path& folder() const { return folder_; }
  const Catalog& catalog() const { return catalog_; }

  std::size_t missions() const;
  bool is_partial() const { return missions() < catalog_.missions(); }

  /// The trials held, ascending.
  std::vector<TrialRange> trials(Cell cell) const;

  /// Visits, in order of trial, the blocks of a table that overlap `range`, cut off at its end.
  void read(Cell cell, std::size_t table, const std::function<void(const Block&)>& visit,
            TrialRange range = {}) const;

  /// One metric for each trial of `range`: `missing` where it has no value or has not been run.
  void read_metric(Cell cell, std::size_t metric, TrialRange range, std::span<double> values) const;

  /// Trial 0 of a sweep point, kept for the report; nothing if it has not been run.
  /// `preview` is the Simulation's, and `events` a bounded list from a policy's trace.
  Value preview(std::size_t point = 0) const;
  Value events(Cell cell) const;

  /// Checks every page and every block.
  void verify() const;

 private:
  Value exhibit(std::size_t point, const std::string& policy) const;

  std::filesystem::path folder_;
  std::unique_ptr<Database> database_;
  Catalog catalog_;
  bool is_narrowed_ = false;
};

}  // namespace sortie
