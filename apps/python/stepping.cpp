#include "apps/python/stepping.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <pybind11/stl.h>

#include "apps/python/policy_object.hpp"
#include "scenarios/running/episodes.hpp"
#include "scenarios/running/loaded_campaign.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/build.hpp"

namespace sortie {
namespace {

/// Python's code may run during a call, and so may try to make another.
class OneCall {
 public:
  explicit OneCall(bool& is_busy) : is_busy_(is_busy) {
    if (std::exchange(is_busy, true))
      throw InputError("it is busy with another call, from another thread or from your own code");
  }
  OneCall(const OneCall&) = delete;
  OneCall& operator=(const OneCall&) = delete;
  ~OneCall() { is_busy_ = false; }

 private:
  bool& is_busy_;
  Turn::Waiver waiver_;
};

template <class T>
struct Driven : T {
  using T::T;
  bool is_busy = false;
};

using DrivenEpisodes = Driven<Episodes>;
using DrivenCampaign = Driven<LoadedCampaign>;

std::string allowed_actions(const Spaces& spaces) {
  if (spaces.choices.size() == 1)
    return fmt::format("a whole number from 0 to {}", spaces.choices[0] - 1);
  return fmt::format("{} whole numbers from 0, below {}", spaces.choices.size(),
                     fmt::join(spaces.choices, ", "));
}

void read_action(py::handle given, const Spaces& spaces, std::span<std::int64_t> action) {
  const auto read = [&](PyObject* number, std::size_t place) {
    if (number == nullptr) return false;
    const bool is_flag = !PyLong_Check(number) &&
                         std::string_view(Py_TYPE(number)->tp_name).starts_with("numpy.bool");
    action[place] = is_flag ? PyObject_IsTrue(number) : PyNumber_AsSsize_t(number, nullptr);
    return action[place] >= 0 && action[place] < spaces.choices[place];
  };
  const std::size_t size = action.size();
  bool is_good =
      size == 1 ? read(given.ptr(), 0) : std::cmp_equal(PySequence_Size(given.ptr()), size);
  for (std::size_t i = 0; is_good && size > 1 && i < size; ++i)
    is_good = read(py::reinterpret_steal<py::object>(PySequence_GetItem(given.ptr(), i)).ptr(), i);
  if (is_good) return;
  PyErr_Clear();
  throw InputError(fmt::format("the action {:.80} is outside the space: expected {}",
                               std::string(py::repr(given)), allowed_actions(spaces)));
}

void require_start(const Episodes& episodes) {
  if (!episodes.is_started()) throw InputError("no mission is under way: call reset() first");
}

/// Returns whose decision comes next, or −1 at the end. It is called without pybind11, whose
/// dispatch would take longer than the step.
PyObject* step_one(PyObject* episodes, PyObject* action) try {
  auto& self = *static_cast<DrivenEpisodes*>(PyCapsule_GetPointer(episodes, nullptr));
  const OneCall call(self.is_busy);
  require_start(self);
  if (self.ended[0] != 0)
    throw InputError("the mission has ended: call reset() before another step");
  read_action(action, self.spaces(), self.actions);
  self.step();
  return PyLong_FromLongLong(self.ended[0] != 0 ? -1 : self.actors[0]);
} catch (...) {
  const py::cpp_function translate(
      [thrown = std::current_exception()] { std::rethrow_exception(thrown); });
  return PyObject_CallNoArgs(translate.ptr());
}

py::object stepper(DrivenEpisodes& self) {
  static PyMethodDef method{"step", step_one, METH_O, nullptr};
  return py::reinterpret_steal<py::object>(PyCFunction_New(&method, py::capsule(&self).ptr()));
}

/// With the actions that Python has written.
void step_all(DrivenEpisodes& self) {
  const OneCall call(self.is_busy);
  require_start(self);
  for (std::size_t index = 0, next = 0; next < self.actions.size(); ++index) {
    for (const std::int64_t limit : self.spaces().choices) {
      const std::int64_t number = self.actions[next++];
      if (number >= 0 && number < limit) continue;
      throw InputError(
          fmt::format("the action of environment {} is outside the space: found {}, expected {}",
                      index, number, allowed_actions(self.spaces())));
    }
  }
  self.step();
}

/// A trained agent, in a study.
class PythonLearner final : public Learner {
 public:
  PythonLearner(py::handle make, const Spaces& spaces)
      : act_(call(make)),
        spaces_(spaces),
        observation_(spaces.observation_size()),
        action_(spaces.choices.size()) {
    observation = observation_;
    action = action_;
  }

  void act() override {
    throw_if_interrupted();
    on_thread_stack([&] { read_action(call(*act_, to_bytes(observation_)), spaces_, action_); });
  }

 private:
  Turn turn_;  // First, so that it outlasts the Python object.
  Kept act_;
  const Spaces& spaces_;
  std::vector<float> observation_;
  std::vector<std::int64_t> action_;
};

class PythonLearners final : public LearnerSource {
 public:
  PythonLearners(Shared make, Spaces spaces) : make_(std::move(make)), spaces_(std::move(spaces)) {}

  void expect(const Section& table, const Spaces& spaces) override {
    if (spaces == spaces_) return;
    table.fail(fmt::format(
        "it was made for observations of {} and actions of {}, but this scenario has {} and {}",
        counted(spaces_.observation_size(), "number"), allowed_actions(spaces_),
        counted(spaces.observation_size(), "number"), allowed_actions(spaces)));
  }

  std::unique_ptr<Learner> make() override {
    return on_thread_stack([&] { return std::make_unique<PythonLearner>(*make_, spaces_); });
  }

 private:
  Shared make_;
  Spaces spaces_;
};

void register_agent(const DrivenEpisodes& self, const std::string& name, const std::string& summary,
                    py::function configure) {
  const auto maker =
      Registry::instance().find(Role::learner, self.family())->as<MakerForLearners>();
  register_python_component({Role::policy, self.family(), {name, summary}}, std::move(configure),
                            [maker, spaces = self.spaces()](const Shared& make) {
                              return maker(std::make_shared<PythonLearners>(make, spaces));
                            });
}

/// It lasts as long as the episodes do.
template <auto Array>
py::memoryview view_of(DrivenEpisodes& self) {
  auto& values = self.*Array;
  return py::memoryview::from_memory(values.data(), values.size() * sizeof values[0]);
}

void bind_episodes(py::module_& module) {
  py::class_<DrivenEpisodes>(module, "Episodes")
      .def(py::init([](const Scenario& scenario, std::size_t count, const std::string& family,
                       bool gains, std::optional<double> missing_reward) {
        const Turn::Waiver waiver;
        return std::make_unique<DrivenEpisodes>(
            scenario, EpisodeOptions{count, family, gains, missing_reward});
      }))
      .def("describe",
           [](const DrivenEpisodes& self) {
             py::dict parts;
             for (const auto [name, size] : self.spaces().observation) parts[py::str(name)] = size;
             py::list metrics;
             for (const Column& column : self.catalog().tables.front().columns)
               metrics.append(column.name);
             return py::make_tuple(self.family(), parts, self.spaces().choices, metrics,
                                   self.metric().name);
           })
      .def("actions", view_of<&Episodes::actions>)
      .def("observations", view_of<&Episodes::observations>)
      .def("rewards", view_of<&Episodes::rewards>)
      .def("ended", view_of<&Episodes::ended>)
      .def("actors", view_of<&Episodes::actors>)
      .def("trials", view_of<&Episodes::trials>)
      .def("rows", view_of<&Episodes::rows>)
      .def("reset",
           [](DrivenEpisodes& self, std::uint64_t seed, const std::vector<std::uint32_t>& trials) {
             const OneCall call(self.is_busy);
             self.reset(seed, trials);
           })
      .def("stepper", stepper, py::keep_alive<0, 1>())
      .def("step_all", step_all)
      .def("register", register_agent)
      .def("close", [](DrivenEpisodes& self) {
        const OneCall call(self.is_busy);
        self.close();
      });
}

void bind_campaign(py::module_& module) {
  py::class_<DrivenCampaign>(module, "Campaign")
      .def(py::init([](const Scenario& scenario, const std::string& policy, std::uint32_t trial) {
        const Turn::Waiver waiver;
        return std::make_unique<DrivenCampaign>(scenario, policy, trial);
      }))
      .def("ask",
           [](DrivenCampaign& self, const py::object& cue) {
             const OneCall call(self.is_busy);
             return to_json(self->ask(to_value(cue)));
           })
      .def("tell",
           [](DrivenCampaign& self, const py::dict& reading) {
             const OneCall call(self.is_busy);
             self->tell(to_value(reading));
           })
      .def("tell_file",
           [](DrivenCampaign& self, const std::string& path) {
             const OneCall call(self.is_busy);
             return self.tell_file(path);
           })
      .def("is_over", [](const DrivenCampaign& self) { return self->is_over(); })
      .def("fields", [](const DrivenCampaign& self) { return self->reading_fields(); })
      .def("notes", [](const DrivenCampaign& self) { return self->notes(); });
}

}  // namespace

void bind_stepping(py::module_& module) {
  module.attr("build") = build_identity();
  bind_episodes(module);
  bind_campaign(module);
}

}  // namespace sortie
