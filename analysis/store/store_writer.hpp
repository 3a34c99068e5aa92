// Adds missions to a store. Whatever happens to the program, the store holds all that was
// committed, and each batch whole or not at all.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "analysis/store/block.hpp"
#include "analysis/store/catalog.hpp"
#include "analysis/store/folder_lock.hpp"

namespace sortie {

class Database;

/// One policy's results for a run of trials at one sweep point.
struct Batch {
  std::string point;  ///< Its `Grid::key`.
  std::string policy;
  TrialRange trials;
  MissionRows rows;  ///< Outside the "missions" table, each row ends with its trial.
};

/// One thread at a time. What is not committed is dropped.
class StoreWriter {
 public:
  /// Makes a store for `catalog`. If there is one, the first commit records `catalog` as its
  /// extension and deletes the results of the policies in `redo`.
  StoreWriter(const FolderLock& lock, const Catalog& catalog, std::span<const std::string> redo);
  ~StoreWriter();

  void add(const Batch& batch);
  /// An empty `policy` marks the world's preview.
  void add_exhibit(const std::string& point, const std::string& policy, const Value& exhibit);
  void commit();

 private:
  template <class Work>
  void write(const Work& work);
  void fold_log();

  const FolderLock& lock_;
  std::unique_ptr<Database> database_;  ///< Opened by the next write, if it is null.
  std::vector<std::size_t> widths_;
  std::exception_ptr failure_;
};

}  // namespace sortie
