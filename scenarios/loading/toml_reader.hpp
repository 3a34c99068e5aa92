// Reads TOML into Values, keeping the file's order and each value's line.
#pragma once

#include <string>
#include <string_view>

#include "sim/config/value.hpp"

namespace sortie {

/// `name` stands for the document in messages.
Value parse_toml(std::string_view text, const std::string& name);

/// One value as typed on a command line. What is not TOML is text, so 13h needs no quotes.
Value parse_argument(std::string_view text, const std::string& flag);

}  // namespace sortie
