// Shared libraries that add policies, environments, metrics and worlds to the registry as they
// load.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "sim/config/registry.hpp"

namespace sortie {

struct PlugIn {
  std::filesystem::path file;  ///< Absolute.
  std::string checksum;
};

/// Loads a plug-in for the life of the process, once, and stamps its entries with its checksum.
/// Throws an InputError, leaving the registry as it was, for a name that is taken, for a file that
/// has changed since it was loaded, and, before any of its code runs, for another build's plug-in.
const PlugIn& load_plug_in(const std::filesystem::path& file);

/// In order of loading.
std::span<const PlugIn> loaded_plug_ins();

/// The entry that a scenario would get if it asked for this one by name; null if the name is free.
const Entry* find_namesake(const Entry& entry);

/// "the name `foraging` is taken by a built-in"
std::string describe_clash(const Entry& entry, const Entry& namesake);

}  // namespace sortie
