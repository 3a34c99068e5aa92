#include "sim/metric.hpp"

#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {

const Metric& find_metric(std::string_view name, std::string_view world) {
  const Registry& registry = Registry::instance();
  if (const Entry* entry = registry.find(Role::metric, name, world)) return entry->as<Metric>();
  throw InputError(fmt::format("there is no {} metric `{}`. {}", world, name,
                               suggestion(name, registry.names(Role::metric, world))));
}

}  // namespace sortie
