#include "scenarios/loading/fingerprints.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sim/config/key_path.hpp"
#include "sim/system/build.hpp"

namespace sortie {
namespace {

/// Empty for a built-in that is not a policy, since the simulation's code covers it.
std::string code_of(const Entry& entry) {
  if (entry.current_checksum) return entry.current_checksum();
  if (!entry.code_checksum.empty() || entry.role != Role::policy) return entry.code_checksum;
  const std::span<const SourceChecksum> known = policy_checksums();
  const auto found = std::ranges::find_if(known, [&](const SourceChecksum& source) {
    return std::string_view(entry.source_file).ends_with(source.file);
  });
  return found != known.end() ? found->checksum : build_identity();
}

}  // namespace

void note_fingerprints(const Settings& settings, Catalog& catalog) {
  catalog.build = build_identity();
  catalog.simulation_code = simulation_checksum();
  const auto note_input = [&](const std::string& what, const Entry& entry) {
    const std::string code = code_of(entry);
    if (!code.empty()) catalog.inputs["the code of " + what] = code;
  };

  for (const auto& [path, entries] : settings.entries_used()) {
    for (const Entry* entry : entries) {
      if (path.front() == "policies") {
        catalog.policy_code[path.back()].simulation = catalog.simulation_code;
        catalog.policy_code[path.back()].types[entry->family + " " + entry->about.name] =
            code_of(*entry);
      } else {
        const std::string key = join_key(path);
        const bool type_varies = settings.varies(key + ".type");
        note_input(type_varies ? fmt::format("{} as {}", key, entry->about.name) : key, *entry);
      }
    }
  }
  note_input("the world", *Registry::instance().find(Role::world, catalog.world));
  for (const Entry* metric : Registry::instance().all(Role::metric)) {
    if (catalog.find_metric(metric->about.name)) note_input(metric->about.name, *metric);
  }
}

}  // namespace sortie
