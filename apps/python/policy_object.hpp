// The Python object behind a policy, for any world's interface. A mission may call a policy from a
// fiber, but Python runs on the thread's own stack alone.
#pragma once

#include <memory>
#include <span>

#include "apps/python/components.hpp"
#include "sim/kernel/thread_stack.hpp"
#include "sim/policy.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {

py::object to_python(const Situation& situation);

[[noreturn]] void refuse_answer(const char* method, py::handle answer, const char* allowed);

/// The answer, and up to `most` numbers that explain it if it is the first of a tuple.
struct Answer {
  Answer(py::handle returned, Py_ssize_t most);

  py::handle value;
  double numbers[2] = {missing, missing};
};

Decision to_decision(py::handle returned);

/// An object that a policy keeps. Dropping it may run Python code.
class Kept {
 public:
  explicit Kept(py::object object) : object_(std::move(object)) {}
  Kept(const Kept&) = delete;
  Kept& operator=(const Kept&) = delete;
  ~Kept() {
    on_thread_stack([&] { object_.release().dec_ref(); });
  }

  py::handle operator*() const { return object_; }

 private:
  py::object object_;
};

/// It holds the turn for as long as it lives. Make and use it on the thread's stack.
template <class Interface>
class PythonPolicy : public Interface {
 protected:
  /// `make` returns the object. `method` is the one that `ask` calls.
  template <class Make>
  PythonPolicy(const Make& make, const char* method) : self_(make()), ask_(attribute(method)) {}

  py::object attribute(const char* name) const { return (*self_).attr(name); }

  /// Asks for a decision or a choice. The situation is the last argument.
  template <class... Cue>
  py::object ask(const Situation& situation, const Cue&... cue) {
    return ask_plainly(cue..., to_python(situation));
  }
  template <class... Arguments>
  py::object ask_plainly(const Arguments&... arguments) {
    throw_if_interrupted();
    return call(*ask_, arguments...);
  }

  void tell(py::handle subject, py::handle reading) { call(*learn_, subject, reading); }

 private:
  Turn turn_;  // First, so that it outlasts the Python objects.
  Kept self_;
  Kept ask_;
  Kept learn_{attribute("learn")};
};

template <class Interface>
class PythonStreamPolicy : public PythonPolicy<Interface> {
 protected:
  template <class Make>
  explicit PythonStreamPolicy(const Make& make) : PythonPolicy<Interface>(make, "decide") {}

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
    if (PyList_GET_SIZE((*alarms_).ptr()) == 0) return;
    Alarm alarm;
    for (const py::handle estimate : (*alarms_).attr("pop")()) {
      alarm.estimates.push_back(estimate.cast<double>());
    }
    this->raise_alarm(std::move(alarm));
  }

  Kept alarms_{py::list(this->attribute("_alarm"))};
};

/// Makes a P from (the function that makes its object, a briefing).
template <class P, class Base = PolicyMaker<typename P::Interface>>
class PythonMaker : public Base {
 public:
  explicit PythonMaker(Shared make) : make_(std::move(make)) {}

  std::unique_ptr<typename P::Interface> make(const typename P::Briefing& briefing) const override {
    return on_thread_stack([&] { return std::make_unique<P>(*make_, briefing); });
  }

 protected:
  Shared make_;
};

/// Lets Python supply the policies that Maker makes.
template <class Maker>
struct RegisterPythonFamily {
  explicit RegisterPythonFamily(const std::string& family) {
    python_families()[{Role::policy, family}] = [](const Shared& make) {
      return std::make_shared<Maker>(make);
    };
  }
};

}  // namespace sortie
