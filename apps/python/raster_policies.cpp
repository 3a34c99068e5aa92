// Stream and pool policies written in Python.
#include "apps/python/policy_object.hpp"
#include "sim/raster/policy.hpp"

namespace sortie {
namespace {

py::object make_object(py::handle make, const RasterBriefing& briefing) {
  py::list channels;
  for (const std::string& name : briefing.channels) channels.append(name);
  return call(make, channels, py::int_(briefing.points), to_bytes(briefing.positions),
              py::int_(briefing.samples), py::float_(briefing.dwell_ratio),
              to_bytes(briefing.quick_scan.values), py::cast(briefing.random));
}

/// Makes NumPy arrays of spectra.
class Arrays {
 public:
  py::object of(Spectrum spectrum) const { return call(*from_buffer_, to_bytes(spectrum)); }

 private:
  Kept from_buffer_{py::module_::import("numpy").attr("frombuffer")};
};

class PythonRasterStreamPolicy final : public PythonStreamPolicy<RasterStreamPolicy> {
 public:
  PythonRasterStreamPolicy(py::handle make, const Briefing& briefing)
      : PythonStreamPolicy([&] { return make_object(make, briefing); }) {}

  Decision decide(const PointSpectrum& cue, const Situation& situation) override {
    return on_thread_stack(
        [&] { return decide_on(situation, py::int_(cue.point), arrays_.of(cue.spectrum)); });
  }

  void learn(const PointSpectrum& reading) override {
    on_thread_stack([&] { learn_from(py::int_(reading.point), arrays_.of(reading.spectrum)); });
  }

 private:
  Arrays arrays_;
};

class PythonPoolPolicy final : public PythonPolicy<PoolPolicy> {
 public:
  PythonPoolPolicy(py::handle make, const Briefing& briefing)
      : PythonPolicy([&] { return make_object(make, briefing); }, "choose") {}

  Choice choose(const Situation& situation) override {
    return on_thread_stack([&] { return to_choice(ask(situation)); });
  }

  void learn(const PointSpectrum& reading) override {
    on_thread_stack([&] { tell(py::int_(reading.point), arrays_.of(reading.spectrum)); });
  }

 private:
  static Choice to_choice(py::handle returned) {
    const Answer answer(returned, 1);
    const Py_ssize_t point = PyNumber_AsSsize_t(answer.value.ptr(), PyExc_OverflowError);
    if (PyErr_Occurred() == nullptr && !PyBool_Check(answer.value.ptr())) {
      return {static_cast<std::size_t>(point), answer.numbers[0]};
    }
    PyErr_Clear();
    refuse_answer("choose", returned, "a point's number or (point, score)");
  }

  Arrays arrays_;
};

const RegisterPythonFamily<PythonMaker<PythonRasterStreamPolicy>> streams(
    RasterStreamPolicy::family);
const RegisterPythonFamily<PythonMaker<PythonPoolPolicy>> pools(PoolPolicy::family);

}  // namespace
}  // namespace sortie
