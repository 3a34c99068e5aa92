#include "analysis/store/database.hpp"

#include <SQLiteCpp/Backup.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

constexpr int application_id = 0x536f7274;  // "Sort"

constexpr const char* schema = R"(
  CREATE TABLE study (catalog TEXT NOT NULL, seal INTEGER NOT NULL);
  CREATE TABLE blocks (
    point TEXT NOT NULL, policy TEXT NOT NULL, table_index INTEGER NOT NULL,
    first_trial INTEGER NOT NULL, end_trial INTEGER NOT NULL, row_count INTEGER NOT NULL,
    seal INTEGER NOT NULL, data BLOB NOT NULL);
  CREATE UNIQUE INDEX blocks_in_order ON blocks (table_index, point, policy, end_trial, first_trial);
  CREATE TABLE exhibits (
    point TEXT NOT NULL, policy TEXT NOT NULL, seal INTEGER NOT NULL, data TEXT NOT NULL,
    PRIMARY KEY (point, policy));
)";

SQLite::Database connect(const fs::path& file, int mode) {
  // An absolute path, so that a folder named "file:…" is not taken for a URI.
  SQLite::Database connection(fs::absolute(file).string(), mode | SQLITE_OPEN_NOMUTEX, 0,
                              "unix-none");
  sqlite3_db_config(connection.getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  // In this mode SQLite keeps the log's index in the process's own memory.
  connection.exec("PRAGMA locking_mode = EXCLUSIVE");
  return connection;
}

/// Differs once the file has been replaced.
auto edition(const fs::path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return std::tuple(status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace

Database::Database(fs::path file, Access access) : file_(std::move(file)) {
  guarded([&] {
    switch (access) {
      case Access::read:
        open_snapshot();
        check_format();
        break;
      case Access::append:
        connection_ = connect(file_, SQLITE_OPEN_READWRITE);
        // Passing through OFF keeps a kill from leaving a rollback journal, which no reader could
        // replay. A commit is on the disk before any copy that holds it, and other nodes see it.
        execute(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; "
            "PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 0; BEGIN");
        check_format();
        connection_->exec(fmt::format("PRAGMA user_version = {}", store_format));
        break;
      case Access::create:
        connection_ = connect(file_, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
        connection_->exec(
            fmt::format("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; BEGIN; "
                        "PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                        application_id, store_format, schema));
    }
  });
}

// The file and its log are opened one after the other, and a writer may replace both in between.
void Database::open_snapshot() {
  for (bool is_matched = false; !is_matched;) {
    const auto before = edition(file_);
    connection_ = connect(file_, SQLITE_OPEN_READONLY);
    connection_->tryExec("BEGIN; PRAGMA user_version");
    is_matched = edition(file_) == before;
  }
}

std::uintmax_t Database::bytes() {
  return connection_->execAndGet("PRAGMA page_count").getInt64() *
         connection_->execAndGet("PRAGMA page_size").getInt64();
}

void Database::copy_to(const fs::path& copy) {
  guarded([&] {
    {
      SQLite::Database target = connect(copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
      target.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
      SQLite::Backup(target, *connection_).executeStep();
    }
    // The copy is marked as having a log, and so would not open from a read-only folder.
    connect(copy, SQLITE_OPEN_READWRITE).exec("PRAGMA journal_mode = OFF");
  });
}

void Database::check_format() {
  if (connection_->execAndGet("PRAGMA application_id").getInt() != application_id) {
    throw InputError(file_.string() + " is damaged, or is not a Sortie store");
  }
  const int format = connection_->execAndGet("PRAGMA user_version").getInt();
  if (format > store_format) {
    throw InputError(
        fmt::format("{} has format {}, from a newer Sortie; this one reads up to format {}",
                    file_.string(), format, store_format));
  }
}

SQLite::Statement& Database::statement(const char* sql) {
  SQLite::Statement& statement = statements_.try_emplace(sql, *connection_, sql).first->second;
  statement.tryReset();
  return statement;
}

void Database::report_damage(std::string_view sign) const {
  throw InputError(fmt::format("{} is damaged ({}). Restore it, or run into another folder.",
                               file_.string(), sign));
}

void Database::explain(const SQLite::Exception& error) const {
  const int cause = errno;
  const int code = error.getErrorCode();
  if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT || cause == EFBIG) {
    throw std::runtime_error(fmt::format(
        "cannot write {}: {}. What was stored is safe; make room, and run the command again.",
        file_.string(),
        cause == EDQUOT  ? "your disk quota is used up"
        : cause == EFBIG ? "it has reached the limit on a file's size"
                         : "the disk is full"));
  }
  if (cause == ESTALE) {
    throw std::runtime_error(
        fmt::format("a run on another machine replaced {} while it was being read. Try again.",
                    file_.string()));
  }
  // Our statements are fixed, so a plain error means that the schema is not as we left it.
  if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) {
    report_damage(error.what());
  }
  throw std::runtime_error(fmt::format("{}: {}", file_.string(), error.what()));
}

std::int64_t seal(std::string_view bytes) {
  return static_cast<std::int64_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

std::string_view bytes_of(const SQLite::Column& column) {
  const auto* bytes = static_cast<const char*>(column.getBlob());
  return {bytes, static_cast<std::size_t>(column.getBytes())};
}

}  // namespace sortie
