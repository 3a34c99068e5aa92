// Declared options. A component states each option once, and validation, `sortie describe`, the
// resolved scenario and the reference page all follow from that:
//
//   struct Options {
//     int window_size = 30;
//     void declare(Declarations& options) {
//       options.add("window_size", window_size, "Samples in each window.").at_least(1);
//     }
//     void check(const Section& section) const;  // optional: rules that span several options
//     void prepare();                            // optional: derives what all missions can share
//   };
#pragma once

#include <algorithm>
#include <concepts>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "sim/config/section.hpp"
#include "sim/config/value.hpp"
#include "sim/time.hpp"

namespace sortie {

/// What an option accepts. For a list, the bounds and choices apply to each item.
struct Option {
  enum class Type { flag, integer, number, time, text, table, anything };

  std::string name;
  std::string help;
  Type type = Type::anything;
  int list_depth = 0;
  bool is_required = false;
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool low_is_open = false;
  bool high_is_open = false;
  std::vector<std::string> choices;
  Value default_value;         ///< Filled in by `Declarations::describe`.
  std::vector<Option> fields;  ///< The options inside a table.
  std::string unit;            ///< For the figures of a sweep, as are
  std::string words;           ///< these, where the name is not plain enough.

  Option& required();
  Option& at_least(double bound);
  Option& above(double bound);
  Option& at_most(double bound);
  Option& below(double bound);
  Option& between(double lowest, double highest) { return at_least(lowest).at_most(highest); }
  Option& one_of(std::vector<std::string> names);
  Option& in_units(std::string name);
  Option& in_words(std::string text);

  /// In words, such as "a list of numbers from 0 to 1".
  std::string allowed() const;
};

class Declarations;

template <class T>
concept Declares =
    requires(T options, Declarations& declarations) { options.declare(declarations); };

/// How a field's type meets a Value. It is specialised below for all that an option may hold.
template <class T>
struct OptionType;

/// The options of one table, each tied to the field that receives it.
class Declarations {
 public:
  Declarations() { bindings_.reserve(12); }

  /// Ties `name` to `field`, whose present value is the default. A field is a bool, an integer, a
  /// double, Ticks, a string, a Value, a struct that declares options, or a vector or optional of
  /// these. The result is valid until the next call.
  template <class T>
  Option& add(std::string name, T& field, std::string help) {
    Binding& binding = bindings_.emplace_back();
    binding.option.name = std::move(name);
    binding.option.help = std::move(help);
    OptionType<T>::shape(binding.option);
    binding.read = [&field](const Section& in, const Option& option) {
      field = OptionType<T>::read(in, option);
    };
    binding.write = [&field] { return OptionType<T>::write(field); };
    return binding.option;
  }

  /// Fills the fields from a table, or from nothing. An unknown key is an error.
  void read(const Section& table) const;
  /// The fields' present values, as a table.
  Value values() const;
  /// The options, with the fields' present values as defaults.
  std::vector<Option> describe() const;

 private:
  struct Binding {
    Option option;
    std::function<void(const Section&, const Option&)> read;
    std::function<Value()> write;
  };
  std::vector<Binding> bindings_;
};

/// For a component that has none.
struct NoOptions {
  void declare(Declarations& /*options*/) {}
};

/// Reads and checks a table. `resolved`, if given, receives every option, defaults included.
template <Declares Options>
Options read_options(const Section& table, Value* resolved = nullptr) {
  Options options;
  Declarations declarations;
  options.declare(declarations);
  declarations.read(table);
  if constexpr (requires { options.check(table); }) options.check(table);
  if constexpr (requires { options.prepare(); }) options.prepare();
  if (resolved != nullptr) *resolved = declarations.values();
  return options;
}

template <Declares Options>
std::vector<Option> describe_options() {
  Options options;
  Declarations declarations;
  options.declare(declarations);
  return declarations.describe();
}

/// The scalar in `in`, checked against the option's type, bounds and choices. A time comes back in
/// seconds, and a choice in its declared spelling.
Value read_scalar(const Section& in, const Option& option);

template <class T, Option::Type Kind, class Stored>
struct ScalarOptionType {
  static void shape(Option& option) {
    option.type = Kind;
    if constexpr (Kind == Option::Type::integer) {
      option.between(std::max(static_cast<double>(std::numeric_limits<T>::min()), 1 - 0x1p53),
                     std::min(static_cast<double>(std::numeric_limits<T>::max()), 0x1p53 - 1));
    }
  }
  static T read(const Section& in, const Option& option) {
    return static_cast<T>(read_scalar(in, option).as<Stored>());
  }
  static Value write(const T& field) { return field; }
};

template <>
struct OptionType<bool> : ScalarOptionType<bool, Option::Type::flag, bool> {};
template <std::integral T>
struct OptionType<T> : ScalarOptionType<T, Option::Type::integer, double> {};
template <>
struct OptionType<double> : ScalarOptionType<double, Option::Type::number, double> {};
template <>
struct OptionType<std::string> : ScalarOptionType<std::string, Option::Type::text, std::string> {};

template <>
struct OptionType<Ticks> {
  static void shape(Option& option) {
    option.between(0, longest_seconds).in_units("s").type = Option::Type::time;
  }
  static Ticks read(const Section& in, const Option& option) {
    return to_ticks(read_scalar(in, option).number());
  }
  static Value write(Ticks field) { return to_seconds(field); }
};

template <>
struct OptionType<Value> {
  static void shape(Option& /*option*/) {}
  static Value read(const Section& in, const Option& /*option*/) { return in.value(); }
  static Value write(const Value& field) { return field; }
};

template <class T>
struct OptionType<std::optional<T>> : OptionType<T> {
  static Value write(const std::optional<T>& field) {
    return field ? OptionType<T>::write(*field) : Value();
  }
};

template <class T>
struct OptionType<std::vector<T>> {
  static void shape(Option& option) {
    OptionType<T>::shape(option);
    ++option.list_depth;
  }
  static std::vector<T> read(const Section& in, const Option& option) {
    if (!in.value().is<Value::List>()) in.expected(option.allowed());
    std::vector<T> items;
    items.reserve(in.value().list().size());
    for (std::size_t i = 0; i < in.value().list().size(); ++i) {
      items.push_back(OptionType<T>::read(in.item(i), option));
    }
    return items;
  }
  static Value write(const std::vector<T>& field) {
    Value::List items;
    for (const T& item : field) items.push_back(OptionType<T>::write(item));
    return items;
  }
};

template <Declares T>
struct OptionType<T> {
  static void shape(Option& option) {
    option.type = Option::Type::table;
    option.fields = describe_options<T>();
  }
  static T read(const Section& in, const Option& /*option*/) { return read_options<T>(in); }
  static Value write(T field) {
    Declarations declarations;
    field.declare(declarations);
    return declarations.values();
  }
};

}  // namespace sortie
