#include "analysis/store/store.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "analysis/store/database.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

fs::path find_store(const fs::path& folder) {
  if (Store::exists(folder)) return folder;
  const std::vector<fs::path> shards = shard_folders(folder);
  if (shards.size() == 1) return shards.front();
  if (!shards.empty()) {
    throw InputError(fmt::format("{0} holds {1}; join them first with `sortie merge {0} --out {0}`",
                                 folder.string(), counted(shards.size(), "shard")));
  }
  throw InputError(fmt::format("{} holds no {}; give a folder that `sortie run` has written",
                               folder.string(), Database::file_name));
}

/// The results may have been moved alone, or together with the scenario's data.
void follow_inputs(Catalog& catalog, const fs::path& if_moved_together) {
  const auto inputs_in = [&](const fs::path& folder) {
    return std::ranges::count_if(catalog.inputs, [&](const auto& input) {
      std::error_code unreachable;
      return fs::exists(folder / input.first, unreachable);
    });
  };
  if (inputs_in(if_moved_together) > inputs_in(catalog.folder)) {
    catalog.folder = fs::weakly_canonical(if_moved_together);
  }
}

/// The bytes of a row that starts with `seal, data`.
std::string_view unseal(const Database& database, SQLite::Statement& row) {
  const std::string_view bytes = bytes_of(row.getColumn(1));
  if (seal(bytes) != row.getColumn(0).getInt64()) database.report_damage("a checksum is wrong");
  return bytes;
}

}  // namespace

void for_each_cell(const Catalog& catalog, const std::function<void(Cell)>& visit) {
  for (std::size_t point = 0; point < catalog.grid().points(); ++point) {
    throw_if_interrupted();
    for (std::size_t policy = 0; policy < catalog.policies().size(); ++policy)
      visit({point, policy});
  }
}

std::vector<fs::path> shard_folders(const fs::path& folder) {
  std::vector<fs::path> shards;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, no_folder)) {
    if (entry.path().filename().string().starts_with("shard-") && Store::exists(entry.path())) {
      shards.push_back(entry.path());
    }
  }
  std::ranges::sort(shards);
  return shards;
}

bool Store::exists(const fs::path& folder) { return fs::exists(folder / Database::file_name); }

Store::Store(const fs::path& folder)
    : folder_(find_store(folder)),
      database_(std::make_unique<Database>(folder_ / Database::file_name, Database::Access::read)) {
  database_->guarded([&] {
    SQLite::Statement& row = database_->statement("SELECT seal, catalog FROM study");
    if (!row.executeStep()) database_->report_damage("it has no catalog");
    const Value fields = from_json(unseal(*database_, row));
    catalog_ = Catalog::from_value(fields);
    follow_inputs(catalog_, folder_ / to_label(fields["folder_from_store"]));
  });
}

Store::Store(Store&&) noexcept = default;
Store::~Store() = default;

Store Store::as_asked() && {
  if (!catalog_.asked_part.is_null()) narrow_to(catalog_.asked_part);
  return std::move(*this);
}

void Store::narrow_to(Value scenario) {
  catalog_.asked_part = Value(catalog_.asked());
  catalog_.set_scenario(std::move(scenario));
  is_narrowed_ = true;
}

std::size_t Store::missions() const {
  if (is_narrowed_) {
    std::size_t sum = 0;
    const std::uint32_t end = catalog_.trials();
    for_each_cell(catalog_, [&](Cell cell) {
      for (const TrialRange& held : trials(cell))
        sum += std::min(held.end, end) - std::min(held.first, end);
    });
    return sum;
  }
  return database_->guarded([&] {
    SQLite::Statement& sum = database_->statement(
        "SELECT total(end_trial - first_trial) FROM blocks WHERE table_index = 0");
    sum.executeStep();
    return static_cast<std::size_t>(sum.getColumn(0).getInt64());
  });
}

std::vector<TrialRange> Store::trials(Cell cell) const {
  return database_->guarded([&] {
    SQLite::Statement& rows = database_->statement(
        "SELECT first_trial, end_trial FROM blocks "
        "WHERE table_index = 0 AND point = ? AND policy = ? ORDER BY end_trial");
    SQLite::bind(rows, catalog_.grid().key(cell.point), catalog_.policies()[cell.policy]);
    std::vector<TrialRange> ranges;
    while (rows.executeStep()) {
      const TrialRange range{rows.getColumn(0).getUInt(), rows.getColumn(1).getUInt()};
      if (!ranges.empty() && ranges.back().end == range.first) {
        ranges.back().end = range.end;
      } else {
        ranges.push_back(range);
      }
    }
    return ranges;
  });
}

void Store::read(Cell cell, std::size_t table, const std::function<void(const Block&)>& visit,
                 TrialRange range) const {
  if (is_narrowed_) range.end = std::min(range.end, catalog_.trials());
  const bool has_trial_column = table > 0;
  const std::size_t width = catalog_.tables[table].columns.size() + (has_trial_column ? 1 : 0);
  database_->guarded([&] {
    SQLite::Statement& rows = database_->statement(
        "SELECT seal, data, first_trial, end_trial, row_count FROM blocks "
        "WHERE table_index = ? AND point = ? AND policy = ? AND end_trial > ? ORDER BY end_trial");
    SQLite::bind(rows, static_cast<int>(table), catalog_.grid().key(cell.point),
                 catalog_.policies()[cell.policy], range.first);
    while (rows.executeStep()) {
      const TrialRange trials{rows.getColumn(2).getUInt(), rows.getColumn(3).getUInt()};
      if (trials.first >= range.end) break;
      Block block(unseal(*database_, rows), trials, rows.getColumn(4).getUInt(), width,
                  has_trial_column);
      block.end_at(range.end);
      visit(block);
    }
  });
}

void Store::read_metric(Cell cell, std::size_t metric, TrialRange range,
                        std::span<double> values) const {
  std::ranges::fill(values, missing);
  const auto copy = [&](const Block& block) {
    for (std::size_t row = 0; row < block.rows(); ++row) {
      const std::uint32_t trial = block.trial(row);
      if (trial >= range.first) values[trial - range.first] = block.at(row, metric);
    }
  };
  read(cell, 0, copy, range);
}

Value Store::preview(std::size_t point) const { return exhibit(point, ""); }

Value Store::events(Cell cell) const {
  return exhibit(cell.point, catalog_.policies()[cell.policy]);
}

Value Store::exhibit(std::size_t point, const std::string& policy) const {
  return database_->guarded([&] {
    SQLite::Statement& row =
        database_->statement("SELECT seal, data FROM exhibits WHERE point = ? AND policy = ?");
    SQLite::bind(row, catalog_.grid().key(point), policy);
    return row.executeStep() ? from_json(unseal(*database_, row)) : Value();
  });
}

void Store::verify() const {
  database_->guarded([&] {
    SQLite::Statement& check = database_->statement("PRAGMA integrity_check(1)");
    check.executeStep();
    if (const std::string result = check.getColumn(0); result != "ok") {
      database_->report_damage(result);
    }
    SQLite::Statement& rows = database_->statement(
        "SELECT seal, data FROM blocks UNION ALL SELECT seal, data FROM exhibits");
    while (rows.executeStep()) unseal(*database_, rows);
  });
}

}  // namespace sortie
