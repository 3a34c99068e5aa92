#include "sim/config/key_path.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/config/section.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_parts = 32;

}  // namespace

KeyPath split_key(std::string_view key) {
  KeyPath path(1);
  bool is_quoted = false;
  for (std::size_t i = 0; i < key.size(); ++i) {
    const char letter = key[i];
    if (letter == '\\' && is_quoted && i + 1 < key.size()) {
      path.back() += key[++i];
    } else if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == '.' && !is_quoted) {
      path.emplace_back();
    } else {
      path.back() += letter;
    }
  }
  return path;
}

std::string join_key(std::span<const std::string> path) {
  std::string key;
  for (const std::string& part : path) {
    if (&part != path.data()) key += '.';
    key += part.find_first_of(".\"") == std::string::npos ? part : to_inline_toml(part);
  }
  return key;
}

std::string policy_of(std::string_view key) {
  const KeyPath path = split_key(key);
  return path.size() > 1 && path[0] == "policies" ? path[1] : "";
}

bool overlap(std::span<const std::string> a, std::span<const std::string> b) {
  const std::size_t shared = std::min(a.size(), b.size());
  return std::ranges::equal(a.first(shared), b.first(shared));
}

void assign(Value& tree, const KeyPath& path, const Value& value, std::size_t depth) {
  const auto fail = [&](const std::string& problem) {
    Section(value, join_key(path))
        .fail(fmt::format("{} {}", join_key(std::span(path).first(depth)), problem));
  };
  Value* node = &tree;
  for (; depth < path.size(); ++depth) {
    const std::string& part = path[depth];
    if (depth == most_parts) fail("is nested as deeply as a scenario may be");
    if (node->is<Value::List>()) {
      auto& list = node->as<Value::List>();
      std::size_t index = list.size();
      const char* end = std::from_chars(part.data(), part.data() + part.size(), index).ptr;
      if (index >= list.size() || end != part.data() + part.size()) {
        fail(fmt::format("has {}, numbered from 0", counted(list.size(), "entry", "entries")));
      }
      node = &list[index];
    } else if (node->is_null() || node->is<Value::Table>()) {
      if (node->is_null()) node->origin = value.origin;
      node = &node->field(part);
    } else {
      fail("is a single value, with no keys inside it");
    }
  }
  *node = value;
}

}  // namespace sortie
