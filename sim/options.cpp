#include "sim/options.hpp"

#include <cmath>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

using Type = Option::Type;

/// Bounds at least this large come from the field's type, and are stated only when passed.
constexpr double type_limit = 2e9;

std::string bounds_text(const Option& option, bool with_type_limits) {
  const auto is_stated = [&](double bound) {
    return std::isfinite(bound) && (with_type_limits || std::abs(bound) < type_limit);
  };
  const std::string low = to_label(option.low);
  const std::string high = to_label(option.high);
  if (is_stated(option.low) && is_stated(option.high) && !option.low_is_open &&
      !option.high_is_open) {
    return fmt::format(" from {} to {}", low, high);
  }
  std::string text;
  if (is_stated(option.low)) text = (option.low_is_open ? " above " : " of at least ") + low;
  if (is_stated(option.high)) {
    text += text.empty() ? "" : " and";
    text += (option.high_is_open ? " below " : " up to ") + high;
  }
  return text;
}

std::string item_text(const Option& option, bool plural, bool with_type_limits = false) {
  const auto noun = [&](const char* name) {
    return plural ? fmt::format("{}s", name) : fmt::format("a {}", name);
  };
  const std::string bounds = bounds_text(option, with_type_limits);
  std::vector<std::string> choices;
  choices.reserve(option.choices.size());
  for (const std::string& choice : option.choices) choices.push_back(to_inline_toml(choice));
  switch (option.type) {
    case Type::flag:
      return "true or false";
    case Type::integer:
      return noun("whole number") + bounds;
    case Type::number:
      return noun("number") + bounds;
    case Type::time:
      return noun("time") + bounds;
    case Type::text:
      return choices.empty() ? noun("string") : listed(choices);
    case Type::table:
      return noun("table");
    case Type::anything:
      break;
  }
  return noun("value");
}

bool is_within_bounds(double number, const Option& option) {
  return std::isfinite(number) &&
         (option.low_is_open ? number > option.low : number >= option.low) &&
         (option.high_is_open ? number < option.high : number <= option.high);
}

double read_number(const Section& in, const Option& option) {
  const Value& value = in.value();
  const bool is_time = option.type == Type::time;
  double number = std::numeric_limits<double>::quiet_NaN();
  if (value.is<double>()) number = value.number();
  if (is_time && value.is<std::string>()) number = parse_duration(value.text()).value_or(number);

  if (!is_within_bounds(number, option) ||
      (option.type == Type::integer && number != std::trunc(number))) {
    const bool needs_form = is_time && std::isnan(number);
    in.expected(
        item_text(option, false, std::abs(number) >= type_limit) +
        (needs_form ? R"(: a number, or a string such as "90s", "5min", "13h" or "2sol")" : ""));
  }
  if (is_time && number > 0 && to_ticks(number) == Ticks(0)) {
    in.expected("a time of at least one tick, 0.000001");
  }
  return number;
}

}  // namespace

Option& Option::required() {
  is_required = true;
  return *this;
}

Option& Option::at_least(double bound) {
  low = bound;
  return *this;
}

Option& Option::above(double bound) {
  low_is_open = true;
  return at_least(bound);
}

Option& Option::at_most(double bound) {
  high = bound;
  return *this;
}

Option& Option::below(double bound) {
  high_is_open = true;
  return at_most(bound);
}

Option& Option::one_of(std::vector<std::string> names) {
  choices = std::move(names);
  return *this;
}

Option& Option::in_units(std::string text) {
  unit = std::move(text);
  return *this;
}

Option& Option::in_words(std::string text) {
  words = std::move(text);
  return *this;
}

std::string Option::allowed() const {
  std::string text = list_depth > 0 ? "a list of " : "";
  for (int depth = 1; depth < list_depth; ++depth) text += "lists of ";
  return text + item_text(*this, list_depth > 0);
}

Value read_scalar(const Section& in, const Option& option) {
  const Value& value = in.value();
  if (option.type == Type::flag) {
    if (value.is<bool>()) return value;
  } else if (option.type != Type::text) {
    return read_number(in, option);
  } else if (value.is<std::string>()) {
    if (option.choices.empty()) return value;
    for (const std::string& choice : option.choices) {
      if (boost::iequals(choice, value.text())) return choice;
    }
  }
  in.expected(item_text(option, false));
}

void Declarations::read(const Section& table) const {
  if (!table.value().is_null()) {
    if (!table.value().is<Value::Table>()) table.expected("a table");
    for (const Value::Field& field : table.value().table()) {
      const auto declares_it = [&](const Binding& each) { return each.option.name == field.key; };
      if (std::ranges::any_of(bindings_, declares_it)) continue;
      std::vector<std::string> names;
      names.reserve(bindings_.size());
      for (const Binding& binding : bindings_) names.push_back(binding.option.name);
      table[field.key].fail("unknown key. " + suggestion(field.key, names));
    }
  }
  for (const Binding& binding : bindings_) {
    const Option& option = binding.option;
    if (!table.value()[option.name].is_null()) {
      binding.read(table[option.name], option);
    } else if (option.is_required) {
      table[option.name].expected(option.allowed());
    }
  }
}

Value Declarations::values() const {
  Value::Table table;
  for (const Binding& binding : bindings_) {
    if (Value value = binding.write(); !value.is_null()) {
      table.push_back({binding.option.name, std::move(value)});
    }
  }
  return table;
}

std::vector<Option> Declarations::describe() const {
  std::vector<Option> options;
  for (const Binding& binding : bindings_) {
    options.push_back(binding.option);
    options.back().default_value = binding.write();
  }
  return options;
}

}  // namespace sortie
