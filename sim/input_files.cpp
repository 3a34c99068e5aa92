#include "sim/input_files.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include <fmt/core.h>
#include <xxhash.h>

#include "sim/config/errors.hpp"

namespace sortie {

namespace fs = std::filesystem;

std::string checksum(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string read_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (!error) {
    std::string bytes(size, '\0');
    std::ifstream file(path, std::ios::binary);
    if (file.read(bytes.data(), static_cast<std::streamsize>(size))) return bytes;
    error.assign(errno, std::generic_category());
  }
  const bool is_stream = error == std::errc::not_supported;
  throw InputError(
      fmt::format("cannot read {}: {}", path.string(),
                  is_stream ? "it is a pipe or device; save it as a file first" : error.message()));
}

FileDraft::FileDraft(fs::path path)
    : path_(std::move(path)),
      draft_(path_.string() + ".part"),
      file_(std::fopen(draft_.c_str(), "we")) {
  if (file_ == nullptr) fail();
}

FileDraft::~FileDraft() {
  if (file_ != nullptr) std::fclose(file_);
  std::remove(draft_.c_str());
}

void FileDraft::append(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, file_) != 1) fail();
}

void FileDraft::finish() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  fs::rename(draft_, path_);
}

void FileDraft::fail() const {
  throw std::system_error(errno, std::generic_category(), "cannot write " + path_.string());
}

void write_file(const fs::path& path, std::string_view bytes) {
  FileDraft file(path);
  file.append(bytes);
  file.finish();
}

fs::path InputFiles::locate(const fs::path& written) const { return folder_ / written; }

std::string InputFiles::read(const fs::path& located) {
  std::string bytes = read_file(located);
  record(located, bytes);
  return bytes;
}

void InputFiles::record(const fs::path& located, std::string_view bytes) {
  // `locate` put the folder in front, unless the scenario gave an absolute path.
  const std::string folder = (folder_ / "").string();
  const std::string name = located.string();
  const std::string sum = checksum(bytes);
  const std::string key = name.starts_with(folder) ? name.substr(folder.size()) : name;
  if (checksums_.try_emplace(key, sum).first->second == sum) return;
  throw InputError(name + " has changed since the run began");
}

}  // namespace sortie
