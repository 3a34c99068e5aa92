#include "sim/config/value.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace sortie {

std::string Origin::prefix() const {
  if (!file) return "";
  return line == 0 ? *file + ": " : fmt::format("{}:{}: ", *file, line);
}

Value::Value() = default;
Value::Value(bool flag) : data_(flag) {}
Value::Value(double number) : data_(number) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(const char* text) : data_(std::string(text)) {}
Value::Value(List list) : data_(std::move(list)) {}
Value::Value(Table table) : data_(std::move(table)) {}
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value& Value::operator=(const Value&) = default;
Value& Value::operator=(Value&&) noexcept = default;
Value::~Value() = default;

const Value* Value::find(std::string_view key) const {
  if (!is<Table>()) return nullptr;
  const auto found = std::ranges::find(table(), key, &Field::key);
  return found == table().end() ? nullptr : &found->value;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value nothing;
  const Value* found = find(key);
  return found != nullptr ? *found : nothing;
}

Value& Value::field(std::string_view key) {
  if (is_null()) data_.emplace<Table>();
  auto& fields = as<Table>();
  const auto found = std::ranges::find(fields, key, &Field::key);
  if (found != fields.end()) return found->value;
  return fields.emplace_back(Field{std::string(key), {}}).value;
}

void Value::erase(std::string_view key) {
  if (is<Table>()) std::erase_if(as<Table>(), [&](const Field& each) { return each.key == key; });
}

bool Value::operator==(const Value& other) const {
  if (data_.index() != other.data_.index()) return false;
  if (is<bool>()) return as<bool>() == other.as<bool>();
  if (is<double>()) return number() == other.number();
  if (is<std::string>()) return text() == other.text();
  if (is<List>()) return list() == other.list();
  if (is_null()) return true;
  return table().size() == other.table().size() &&
         std::ranges::all_of(table(), [&](const Field& f) { return f.value == other[f.key]; });
}

}  // namespace sortie
