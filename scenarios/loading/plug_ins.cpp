#include "scenarios/loading/plug_ins.hpp"

#include <algorithm>
#include <cstring>

#include <dlfcn.h>
#include <elf.h>
#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/input_files.hpp"
#include "sim/system/build.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

std::vector<PlugIn> loaded;
/// A library registers itself only once, so a second attempt must repeat the first one's refusal.
std::map<fs::path, std::string> refusals;

[[noreturn]] void refuse(const fs::path& file, std::string_view reason) {
  throw InputError(fmt::format("the plug-in {} {}", file.string(), reason));
}

/// The dynamic loader dies of a bus error on a library that is cut short.
bool is_whole_library(std::string_view bytes) {
  Elf64_Ehdr header{};
  if (bytes.size() < sizeof header || !bytes.starts_with(ELFMAG)) return false;
  std::memcpy(&header, bytes.data(), sizeof header);
  return header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize <= bytes.size();
}

/// Every symbol of libsortie carries the build's identity as its version (see BuildIdentity.cmake),
/// and the linker copies that into whatever links to it. Empty if the library does not.
std::string linked_build(std::string_view bytes) {
  constexpr std::string_view mark{"\0SORTIE_BUILD_", 14};
  const std::size_t at = bytes.find(mark);
  if (at == std::string_view::npos) return "";
  bytes.remove_prefix(at + mark.size());
  std::string build(bytes.substr(0, bytes.find('\0')));
  std::ranges::replace(build, '_', '+');
  return build;
}

void check_build(const fs::path& file, std::string_view bytes) {
  if (file.extension() == ".py") refuse(file, "is Python: use `python -m sortie` for `sortie`");
  if (!is_whole_library(bytes)) refuse(file, "is not a shared library, or is cut short");
  const std::string build = linked_build(bytes);
  if (build.empty()) refuse(file, "does not use Sortie. Build it with sortie_add_plugin in CMake");
  if (build != build_identity()) {
    refuse(file, fmt::format("was built for Sortie {}, but this is Sortie {}. Build it again",
                             build, build_identity()));
  }
}

/// Why the entries from `first` on cannot stay; empty if they can.
std::string objection_to_entries(std::size_t first) {
  const std::deque<Entry>& entries = Registry::instance().entries();
  if (first == entries.size()) return "registers no policy, environment, metric or world";
  for (std::size_t i = first; i < entries.size(); ++i) {
    const Entry* namesake = find_namesake(entries[i]);
    if (namesake != &entries[i]) return "is refused: " + describe_clash(entries[i], *namesake);
  }
  return "";
}

}  // namespace

const PlugIn& load_plug_in(const fs::path& file) {
  const std::string bytes = read_file(file);
  const PlugIn plug_in{fs::canonical(file), checksum(bytes)};
  for (const PlugIn& earlier : loaded) {
    if (earlier.checksum == plug_in.checksum) return earlier;
    if (earlier.file != plug_in.file) continue;
    refuse(file, "has changed since this process loaded it. Restart to use the new code");
  }
  if (const auto refusal = refusals.find(plug_in.file); refusal != refusals.end()) {
    refuse(file, refusal->second + ". Restart once that is mended");
  }
  check_build(file, bytes);

  std::deque<Entry>& entries = Registry::instance().entries();
  const std::size_t first = entries.size();
  if (dlopen(plug_in.file.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
    refuse(file, fmt::format("cannot be loaded: {}", dlerror()));
  }
  for (std::size_t i = first; i < entries.size(); ++i) entries[i].code_checksum = plug_in.checksum;
  if (const std::string objection = objection_to_entries(first); !objection.empty()) {
    while (entries.size() > first) entries.pop_back();
    refuse(file, refusals[plug_in.file] = objection);
  }
  return loaded.emplace_back(plug_in);
}

std::span<const PlugIn> loaded_plug_ins() { return loaded; }

const Entry* find_namesake(const Entry& entry) {
  // An environment's name alone decides the kind of world.
  return Registry::instance().find(entry.role, entry.about.name,
                                   entry.role == Role::environment ? "" : entry.family);
}

std::string describe_clash(const Entry& entry, const Entry& namesake) {
  const auto owner = std::ranges::find(loaded, namesake.code_checksum, &PlugIn::checksum);
  const std::string other = namesake.code_checksum.empty() ? "a built-in"
                            : owner != loaded.end()        ? owner->file.string()
                                                           : "another of yours";
  return fmt::format("the name `{}` is taken by {}", entry.about.name, other);
}

}  // namespace sortie
