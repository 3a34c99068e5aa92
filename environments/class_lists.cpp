#include "environments/class_lists.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "sim/config/errors.hpp"

namespace sortie {

void check_length(const Section& list, const Section& success, std::string_view noun) {
  if (list.value().is_null()) return;
  const std::size_t found = list.value().list().size();
  const std::size_t classes = success.value().list().size();
  if (found == classes) return;
  list.fail(fmt::format("has {}, but {} has {}; give one for each {}",
                        counted(found, "entry", "entries"), success.path(), classes, noun));
}

void check_weights(const Section& list, const Section& success) {
  if (list.value().is_null()) return;
  check_length(list, success);
  double sum = 0;
  for (const Value& weight : list.value().list()) sum += weight.number();
  if (sum == 0 || !std::isfinite(sum)) list.expected("weights with a positive, finite sum");
}

void check_names(const Section& list, const Section& success) {
  if (list.value().is_null()) return;
  check_length(list, success);
  std::set<std::string> names;
  for (const Value& name : list.value().list()) {
    if (!names.insert(name.text()).second) list.expected("a different name for each class");
  }
}

std::vector<std::string> numbered_classes(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t k = 0; k < count; ++k) names[k] = fmt::format("class {}", k + 1);
  return names;
}

std::size_t find_class(const Section& at, std::string_view name,
                       std::span<const std::string> classes) {
  auto found = std::ranges::find(classes, name);
  if (found == classes.end()) found = std::ranges::find(classes, folded(name), folded);
  if (found != classes.end()) return found - classes.begin();
  at.fail(fmt::format("the map has no class `{}`. {}", name, suggestion(name, classes)));
}

}  // namespace sortie
