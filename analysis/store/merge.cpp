#include "analysis/store/merge.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "analysis/store/extension.hpp"
#include "analysis/store/store.hpp"
#include "analysis/store/store_writer.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

/// The trials that the merged store has so far, by point key and policy.
using Holdings = std::map<std::pair<std::string, std::string>, std::vector<TrialRange>>;

std::vector<fs::path> find_sources(std::span<const fs::path> folders, const fs::path& out) {
  std::vector<fs::path> sources;
  for (const fs::path& folder : folders) {
    const std::vector<fs::path> shards = shard_folders(folder);
    sources.insert(sources.end(), shards.begin(), shards.end());
    std::error_code no_out_yet;
    if (shards.empty() || (Store::exists(folder) && !fs::equivalent(folder, out, no_out_yet))) {
      sources.push_back(folder);
    }
  }
  return sources;
}

/// The study that all the sources belong to. They are opened one at a time, as there may be more
/// of them than a process may hold open.
Catalog common_study(std::span<const fs::path> sources) {
  std::optional<Catalog> study;
  std::map<std::uint32_t, std::set<std::uint32_t>> indices_by_count;
  for (const fs::path& folder : sources) {
    const Store source(folder);
    source.verify();
    indices_by_count[source.catalog().shard.count].insert(source.catalog().shard.index);
    study = study ? join(*study, source.catalog(),
                         fmt::format("beside {}, {}", sources.front().string(), folder.string()))
                  : source.catalog();
  }
  for (const auto& [count, indices] : indices_by_count) {
    std::vector<std::string> absent;
    for (std::uint32_t index = 0; index < count; ++index) {
      if (!indices.contains(index)) absent.push_back(fmt::format("{}/{}", index, count));
    }
    if (absent.empty()) continue;
    throw InputError(fmt::format(
        "missing {}: {}. Run each with --shard, then merge again.{}",
        counted(absent.size(), "shard"), listed(absent, "and"),
        indices_by_count.size() == 1
            ? ""
            : fmt::format(" If the division into {} was given up, name only the other folders.",
                          count)));
  }
  study->shard = {};
  return *study;
}

std::pair<std::string, std::string> name_of(const Store& store, Cell cell) {
  return {store.catalog().grid().key(cell.point), store.catalog().policies()[cell.policy]};
}

MissionRows read_rows(const Store& source, Cell cell, TrialRange trials) {
  const std::vector<TableLayout>& tables = source.catalog().tables;
  MissionRows rows(tables.size());
  for (std::size_t table = 0; table < tables.size(); ++table) {
    const std::size_t width = tables[table].columns.size() + (table > 0 ? 1 : 0);
    const auto copy = [&](const Block& block) {
      for (std::size_t row = 0; row < block.rows(); ++row) {
        if (block.trial(row) < trials.first || block.trial(row) >= trials.end) continue;
        for (std::size_t c = 0; c < width; ++c) rows[table].push_back(block.at(row, c));
      }
    };
    source.read(cell, table, copy, trials);
  }
  return rows;
}

std::size_t copy_missing(const Store& source, StoreWriter& writer, Holdings& holdings) {
  constexpr std::uint32_t batch_trials = 4096;
  const std::string first_asked = Grid(source.catalog().asked()).key(0);
  std::size_t copied = 0;
  for_each_cell(source.catalog(), [&](Cell cell) {
    const auto [key, name] = name_of(source, cell);
    std::vector<TrialRange>& held = holdings[{key, name}];
    for (const TrialRange& offered : source.trials(cell)) {
      for (const TrialRange& gap : subtract(offered, held)) {
        for (std::uint32_t first = gap.first; first < gap.end; first += batch_trials) {
          const TrialRange trials{first, std::min(first + batch_trials, gap.end)};
          writer.add({key, name, trials, read_rows(source, cell, trials)});
        }
        held.insert(std::ranges::upper_bound(held, gap.first, {}, &TrialRange::first), gap);
        copied += gap.size();
      }
    }
    if (cell.point > 0 && key != first_asked) return;
    if (const Value events = source.events(cell); !events.is_null()) {
      writer.add_exhibit(key, name, events);
      writer.add_exhibit(key, "", source.preview(cell.point));
    }
  });
  return copied;
}

}  // namespace

std::size_t merge(std::span<const fs::path> folders, const fs::path& out) {
  const std::vector<fs::path> sources = find_sources(folders, out);
  Catalog study = common_study(sources);

  const FolderLock lock(out);
  Holdings holdings;
  if (Store::exists(out)) {
    const Store earlier(out);
    earlier.verify();
    study = extend(earlier.catalog(), study, {}, out.string());
    for_each_cell(earlier.catalog(),
                  [&](Cell cell) { holdings[name_of(earlier, cell)] = earlier.trials(cell); });
  }

  StoreWriter writer(lock, study, {});
  std::size_t copied = 0;
  for (const fs::path& folder : sources) {
    copied += copy_missing(Store(folder), writer, holdings);
    writer.commit();
  }
  return copied;
}

}  // namespace sortie
