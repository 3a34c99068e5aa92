// The SQLite file beneath a store: its schema, its format version, and what its failures mean.
//
// It needs neither file locks nor shared memory, which clusters lack. A writer only appends to
// SQLite's write-ahead log, and never folds that back in place: it makes a copy, which replaces the
// file and the log. So the bytes that a reader has open never change.
#pragma once

#include <cerrno>
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

namespace sortie {

/// Raise it, and add a tested migration, whenever the schema or the block encoding changes. A store
/// of format 1 needs none: it only lacks a form of column.
constexpr int store_format = 2;

class Database {
 public:
  static constexpr const char* file_name = "results.sqlite";
  static constexpr const char* log_name = "results.sqlite-wal";

  enum class Access { read, append, create };

  /// Refuses a file that is no store, or one of a newer format. A transaction is then open.
  Database(std::filesystem::path file, Access access);

  /// Prepared once for each string literal; returned reset.
  SQLite::Statement& statement(const char* sql);
  void execute(const char* sql) { connection_->exec(sql); }

  /// Of the file and its log as one.
  std::uintmax_t bytes();

  /// Writes the file and its log as one new file, page for page. That log may still be applied to
  /// the copy, and changes nothing.
  void copy_to(const std::filesystem::path& copy);

  /// Runs `work`, and turns SQLite's errors into ones that name the file and the cause.
  template <class Work>
  auto guarded(const Work& work) {
    try {
      errno = 0;
      return work();
    } catch (const SQLite::Exception& error) {
      explain(error);
    }
  }

  [[noreturn]] void report_damage(std::string_view sign) const;

 private:
  [[noreturn]] void explain(const SQLite::Exception& error) const;
  void open_snapshot();
  void check_format();

  std::filesystem::path file_;
  std::optional<SQLite::Database> connection_;
  std::map<const char*, SQLite::Statement> statements_;
};

/// Guards stored bytes against damage that leaves SQLite's own structure whole.
std::int64_t seal(std::string_view bytes);

/// Valid until the statement moves on.
std::string_view bytes_of(const SQLite::Column& column);

}  // namespace sortie
