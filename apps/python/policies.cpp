#include "apps/python/policies.hpp"

#include <fmt/core.h>

#include "scenarios/loading/plug_ins.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

constexpr std::string_view python_mark = "Python ";

Shared share(py::object object) {
  return {new py::object(std::move(object)), [](py::object* dropped) {
            if (Py_IsInitialized() == 0) dropped->release();  // The registry outlives Python.
            std::optional<py::gil_scoped_acquire> locked;
            if (*dropped) locked.emplace();
            delete dropped;
          }};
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

std::map<std::string, MakerOfFamily>& python_families() {
  static std::map<std::string, MakerOfFamily> families;
  return families;
}

void register_python_policy(const std::string& family, About about, std::vector<Option> options,
                            py::function configure) {
  for (const Option& option : options) {
    if (option.default_value.is_null()) continue;
    read_value({option.default_value, about.name + "." + option.name}, option);
  }
  Entry added{Role::policy, family, std::move(about), std::move(options), {}};
  added.code_checksum = python_mark;
  std::deque<Entry>& entries = Registry::instance().entries();
  const Entry* namesake = find_namesake(added);
  if (namesake != nullptr && !namesake->code_checksum.starts_with(python_mark)) {
    throw InputError(describe_clash(added, *namesake));
  }
  Entry& entry = namesake != nullptr ? const_cast<Entry&>(*namesake) : entries.emplace_back();
  entry = std::move(added);

  // Python code can change at any moment, so its checksum is taken when a study asks for it.
  entry.configure = [&entry, configure = share(std::move(configure))](
                        const Section& table, InputFiles& /*files*/, Value& resolved) {
    resolved = read_table(table, entry.options);
    const Turn turn;
    const py::tuple configured = call(*configure, py::str(to_json(resolved)));
    entry.code_checksum = fmt::format("{}{}", python_mark, configured[0].cast<std::string>());
    return python_families().at(entry.family)(share(configured[1]));
  };
}

}  // namespace sortie
