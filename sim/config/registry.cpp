#include "sim/config/registry.hpp"

#include <set>

namespace sortie {

Registry& Registry::instance() {
  static Registry registry;
  return registry;
}

void Registry::add(Entry entry) { entries_.push_back(std::move(entry)); }

const Entry* Registry::find(Role role, std::string_view name, std::string_view family) const {
  for (const Entry* entry : all(role, family)) {
    if (entry->about.name == name) return entry;
  }
  return nullptr;
}

std::vector<const Entry*> Registry::all(Role role, std::string_view family) const {
  std::vector<const Entry*> found;
  for (const Entry& entry : entries_) {
    if (entry.role == role && (family.empty() || entry.family == family)) found.push_back(&entry);
  }
  return found;
}

std::vector<std::string> Registry::names(Role role, std::string_view family) const {
  std::set<std::string> names;
  for (const Entry* entry : all(role, family)) names.insert(entry->about.name);
  return {names.begin(), names.end()};
}

}  // namespace sortie
