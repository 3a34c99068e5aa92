// How Sortie's threads and Python's interpreter take turns.
#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <vector>

#include <pybind11/pybind11.h>

#include "sim/kernel/thread_stack.hpp"

namespace sortie {

namespace py = pybind11;

/// Runs `work` on another thread, without the interpreter lock. Meanwhile this one listens for
/// Ctrl-C, which stops the work and is raised once it has ended.
void run_interruptibly(const std::function<void()>& work);

/// The right to run Python, for the length of a mission. Threads that asked for the interpreter
/// lock directly would snatch it from each other every few milliseconds, and gain nothing. A thread
/// may hold several, as when a rover's policy stops for a raster scan.
class Turn {
 public:
  Turn();
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

  /// By this thread.
  static bool is_held();

  /// For a call from Python that keeps the interpreter lock. A Turn made during it does nothing, so
  /// a mission that the call leaves waiting holds up no other.
  class Waiver {
   public:
    Waiver();
    Waiver(const Waiver&) = delete;
    Waiver& operator=(const Waiver&) = delete;
    ~Waiver();
  };

 private:
  bool is_waived_;
};

/// Runs Python from wherever a mission is.
template <class Work>
auto in_python(const Work& work) {
  return on_thread_stack([&] {
    const Turn turn;
    return work();
  });
}

/// A copy, since Python may keep its arrays for longer than our views last.
template <class T>
py::bytes to_bytes(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class T>
py::bytes to_bytes(const std::vector<T>& values) {
  return to_bytes(std::span(values));
}

/// An exception from a user's Python code. The message ends with its traceback.
class PythonFailure : public std::runtime_error {
 public:
  PythonFailure(const std::string& message, py::error_already_set error)
      : std::runtime_error(message), cause(std::move(error)) {}

  py::error_already_set cause;
};

/// Throws a PythonFailure, or `Interrupted` for Ctrl-C. Requires the interpreter lock.
[[noreturn]] void throw_failure(py::error_already_set error);

/// Calls a user's function. pybind11's own calls build a tuple, and take twice as long.
template <class... Arguments>
py::object call(py::handle function, const Arguments&... arguments) {
  PyObject* stack[] = {nullptr, arguments.ptr()...};
  PyObject* result = PyObject_Vectorcall(
      function.ptr(), stack + 1, sizeof...(arguments) | PY_VECTORCALL_ARGUMENTS_OFFSET, nullptr);
  if (result == nullptr) throw_failure({});
  return py::reinterpret_steal<py::object>(result);
}

}  // namespace sortie
