#include "scenarios/loading/toml_reader.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr int deepest_nesting = 32;

[[noreturn]] void refuse_nesting(const Origin& origin) {
  throw InputError(
      fmt::format("{}nested deeper than the limit of {} levels", origin.prefix(), deepest_nesting));
}

/// toml++ limits nested brackets but not dotted keys, and a long enough one overflows its stack.
void refuse_endless_keys(std::string_view text, Origin origin) {
  constexpr int most_dots = 500;
  int dots = 0;
  origin.line = 1;
  for (const char letter : text) {
    if (letter == '.' && ++dots > most_dots) refuse_nesting(origin);
    if (letter == '\n') ++origin.line;
    if (letter == '\n' || letter == ',') dots = 0;
  }
}

class Converter {
 public:
  Converter(const std::string& name, bool has_lines)
      : name_(std::make_shared<const std::string>(name)), has_lines_(has_lines) {}

  Origin origin(unsigned line) const { return {name_, has_lines_ ? line : 0}; }

  Value convert(const toml::node& node, int depth = 0) const {
    const Origin where = origin(node.source().begin.line);
    if (depth > deepest_nesting) refuse_nesting(where);
    Value value = contents(node, depth);
    if (value.is_null()) throw InputError(where.prefix() + "put a date or time of day in quotes");
    value.origin = where;
    return value;
  }

 private:
  Value contents(const toml::node& node, int depth) const {
    if (const auto* flag = node.as_boolean()) return flag->get();
    if (const auto* integer = node.as_integer()) return integer->get();
    if (const auto* number = node.as_floating_point()) return number->get();
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* array = node.as_array()) {
      Value::List list;
      for (const toml::node& item : *array) list.push_back(convert(item, depth + 1));
      return list;
    }
    return node.is_table() ? in_file_order(*node.as_table(), depth) : Value();
  }

  Value in_file_order(const toml::table& table, int depth) const {
    std::vector<const toml::key*> keys;
    for (const auto& entry : table) keys.push_back(&entry.first);
    std::sort(keys.begin(), keys.end(), [](const toml::key* a, const toml::key* b) {
      return a->source().begin < b->source().begin;
    });
    Value::Table fields;
    for (const toml::key* key : keys) {
      fields.push_back({std::string(key->str()), convert(*table.get(key->str()), depth + 1)});
    }
    return fields;
  }

  std::shared_ptr<const std::string> name_;
  bool has_lines_;
};

}  // namespace

Value parse_toml(std::string_view text, const std::string& name) {
  const Converter converter(name, true);
  refuse_endless_keys(text, converter.origin(0));
  try {
    return converter.convert(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}not valid TOML: {}",
                                 converter.origin(error.source().begin.line).prefix(),
                                 error.description()));
  }
}

Value parse_argument(std::string_view text, const std::string& flag) {
  const Converter converter(flag, false);
  refuse_endless_keys(text, converter.origin(0));
  try {
    return converter.convert(*toml::parse(fmt::format("value = {}", text)).get("value"));
  } catch (const toml::parse_error&) {
    Value plain = std::string(text);
    plain.origin = converter.origin(0);
    return plain;
  }
}

}  // namespace sortie
