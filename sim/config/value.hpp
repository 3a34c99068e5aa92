// A tree of settings. Unlike a parser's own tree it keeps the file's order, has one kind of number,
// and knows where each value came from, even after a sweep has moved it.
#pragma once

#include <concepts>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace sortie {

/// Where a value was written: a file and line, or a flag such as "--set" with line 0.
struct Origin {
  std::shared_ptr<const std::string> file;
  unsigned line = 0;

  /// "file:line: ", ready to open a message; empty when unknown.
  std::string prefix() const;
};

/// Nothing, a boolean, a number, text, a list, or a table with ordered keys.
class Value {
 public:
  struct Field;
  using List = std::vector<Value>;
  using Table = std::vector<Field>;

  Value();
  Value(bool flag);
  Value(double number);
  template <std::integral Integer>
  Value(Integer number) : Value(static_cast<double>(number)) {}
  Value(std::string text);
  Value(const char* text);
  Value(List list);
  Value(Table table);

  // Out of line, because the recursive variant is slow to compile.
  Value(const Value&);
  Value(Value&&) noexcept;
  Value& operator=(const Value&);
  Value& operator=(Value&&) noexcept;
  ~Value();

  template <class Range>
  static Value list_of(const Range& items) {
    return List(items.begin(), items.end());
  }

  bool is_null() const { return data_.index() == 0; }
  template <class T>
  bool is() const {
    return std::holds_alternative<T>(data_);
  }
  template <class T>
  const T& as() const {
    return std::get<T>(data_);
  }
  template <class T>
  T& as() {
    return std::get<T>(data_);
  }
  double number() const { return as<double>(); }
  const std::string& text() const { return as<std::string>(); }
  const List& list() const { return as<List>(); }
  const Table& table() const { return as<Table>(); }

  /// A table's field; null if there is none or this is no table.
  const Value* find(std::string_view key) const;
  /// A table's field, or nothing.
  const Value& operator[](std::string_view key) const;
  /// A table's field, appended if it is missing. Nothing becomes a table.
  Value& field(std::string_view key);
  void erase(std::string_view key);

  /// Ignores origins and the order of a table's keys.
  bool operator==(const Value& other) const;

  Origin origin;

 private:
  std::variant<std::monostate, bool, double, std::string, List, Table> data_;
};

struct Value::Field {
  std::string key;
  Value value;
};

}  // namespace sortie
