// Transect policies written in Python.
#include "apps/python/policy_object.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {
namespace {

py::object make_object(py::handle make, const TransectBriefing& briefing) {
  return call(make, py::float_(to_seconds(briefing.search_cost)),
              py::float_(to_seconds(briefing.sample_cost)), py::cast(briefing.random));
}

class PythonTransectPolicy final : public PythonStreamPolicy<TransectPolicy> {
 public:
  PythonTransectPolicy(py::handle make, const Briefing& briefing)
      : PythonStreamPolicy([&] { return make_object(make, briefing); }) {}

  Decision decide(const Encounter& encounter, const Situation& situation) override {
    return on_thread_stack([&] { return decide_on(situation, py::int_(encounter.class_id)); });
  }

  void learn(const Outcome& outcome) override {
    on_thread_stack(
        [&] { learn_from(py::int_(outcome.class_id), outcome.success ? Py_True : Py_False); });
  }

  std::optional<double> estimate(std::size_t class_id) const override {
    return on_thread_stack([&] { return to_estimate(call(*estimate_, py::int_(class_id))); });
  }

 private:
  static std::optional<double> to_estimate(py::handle returned) {
    if (returned.is_none()) return std::nullopt;
    const double rate = PyFloat_AsDouble(returned.ptr());
    if (PyErr_Occurred() == nullptr) return rate;
    PyErr_Clear();
    refuse_answer("estimate", returned, "a probability or None");
  }

  Kept estimate_{attribute("estimate")};
};

class PythonTransectMaker final : public PythonMaker<PythonTransectPolicy, TransectMaker> {
 public:
  using PythonMaker::PythonMaker;

  void walk_alone(const Walk& walk, const TransectBriefing& briefing) const override {
    PythonTransectPolicy policy(*make_, briefing);
    walk_transect(walk, policy, SoloClock(), nullptr);
  }
};

const RegisterPythonFamily<PythonTransectMaker> registered(TransectPolicy::family);

}  // namespace
}  // namespace sortie
