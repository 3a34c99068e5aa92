// Values as text: TOML for people, JSON for stores and pipes. Numbers read back exactly.
#pragma once

#include <string>
#include <string_view>

#include "sim/config/value.hpp"

namespace sortie {

/// The shortest digits that read back as `number`. Whole numbers have no point or exponent.
void append_number(std::string& out, double number);

/// A key as TOML needs it: bare if it can be, otherwise quoted.
std::string toml_key(std::string_view key);

/// One line of TOML, as it would stand to the right of `=`.
std::string to_inline_toml(const Value& value);

/// As `to_inline_toml`, but text goes without quotes: for table cells and labels.
std::string to_label(const Value& value);

/// A table as a whole TOML document. Fields that hold nothing are left out.
std::string to_toml(const Value& table);

/// NaN and infinities become null.
std::string to_json(const Value& value);
Value from_json(std::string_view text);

}  // namespace sortie
