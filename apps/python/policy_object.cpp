#include "apps/python/policy_object.hpp"

#include <cmath>

#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {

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

void refuse_answer(const char* method, py::handle answer, const char* allowed) {
  throw InputError(fmt::format("`{}` returned {:.80}, expected {}", method,
                               std::string(py::repr(answer)), allowed));
}

Answer::Answer(py::handle returned, Py_ssize_t most) : value(returned) {
  const Py_ssize_t size = PyTuple_Check(returned.ptr()) ? PyTuple_GET_SIZE(returned.ptr()) : 0;
  if (size == 0 || size > most + 1) return;
  for (Py_ssize_t i = 1; i < size; ++i) {
    numbers[i - 1] = PyFloat_AsDouble(PyTuple_GET_ITEM(returned.ptr(), i));
    if (PyErr_Occurred() != nullptr) throw_failure({});
  }
  value = PyTuple_GET_ITEM(returned.ptr(), 0);
}

Decision to_decision(py::handle returned) {
  const Answer answer(returned, 2);
  PyObject* sample = answer.value.ptr();
  if (!PyBool_Check(sample) &&
      !std::string_view(Py_TYPE(sample)->tp_name).starts_with("numpy.bool")) {
    refuse_answer("decide", returned, "True, False or (sample, score, threshold)");
  }
  return {PyObject_IsTrue(sample) == 1, answer.numbers[0], answer.numbers[1]};
}

}  // namespace sortie
