#include "analysis/store/store_writer.hpp"

#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "analysis/store/database.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

void write_catalog(Database& database, const Catalog& catalog, const fs::path& folder) {
  Value fields = catalog.to_value();
  std::error_code unreachable;
  fields.field("folder_from_store") = fs::relative(catalog.folder, folder, unreachable).string();
  const std::string text = to_json(fields);
  database.execute("DELETE FROM study");
  SQLite::Statement& insert = database.statement("INSERT INTO study VALUES (?, ?)");
  SQLite::bind(insert, text, seal(text));
  insert.exec();
}

/// Builds the store under another name, so that a store never exists without its catalog.
void create_store(const fs::path& file, const Catalog& catalog) {
  const fs::path draft = file.string() + ".part";
  for (const char* leftover : {".part", "-wal", "-shm"}) fs::remove(file.string() + leftover);
  {
    Database database(draft, Database::Access::create);
    database.guarded([&] {
      write_catalog(database, catalog, file.parent_path());
      database.execute("COMMIT");
    });
  }
  fs::rename(draft, file);
}

}  // namespace

FolderLock::FolderLock(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  descriptor_ = error ? -1 : open((folder_ / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    throw InputError(fmt::format("cannot write to {}: {}", folder_.string(),
                                 error ? error.message() : std::strerror(errno)));
  }
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const int cause = errno;
  close(descriptor_);
  if (cause == EWOULDBLOCK) throw InputError("another run is writing to " + folder_.string());
  throw std::system_error(cause, std::generic_category(), "cannot lock " + folder_.string());
}

FolderLock::~FolderLock() { close(descriptor_); }

/// After one failure, such as a full disk, SQLite may have dropped the open transaction, and later
/// statements would be committed one by one. So every later write fails too.
template <class Work>
void StoreWriter::write(const Work& work) {
  if (failure_) std::rethrow_exception(failure_);
  try {
    database_->guarded(work);
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

StoreWriter::StoreWriter(const FolderLock& lock, const Catalog& catalog,
                         std::span<const std::string> redo) {
  for (const TableLayout& table : catalog.tables) {
    widths_.push_back(table.columns.size() + (widths_.empty() ? 0 : 1));
  }
  const fs::path file = lock.folder() / Database::file_name;
  if (!fs::exists(file)) create_store(file, catalog);
  database_ = std::make_unique<Database>(file, Database::Access::write);
  write([&] {
    // With a write-ahead log, readers and the writer never wait for each other. Passing through OFF
    // keeps a kill from leaving a rollback journal, which a reader could not replay.
    database_->execute(
        "PRAGMA journal_mode = OFF; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN");
    write_catalog(*database_, catalog, lock.folder());
    for (const std::string& policy : redo) {
      for (const char* sql :
           {"DELETE FROM blocks WHERE policy = ?", "DELETE FROM exhibits WHERE policy = ?"}) {
        SQLite::Statement& erase = database_->statement(sql);
        erase.bind(1, policy);
        erase.exec();
      }
    }
  });
  commit();
}

StoreWriter::~StoreWriter() {
  try {
    // Folding the log back leaves one file, which opens from a read-only folder too.
    database_->finalize_statements();
    database_->execute("ROLLBACK; PRAGMA busy_timeout = 0; PRAGMA journal_mode = OFF");
  } catch (const SQLite::Exception&) {
    // A reader has the store open, or the disk is full. The log stays, and is just as good.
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
  write([&] { database_->execute("COMMIT; BEGIN"); });
}

}  // namespace sortie
