#include "sim/input_files.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include <fmt/format.h>
#include <xxhash.h>

#include "sim/config/errors.hpp"

namespace sortie {

namespace fs = std::filesystem;

namespace {

std::string hexadecimal(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::string checksum(std::string_view bytes) {
  return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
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

void InputFiles::record_file(const fs::path& located) {
  std::ifstream file;
  if (fs::is_regular_file(located)) file.open(located, std::ios::binary);
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(),
                                                                              XXH3_freeState);
  XXH3_128bits_reset(state.get());
  for (std::string part(1 << 17, '\0'); file.read(part.data(), std::ssize(part)).gcount() > 0;) {
    XXH3_128bits_update(state.get(), part.data(), file.gcount());
  }
  if (!file.is_open() || file.bad()) throw InputError("cannot read " + located.string());
  record_checksum(located, hexadecimal(XXH3_128bits_digest(state.get())));
}

void InputFiles::record(const fs::path& located, std::string_view bytes) {
  record_checksum(located, checksum(bytes));
}

void InputFiles::record_checksum(const fs::path& located, const std::string& sum) {
  // `locate` put the folder in front, unless the scenario gave an absolute path.
  const std::string folder = (folder_ / "").string();
  const std::string name = located.string();
  const std::string key = name.starts_with(folder) ? name.substr(folder.size()) : name;
  if (checksums_.try_emplace(key, sum).first->second == sum) return;
  throw InputError(name + " has changed since the run began");
}

}  // namespace sortie
