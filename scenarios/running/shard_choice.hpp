// Which share of a study this process runs.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "analysis/store/catalog.hpp"

namespace sortie {

/// The task numbers of a Slurm job array.
struct TaskNumbers {
  std::uint32_t first = 0;
  std::uint32_t step = 1;
  std::uint32_t count = 1;

  bool contains(std::uint32_t task) const {
    return task >= first && (task - first) % step == 0 && (task - first) / step < count;
  }
  auto operator<=>(const TaskNumbers&) const = default;
};

/// Shard I of N for "I/N", the whole study for empty text, and nothing for "auto". Any other text
/// is an InputError.
std::optional<Shard> parse_shard(const std::string& text);

class ShardChoice {
 public:
  /// From "I/N", from nothing, or from "auto": the process's place in a Slurm job array and among
  /// the tasks of `srun` or `mpirun`, as their environment variables give it. An array that repeats
  /// some tasks of the one that has shards in `out` keeps that one's division.
  ShardChoice(const std::string& text, const std::filesystem::path& out);

  Shard shard() const { return shard_; }

  /// Notes in the shard's folder how the array numbers its tasks, unless that is 0, 1, 2 …
  void remember_in(const std::filesystem::path& folder) const;

 private:
  Shard shard_;
  TaskNumbers array_;
};

/// `out` itself for a whole study.
std::filesystem::path shard_folder(const std::filesystem::path& out, Shard shard);

}  // namespace sortie
