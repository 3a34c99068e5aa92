// The data files of one study: found relative to the scenario, loaded once, and checksummed so that
// a store can tell when one has changed.
#pragma once

#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace sortie {

/// XXH3 128-bit, in hexadecimal, as `xxh128sum` prints it.
std::string checksum(std::string_view bytes);

/// Throws an InputError that names the file and the reason if it cannot be read.
std::string read_file(const std::filesystem::path& path);

/// Replaces a file in one step, on `finish`, so that a failure leaves the old one whole.
class FileDraft {
 public:
  explicit FileDraft(std::filesystem::path path);
  FileDraft(const FileDraft&) = delete;
  FileDraft& operator=(const FileDraft&) = delete;
  ~FileDraft();

  void append(std::string_view bytes);
  void finish();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path draft_;
  std::FILE* file_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

class InputFiles {
 public:
  using Checksums = std::map<std::string, std::string>;

  /// `known` are the checksums of an earlier reading, which this one must repeat.
  explicit InputFiles(std::filesystem::path folder, Checksums known = {})
      : folder_(std::move(folder)), checksums_(std::move(known)) {}

  /// Where a path that the scenario gives leads.
  std::filesystem::path locate(const std::filesystem::path& written) const;

  /// The bytes of a located file. Whatever shapes results must be read through here.
  std::string read(const std::filesystem::path& located);

  /// Counts a located file as an input, for a reader that takes it in parts.
  void record_file(const std::filesystem::path& located);

  /// Counts other bytes as an input under that path, such as the names of a folder's files. Throws
  /// an InputError if they differ from those last seen there.
  void record(const std::filesystem::path& located, std::string_view bytes);

  /// What `load` returned the first time that `key` was asked for. A key names one type.
  template <class T, class Load>
  std::shared_ptr<const T> load_once(const std::string& key, const Load& load) {
    std::shared_ptr<const void>& loaded = loaded_[key];
    if (!loaded) loaded = std::make_shared<const T>(load());
    return std::static_pointer_cast<const T>(loaded);
  }

  /// Of every file read, by its path from the scenario's folder.
  const Checksums& checksums() const { return checksums_; }

  /// False when readings will be real ones, so that what is hidden from policies may be missing.
  bool needs_truth = true;

 private:
  void record_checksum(const std::filesystem::path& located, const std::string& sum);

  std::filesystem::path folder_;
  Checksums checksums_;
  std::map<std::string, std::shared_ptr<const void>> loaded_;
};

}  // namespace sortie
