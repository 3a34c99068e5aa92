#include "apps/python/interpreter.hpp"

#include <future>
#include <mutex>
#include <optional>
#include <thread>

#include "sim/config/errors.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

using namespace std::chrono_literals;

std::mutex turns;
thread_local int turns_held = 0;
thread_local int waivers = 0;
thread_local PyGILState_STATE state_before_turn;
/// Python's number for the thread whose turn it is, or 0. The interpreter lock guards it.
unsigned long thread_in_turn = 0;

/// Makes one of our threads known to Python until it ends, rather than anew for each mission.
class Enrolment {
 public:
  Enrolment() : state_(PyGILState_Ensure()), thread_(PyEval_SaveThread()) {}
  Enrolment(const Enrolment&) = delete;
  Enrolment& operator=(const Enrolment&) = delete;
  ~Enrolment() {
    PyEval_RestoreThread(thread_);
    PyGILState_Release(state_);
  }

 private:
  PyGILState_STATE state_;
  PyThreadState* thread_;
};

bool is_ready(const std::future<void>& outcome) {
  const py::gil_scoped_release unlocked;
  return outcome.wait_for(50ms) == std::future_status::ready;
}

void take_turn() {
  // A thread that slept on the mutex would have to be woken after every mission.
  while (!turns.try_lock()) {
    std::this_thread::sleep_for(2ms);
    throw_if_interrupted();
  }
  if (PyGILState_GetThisThreadState() == nullptr) {
    thread_local const Enrolment enrolment;
  }
  state_before_turn = PyGILState_Ensure();
  thread_in_turn = PyThread_get_thread_ident();
}

}  // namespace

void run_interruptibly(const std::function<void()>& work) {
  if (Turn::is_held()) return work();  // A policy is calling, on a thread that is already watched.
  std::packaged_task<void(std::stop_token)> task([&](std::stop_token stop) {
    watch_for_interruption(std::move(stop));
    work();
  });
  std::future<void> outcome = task.get_future();
  std::jthread thread(std::move(task));
  std::optional<py::error_already_set> signal;
  while (!is_ready(outcome)) {
    if (!signal && PyErr_CheckSignals() != 0) signal.emplace();
    if (!signal) continue;
    thread.request_stop();
    // This reaches even a policy that is stuck in a loop of its own.
    if (thread_in_turn != 0) PyThreadState_SetAsyncExc(thread_in_turn, PyExc_KeyboardInterrupt);
  }
  {
    const py::gil_scoped_release unlocked;  // The thread may need the lock to end.
    thread.join();
  }
  if (signal) throw py::error_already_set(*signal);
  outcome.get();
}

Turn::Turn() : is_waived_(waivers > 0) {
  if (is_waived_) return;
  if (!is_held()) take_turn();
  ++turns_held;
}

Turn::~Turn() {
  if (is_waived_ || --turns_held > 0) return;
  thread_in_turn = 0;
  PyGILState_Release(state_before_turn);
  turns.unlock();
}

Turn::Waiver::Waiver() { ++waivers; }

Turn::Waiver::~Waiver() { --waivers; }

bool Turn::is_held() { return turns_held > 0; }

void throw_failure(py::error_already_set error) {
  if (error.matches(PyExc_KeyboardInterrupt)) throw Interrupted();
  if (error.trace()) PyException_SetTraceback(error.value().ptr(), error.trace().ptr());
  const py::object text = py::module_::import("sortie._failures").attr("explain")(error.value());
  throw PythonFailure(text.cast<std::string>(), std::move(error));
}

}  // namespace sortie
