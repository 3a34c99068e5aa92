#include "apps/python/components.hpp"

#include <fmt/format.h>
#include <pybind11/stl.h>

#include "scenarios/loading/plug_ins.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

constexpr std::string_view python_mark = "Python ";

Option to_option(const Value& declared) {
  using Type = Option::Type;
  const std::map<std::string, Type> types{
      {"bool", Type::flag}, {"int", Type::integer}, {"float", Type::number}, {"str", Type::text}};
  Option option;
  option.name = declared["name"].text();
  option.help = declared["help"].text();
  option.type = types.at(declared["type"].text());
  option.list_depth = declared["is_list"] == true ? 1 : 0;
  option.is_required = declared["is_required"] == true;
  option.default_value = declared["default"];
  if (const Value* bound = declared.find("at_least")) option.at_least(bound->number());
  if (const Value* bound = declared.find("above")) option.above(bound->number());
  if (const Value* bound = declared.find("at_most")) option.at_most(bound->number());
  if (const Value* bound = declared.find("below")) option.below(bound->number());
  for (const Value& choice : declared["one_of"].list()) option.choices.push_back(choice.text());
  return option;
}

Value read_value(const Section& in, const Option& option) {
  if (option.list_depth == 0) return read_scalar(in, option);
  Option item = option;
  item.list_depth = 0;
  if (!in.value().is<Value::List>()) in.expected(option.allowed());
  Value::List items;
  while (items.size() < in.value().list().size()) {
    items.push_back(read_scalar(in.item(items.size()), item));
  }
  return items;
}

/// Reads a table against options that are known only at run time.
Value read_table(const Section& table, const std::vector<Option>& options) {
  std::vector<Value> fields(options.size());
  Declarations declarations;
  for (std::size_t i = 0; i < options.size(); ++i) {
    fields[i] = options[i].default_value;
    declarations.add(options[i].name, fields[i], "") = options[i];
  }
  declarations.read(table);
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (fields[i].is_null()) continue;
    fields[i] = read_value({fields[i], table[options[i].name].path()}, options[i]);
  }
  return declarations.values();
}

}  // namespace

Shared share(py::object object) {
  return {new py::object(std::move(object)), [](py::object* dropped) {
            if (Py_IsInitialized() == 0) dropped->release();  // The registry outlives Python.
            std::optional<py::gil_scoped_acquire> locked;
            if (*dropped) locked.emplace();
            delete dropped;
          }};
}

Value to_value(py::handle plain) {
  if (plain.is_none()) return {};
  if (py::isinstance<py::bool_>(plain)) return plain.cast<bool>();
  if (py::isinstance<py::str>(plain)) return plain.cast<std::string>();
  if (py::isinstance<py::list>(plain)) {
    Value::List items;
    for (const py::handle item : plain) items.push_back(to_value(item));
    return items;
  }
  if (!py::isinstance<py::dict>(plain)) return plain.cast<double>();
  Value::Table fields;
  for (const auto field : plain.cast<py::dict>()) {
    fields.push_back({field.first.cast<std::string>(), to_value(field.second)});
  }
  return fields;
}

std::map<std::pair<Role, std::string>, MakeComponent>& python_families() {
  static std::map<std::pair<Role, std::string>, MakeComponent> families;
  return families;
}

Entry& register_python_entry(Entry added) {
  added.code_checksum = python_mark;
  const Entry* namesake = find_namesake(added);
  if (namesake != nullptr && !namesake->code_checksum.starts_with(python_mark)) {
    throw InputError(describe_clash(added, *namesake));
  }
  Entry& entry = namesake != nullptr ? const_cast<Entry&>(*namesake)
                                     : Registry::instance().entries().emplace_back();
  return entry = std::move(added);
}

void register_python_component(Entry added, py::function configure, MakeComponent make) {
  for (const Option& option : added.options) {
    if (option.default_value.is_null()) continue;
    read_value({option.default_value, added.about.name + "." + option.name}, option);
  }
  Entry& entry = register_python_entry(std::move(added));
  // Python code can change at any moment, so its checksum is taken when a study asks for it.
  entry.configure = [&entry, configure = share(std::move(configure)), make = std::move(make)](
                        const Section& table, InputFiles& /*files*/, Value& resolved) {
    resolved = read_table(table, entry.options);
    const Turn turn;
    const py::tuple configured = call(*configure, py::str(to_json(resolved)));
    entry.code_checksum = fmt::format("{}{}", python_mark, configured[0].cast<std::string>());
    return make(share(configured[1]));
  };
}

void bind_components(py::module_& module) {
  module.def(
      "register", [](const std::string& kind, const std::string& family, const std::string& name,
                     const std::string& summary, const std::string& source,
                     const py::list& declared, py::function configure) {
        Entry added{
            kind == "policy" ? Role::policy : Role::environment, family, {name, summary, source}};
        for (const py::handle each : declared) added.options.push_back(to_option(to_value(each)));
        const MakeComponent& make = python_families().at({added.role, family});
        register_python_component(std::move(added), std::move(configure), make);
      });
}

}  // namespace sortie
