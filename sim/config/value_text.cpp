#include "sim/config/value_text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ranges>

#include <nlohmann/json.hpp>

namespace sortie {
namespace {

using Json = nlohmann::ordered_json;

bool is_whole(double number) { return std::abs(number) <= 0x1p53 && number == std::trunc(number); }

std::string dumped(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json as_json(const Value& value) {
  if (value.is_null()) return nullptr;
  if (value.is<bool>()) return value.as<bool>();
  if (value.is<std::string>()) return value.text();
  if (value.is<double>()) {
    const double number = value.number();
    return is_whole(number) ? Json(static_cast<std::int64_t>(number)) : Json(number);
  }
  if (value.is<Value::List>())
    return Json::array_t(std::from_range, std::views::transform(value.list(), as_json));
  Json::object_t fields;
  fields.reserve(value.table().size());  // It would copy all that it holds as it grew.
  for (const Value::Field& field : value.table()) fields[field.key] = as_json(field.value);
  return fields;
}

Value as_value(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (json.is_array()) {
    Value::List list;
    for (const Json& item : json) list.push_back(as_value(item));
    return list;
  }
  if (!json.is_object()) return {};
  Value::Table table;
  for (const auto& item : json.items()) table.push_back({item.key(), as_value(item.value())});
  return table;
}

/// Writes the plain keys of `table` under a header, then the tables inside it. Below `depth` 0
/// tables stay inline.
void append_table(std::string& out, const Value& table, const std::string& path, int depth) {
  const auto has_header = [&](const Value::Field& f) {
    return depth > 0 && f.value.is<Value::Table>();
  };
  const Value::Table& fields = table.table();
  if (!path.empty() && (fields.empty() || !std::ranges::all_of(fields, has_header))) {
    out += "\n[" + path + "]\n";
  }
  for (const Value::Field& field : fields) {
    if (field.value.is_null() || has_header(field)) continue;
    out += toml_key(field.key) + " = " + to_inline_toml(field.value) + "\n";
  }
  for (const Value::Field& field : fields) {
    if (!has_header(field)) continue;
    append_table(out, field.value, path + (path.empty() ? "" : ".") + toml_key(field.key),
                 depth - 1);
  }
}

}  // namespace

void append_number(std::string& out, double number) {
  std::array<char, 32> digits{};
  char* const end = digits.data() + digits.size();
  out.append(digits.data(), is_whole(number)
                                ? std::to_chars(digits.data(), end, std::int64_t(number)).ptr
                                : std::to_chars(digits.data(), end, number).ptr);
}

std::string toml_key(std::string_view key) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
  if (!key.empty() && std::ranges::all_of(key, is_bare)) return std::string(key);
  return to_inline_toml(std::string(key));
}

std::string to_inline_toml(const Value& value) {
  std::string out;
  const auto separate = [&] { out += out.empty() ? "" : ", "; };
  if (value.is<double>()) {
    append_number(out, value.number());
    // Digits alone would be read as an integer, which TOML holds to 64 bits.
    if (!is_whole(value.number()) && out.find_first_of(".en") == std::string::npos) out += ".0";
    return out;
  }
  if (value.is<Value::List>()) {
    for (const Value& item : value.list()) {
      separate();
      out += to_inline_toml(item);
    }
    return "[" + out + "]";
  }
  if (value.is<Value::Table>()) {
    for (const Value::Field& field : value.table()) {
      if (field.value.is_null()) continue;
      separate();
      out += toml_key(field.key) + " = " + to_inline_toml(field.value);
    }
    return "{" + out + "}";
  }
  // TOML quotes text as JSON does, but for the delete character.
  for (const char letter : to_json(value)) {
    out += letter == '\x7f' ? "\\u007f" : std::string(1, letter);
  }
  return out;
}

std::string to_label(const Value& value) {
  if (value.is_null()) return "";
  return value.is<std::string>() ? value.text() : to_inline_toml(value);
}

std::string to_toml(const Value& table) {
  std::string out;
  append_table(out, table, "", 2);
  return out;
}

std::string to_json(const Value& value) { return dumped(as_json(value)); }

Value from_json(std::string_view text) { return as_value(Json::parse(text)); }

}  // namespace sortie
