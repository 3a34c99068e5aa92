#include "analysis/store/store_writer.hpp"

#include "analysis/store/database.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

/// Each commit writes some pages again, so a long run's log far outgrows what it holds.
constexpr std::uintmax_t spare_log_bytes = 64 << 20;

fs::path store_file(const FolderLock& lock) { return lock.folder() / Database::file_name; }
fs::path log_file(const FolderLock& lock) { return lock.folder() / Database::log_name; }
fs::path draft_file(const FolderLock& lock) { return lock.desk() / Database::file_name; }

std::string catalog_text(const Catalog& catalog, const fs::path& folder) {
  Value fields = catalog.to_value();
  std::error_code unreachable;
  fields.field("folder_from_store") = fs::relative(catalog.folder, folder, unreachable).string();
  return to_json(fields);
}

void write_catalog(Database& database, const std::string& text) {
  database.execute("DELETE FROM study");
  SQLite::Statement& insert = database.statement("INSERT INTO study VALUES (?, ?)");
  SQLite::bind(insert, text, seal(text));
  insert.exec();
}

bool has_catalog(const FolderLock& lock, const std::string& text) {
  Database database(store_file(lock), Database::Access::read);
  return database.guarded([&] {
    SQLite::Statement& row = database.statement("SELECT catalog FROM study");
    return row.executeStep() && bytes_of(row.getColumn(0)) == text;
  });
}

void discard_log(const FolderLock& lock) {
  if (fs::exists(log_file(lock))) fs::rename(log_file(lock), lock.desk() / "old log");
}

/// A store never exists without its catalog.
void create_store(const FolderLock& lock, const std::string& catalog) {
  discard_log(lock);
  {
    Database database(draft_file(lock), Database::Access::create);
    database.guarded([&] {
      write_catalog(database, catalog);
      database.execute("COMMIT");
    });
  }
  fs::rename(draft_file(lock), store_file(lock));
}

}  // namespace

/// Replaces the file and its log with one new file. Whoever has them open keeps the old pair.
void StoreWriter::fold_log() {
  std::unique_ptr<Database> source = std::move(database_);
  if (source && !failure_) {
    source->guarded([&] { source->execute("ROLLBACK"); });
  } else if (fs::exists(log_file(lock_))) {
    source = std::make_unique<Database>(store_file(lock_), Database::Access::read);
  } else {
    return;
  }
  source->copy_to(draft_file(lock_));
  source.reset();
  fs::permissions(draft_file(lock_), fs::status(store_file(lock_)).permissions());
  fs::rename(draft_file(lock_), store_file(lock_));
  discard_log(lock_);
}

/// After one failure, such as a full disk, SQLite may have dropped the open transaction, and later
/// statements would be committed one by one. So every later write fails too.
template <class Work>
void StoreWriter::write(const Work& work) {
  if (failure_) std::rethrow_exception(failure_);
  try {
    if (!database_) {
      fold_log();  // An earlier writer may be only paused, and go on with the log that it has.
      database_ = std::make_unique<Database>(store_file(lock_), Database::Access::append);
      lock_.check_held();
    }
    database_->guarded(work);
  } catch (...) {
    failure_ = std::current_exception();
    lock_.check_held();
    throw;
  }
}

StoreWriter::StoreWriter(const FolderLock& lock, const Catalog& catalog,
                         std::span<const std::string> redo)
    : lock_(lock) {
  for (const TableLayout& table : catalog.tables) {
    widths_.push_back(table.columns.size() + (widths_.empty() ? 0 : 1));
  }
  const std::string text = catalog_text(catalog, lock.folder());
  if (!fs::exists(store_file(lock))) {
    create_store(lock, text);
  } else if (!redo.empty() || !has_catalog(lock, text)) {
    write([&] {
      write_catalog(*database_, text);
      for (const std::string& policy : redo) {
        for (const char* sql :
             {"DELETE FROM blocks WHERE policy = ?", "DELETE FROM exhibits WHERE policy = ?"}) {
          SQLite::Statement& erase = database_->statement(sql);
          erase.bind(1, policy);
          erase.exec();
        }
      }
    });
  }
}

StoreWriter::~StoreWriter() {
  try {
    fold_log();
  } catch (const std::exception&) {
    // The disk is full, or another run has taken over. The log stays, and is just as good.
  }
}

void StoreWriter::add(const Batch& batch) {
  write([&] {
    for (std::size_t table = 0; table < widths_.size(); ++table) {
      const std::vector<double>& rows = batch.rows[table];
      if (rows.empty()) continue;
      const std::string data = encode_block(rows, widths_[table]);
      SQLite::Statement& insert =
          database_->statement("INSERT INTO blocks VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
      SQLite::bind(insert, batch.point, batch.policy, static_cast<int>(table), batch.trials.first,
                   batch.trials.end, static_cast<std::int64_t>(rows.size() / widths_[table]),
                   seal(data));
      insert.bindNoCopy(8, data.data(), static_cast<int>(data.size()));
      insert.exec();
    }
  });
}

void StoreWriter::add_exhibit(const std::string& point, const std::string& policy,
                              const Value& exhibit) {
  write([&] {
    const std::string text = to_json(exhibit);
    SQLite::Statement& insert =
        database_->statement("INSERT OR REPLACE INTO exhibits VALUES (?, ?, ?, ?)");
    SQLite::bind(insert, point, policy, seal(text), text);
    insert.exec();
  });
}

void StoreWriter::commit() {
  if (!database_ && !failure_) return;
  std::uintmax_t held = 0;
  write([&] {
    database_->execute("COMMIT; BEGIN");
    held = database_->bytes();
  });
  lock_.check_held();
  // Another SQLite program that opens the store may remove the log. Its size is then the largest.
  std::error_code gone;
  if (fs::file_size(log_file(lock_), gone) > held + spare_log_bytes) fold_log();
}

}  // namespace sortie
