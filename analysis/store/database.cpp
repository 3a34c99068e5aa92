#include "analysis/store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>
#include <xxhash.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr int application_id = 0x536f7274;  // "Sort"
constexpr int patience_ms = 10'000;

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

}  // namespace

Database::Database(const std::filesystem::path& file, Access access)
    : file_(file), connection_(connect(access)) {
  guarded([&] {
    if (access != Access::create) return check_format();
    connection_.exec(
        fmt::format("PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; BEGIN; "
                    "PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
                    application_id, store_format, schema));
  });
}

SQLite::Database Database::connect(Access access) const {
  const int mode = access == Access::read    ? SQLITE_OPEN_READONLY
                   : access == Access::write ? SQLITE_OPEN_READWRITE
                                             : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  try {
    // An absolute path, so that a folder named "file:…" is not taken for a URI.
    return {std::filesystem::absolute(file_).string(), mode | SQLITE_OPEN_NOMUTEX, patience_ms};
  } catch (const SQLite::Exception& error) {
    explain(error);
  }
}

void Database::check_format() {
  if (connection_.execAndGet("PRAGMA application_id").getInt() != application_id) {
    throw InputError(file_.string() + " is damaged, or is not a Sortie store");
  }
  const int format = connection_.execAndGet("PRAGMA user_version").getInt();
  if (format > store_format) {
    throw InputError(
        fmt::format("{} has format {}, from a newer Sortie; this one reads up to format {}",
                    file_.string(), format, store_format));
  }
}

SQLite::Statement& Database::statement(const char* sql) {
  SQLite::Statement& statement = statements_.try_emplace(sql, connection_, sql).first->second;
  statement.tryReset();
  return statement;
}

void Database::report_damage(std::string_view sign) const {
  throw InputError(fmt::format("{} is damaged ({}). Restore it, or run into another folder.",
                               file_.string(), sign));
}

void Database::explain(const SQLite::Exception& error) const {
  const int code = error.getErrorCode();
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
