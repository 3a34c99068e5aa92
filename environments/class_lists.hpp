// Scenario keys that have an entry for each class, or that name a class.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/config/section.hpp"

namespace sortie {

// Each passes if `list` is not given, and otherwise fails unless it is as long as `success`.
void check_length(const Section& list, const Section& success, std::string_view noun = "class");
void check_weights(const Section& list, const Section& success);
void check_names(const Section& list, const Section& success);

/// "class 1", "class 2", …
std::vector<std::string> numbered_classes(std::size_t count);

/// The place of `name` among the classes, blind to letter case. Fails through `at` if it has none.
std::size_t find_class(const Section& at, std::string_view name,
                       std::span<const std::string> classes);

}  // namespace sortie
