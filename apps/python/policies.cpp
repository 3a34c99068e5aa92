#include "apps/python/policies.hpp"

#include <cmath>

#include <fmt/core.h>

#include "scenarios/loading/plug_ins.hpp"
#include "sim/config/errors.hpp"
#include "sim/system/interruption.hpp"
#include "sim/raster/policy.hpp"
#include "sim/transect/policy.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {
namespace {

constexpr std::string_view python_mark = "Python ";

py::object to_python(const Situation& situation) {
  const bool is_timed = situation.time_left != unlimited_time;
  PyObject* const fields[] = {
      PyFloat_FromDouble(to_seconds(situation.search_cost)),
      PyFloat_FromDouble(to_seconds(situation.sample_cost)),
      PyFloat_FromDouble(is_timed ? to_seconds(situation.time_left) : HUGE_VAL),
      situation.samples_left == unlimited_samples ? PyFloat_FromDouble(HUGE_VAL)
                                                  : PyLong_FromLongLong(situation.samples_left)};
  PyObject* tuple = PyStructSequence_New(reinterpret_cast<PyTypeObject*>(situation_type().ptr()));
  if (tuple == nullptr) throw_failure({});
  for (int i = 0; i < std::ssize(fields); ++i) PyStructSequence_SetItem(tuple, i, fields[i]);
  return py::reinterpret_steal<py::object>(tuple);
}

/// A copy, since a policy may keep its arrays for longer than our views last.
template <class T>
py::bytes to_bytes(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

[[noreturn]] void refuse_answer(const char* method, py::handle answer, const char* allowed) {
  throw InputError(fmt::format("`{}` returned {:.80}, expected {}", method,
                               std::string(py::repr(answer)), allowed));
}

/// The answer, and up to `most` numbers that explain it if it is the first of a tuple.
struct Answer {
  Answer(py::handle returned, Py_ssize_t most) : value(returned) {
    const Py_ssize_t size = PyTuple_Check(returned.ptr()) ? PyTuple_GET_SIZE(returned.ptr()) : 0;
    if (size == 0 || size > most + 1) return;
    for (Py_ssize_t i = 1; i < size; ++i) {
      numbers[i - 1] = PyFloat_AsDouble(PyTuple_GET_ITEM(returned.ptr(), i));
      if (PyErr_Occurred() != nullptr) throw_failure({});
    }
    value = PyTuple_GET_ITEM(returned.ptr(), 0);
  }

  py::handle value;
  double numbers[2] = {missing, missing};
};

Decision to_decision(py::handle returned) {
  const Answer answer(returned, 2);
  PyObject* sample = answer.value.ptr();
  if (!PyBool_Check(sample) &&
      !std::string_view(Py_TYPE(sample)->tp_name).starts_with("numpy.bool")) {
    refuse_answer("decide", returned, "True, False or (sample, score, threshold)");
  }
  return {PyObject_IsTrue(sample) == 1, answer.numbers[0], answer.numbers[1]};
}

py::object make_object(py::handle make, const TransectBriefing& briefing) {
  return call(make, py::float_(to_seconds(briefing.search_cost)),
              py::float_(to_seconds(briefing.sample_cost)), py::cast(briefing.random));
}

py::object make_object(py::handle make, const RasterBriefing& briefing) {
  py::list channels;
  for (const std::string& name : briefing.channels) channels.append(name);
  return call(make, channels, py::int_(briefing.points), to_bytes(briefing.positions),
              py::int_(briefing.samples), py::float_(briefing.dwell_ratio),
              to_bytes(briefing.quick_scan.values), py::cast(briefing.random));
}

/// The Python object behind a policy of any shape. It holds the turn for as long as it lives.
template <class Interface>
class PythonPolicy : public Interface {
 public:
  PythonPolicy(py::handle make, const typename Interface::Briefing& briefing)
      : self_(make_object(make, briefing)) {}

 protected:
  py::object attribute(const char* name) const { return self_.attr(name); }

  /// Asks for a decision or a choice. The situation is the last argument.
  template <class... Cue>
  py::object ask(const Situation& situation, const Cue&... cue) {
    throw_if_interrupted();
    return call(ask_, cue..., to_python(situation));
  }

  void tell(py::handle subject, py::handle reading) { call(learn_, subject, reading); }

 private:
  Turn turn_;  // First, so that it outlasts the Python objects.
  py::object self_;
  py::object ask_ = attribute(std::same_as<Interface, PoolPolicy> ? "choose" : "decide");
  py::object learn_ = attribute("learn");
};

template <class Interface>
class PythonStreamPolicy : public PythonPolicy<Interface> {
 public:
  using PythonPolicy<Interface>::PythonPolicy;

 protected:
  template <class... Cue>
  Decision decide_on(const Situation& situation, const Cue&... cue) {
    const Decision decision = to_decision(this->ask(situation, cue...));
    pass_on_alarm();
    return decision;
  }

  void learn_from(py::handle subject, py::handle reading) {
    this->tell(subject, reading);
    pass_on_alarm();
  }

 private:
  void pass_on_alarm() {
    if (PyList_GET_SIZE(alarms_.ptr()) == 0) return;
    Alarm alarm;
    for (const py::handle estimate : alarms_.attr("pop")()) {
      alarm.estimates.push_back(estimate.cast<double>());
    }
    this->raise_alarm(std::move(alarm));
  }

  py::list alarms_ = this->attribute("_alarm");
};

class PythonTransectPolicy final : public PythonStreamPolicy<TransectPolicy> {
 public:
  using PythonStreamPolicy::PythonStreamPolicy;

  Decision decide(const Encounter& encounter, const Situation& situation) override {
    return decide_on(situation, py::int_(encounter.class_id));
  }

  void learn(const Outcome& outcome) override {
    learn_from(py::int_(outcome.class_id), outcome.success ? Py_True : Py_False);
  }

  std::optional<double> estimate(std::size_t class_id) const override {
    const py::object returned = call(estimate_, py::int_(class_id));
    if (returned.is_none()) return std::nullopt;
    const double rate = PyFloat_AsDouble(returned.ptr());
    if (PyErr_Occurred() == nullptr) return rate;
    PyErr_Clear();
    refuse_answer("estimate", returned, "a probability or None");
  }

 private:
  py::object estimate_ = attribute("estimate");
};

/// Makes NumPy arrays of spectra.
class Arrays {
 public:
  py::object of(Spectrum spectrum) const { return call(from_buffer_, to_bytes(spectrum)); }

 private:
  py::object from_buffer_ = py::module_::import("numpy").attr("frombuffer");
};

class PythonRasterStreamPolicy final : public PythonStreamPolicy<RasterStreamPolicy> {
 public:
  using PythonStreamPolicy::PythonStreamPolicy;

  Decision decide(const PointSpectrum& cue, const Situation& situation) override {
    return decide_on(situation, py::int_(cue.point), arrays_.of(cue.spectrum));
  }

  void learn(const PointSpectrum& reading) override {
    learn_from(py::int_(reading.point), arrays_.of(reading.spectrum));
  }

 private:
  Arrays arrays_;
};

class PythonPoolPolicy final : public PythonPolicy<PoolPolicy> {
 public:
  using PythonPolicy::PythonPolicy;

  Choice choose(const Situation& situation) override {
    const py::object returned = ask(situation);
    const Answer answer(returned, 1);
    const Py_ssize_t point = PyNumber_AsSsize_t(answer.value.ptr(), PyExc_OverflowError);
    if (PyErr_Occurred() == nullptr && !PyBool_Check(answer.value.ptr())) {
      return {static_cast<std::size_t>(point), answer.numbers[0]};
    }
    PyErr_Clear();
    refuse_answer("choose", returned, "a point's number or (point, score)");
  }

  void learn(const PointSpectrum& reading) override {
    tell(py::int_(reading.point), arrays_.of(reading.spectrum));
  }

 private:
  Arrays arrays_;
};

/// A Python object that any thread may drop.
using Shared = std::shared_ptr<py::object>;

Shared share(py::object object) {
  return {new py::object(std::move(object)), [](py::object* dropped) {
            if (Py_IsInitialized() == 0) dropped->release();  // The registry outlives Python.
            std::optional<py::gil_scoped_acquire> locked;
            if (*dropped) locked.emplace();
            delete dropped;
          }};
}

template <class P, class Base = PolicyMaker<typename P::Interface>>
class PythonMaker : public Base {
 public:
  explicit PythonMaker(Shared make) : make_(std::move(make)) {}

  std::unique_ptr<typename P::Interface> make(const typename P::Briefing& briefing) const override {
    return std::make_unique<P>(*make_, briefing);
  }

 protected:
  Shared make_;
};

class PythonTransectMaker final : public PythonMaker<PythonTransectPolicy, TransectMaker> {
 public:
  using PythonMaker::PythonMaker;

  void walk_alone(const Walk& walk, const TransectBriefing& briefing) const override {
    PythonTransectPolicy policy(*make_, briefing);
    walk_transect(walk, policy, SoloClock(), nullptr);
  }
};

std::shared_ptr<const Component> maker_for(std::string_view family, const Shared& make) {
  if (family == TransectPolicy::family) return std::make_shared<PythonTransectMaker>(make);
  if (family == PoolPolicy::family) return std::make_shared<PythonMaker<PythonPoolPolicy>>(make);
  return std::make_shared<PythonMaker<PythonRasterStreamPolicy>>(make);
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

py::handle situation_type() {
  static PyStructSequence_Field fields[] = {
      {"search_cost", "The time expected for the next encounter or point."},
      {"sample_cost", "The time that a sample takes."},
      {"time_left", "After paying for this encounter; infinite without a time budget."},
      {"samples_left", "Infinite without a sample budget."},
      {}};
  static PyStructSequence_Desc description{
      "sortie.Situation", "Costs and budgets at the moment of a decision, in seconds.", fields, 4};
  static auto* const type = reinterpret_cast<PyObject*>(PyStructSequence_NewType(&description));
  return type;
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
    return maker_for(entry.family, share(configured[1]));
  };
}

}  // namespace sortie
