// sortie._core: the runner, the store and the commands, for the Python files of the package.
#include <pybind11/stl.h>

#include "agents/models/transect/lindley.hpp"
#include "analysis/report/report.hpp"
#include "analysis/report/report_files.hpp"
#include "analysis/tables/comparison_text.hpp"
#include "analysis/tables/export.hpp"
#include "apps/cli/command_line.hpp"
#include "apps/cli/commands.hpp"
#include "apps/cli/progress_bar.hpp"
#include "apps/python/columns.hpp"
#include "apps/python/components.hpp"
#include "apps/python/rover_policies.hpp"
#include "apps/python/stepping.hpp"
#include "scenarios/conformance/conformance.hpp"
#include "scenarios/loading/plug_ins.hpp"
#include "scenarios/running/replay.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/random.hpp"
#include "sim/system/build.hpp"

namespace sortie {
namespace {

using Texts = std::vector<std::string>;

/// Returns the folder of the results, and how many missions were run.
py::tuple run(const Scenario& scenario, const std::string& out, unsigned threads,
              const std::string& shard, const Texts& redo, bool fills_gaps) {
  if (Turn::is_held()) throw InputError("a policy cannot start a study during its own mission");
  RunSummary summary;
  Texts warnings;
  run_interruptibly([&] {
    ProgressBar bar;
    summary = run_study(Study(scenario), {out, threads, shard, redo,
                                          [&](const Progress& now) { bar.show(now); }, fills_gaps});
    if (summary.folder == out) warnings = write_summary(Store(out));
  });
  for (const std::string& warning : warnings) py::module_::import("warnings").attr("warn")(warning);
  return py::make_tuple(summary.folder.string(), summary.missions_run);
}

/// For each column: its name, values, which of them are text, and labels.
py::list to_python(Columns& columns) {
  const auto take_bytes = [](auto& from) {
    const auto values = std::move(from);
    return py::bytearray(reinterpret_cast<const char*>(values.data()),
                         values.size() * sizeof values[0]);
  };
  py::list all;
  for (Columns::Cells& cells : columns.all()) {
    all.append(py::make_tuple(cells.name, take_bytes(cells.values), take_bytes(cells.is_text),
                              cells.labels));
  }
  return all;
}

py::list table(const std::string& folder, const std::string& name) {
  Columns columns;
  run_interruptibly([&] { export_table(Store(folder), name, columns); });
  return to_python(columns);
}

/// Returns the table of all the comparisons, and for each its heading, rows, conclusions and text.
py::tuple comparisons(const std::string& folder, const std::string& metric, const std::string& by,
                      const std::string& baseline, const Texts& where, const std::string& select) {
  std::vector<Comparison> found;
  run_interruptibly(
      [&] { found = verdicts(Store(folder).as_asked(), {metric, by, baseline, where, select}); });
  Columns columns;
  export_comparisons(found, columns);
  py::list wordings;
  for (const Comparison& each : found) {
    wordings.append(py::make_tuple(comparison_heading(each), comparison_rows(each),
                                   conclusions(each), to_text(each)));
  }
  return py::make_tuple(to_python(columns), wordings);
}

/// Returns the warnings.
Texts report(const std::string& folder, const std::string& metric, const std::string& by,
             const std::string& baseline, const Texts& where, const std::string& select) {
  Texts warnings;
  run_interruptibly(
      [&] { warnings = write_report(folder, {metric, by, baseline, where, select}).warnings; });
  return warnings;
}

/// Each event as JSON.
Texts trace(const std::string& source, const std::string& policy, std::uint32_t trial,
            const Texts& settings) {
  Texts events;
  run_interruptibly([&] {
    Replay(source, {policy, trial, settings}).run([&](const Value& event) {
      events.push_back(to_json(event));
    });
  });
  return events;
}

/// Returns whether all checks passed, and their report.
py::tuple conform(const std::string& name, const py::dict& plain) {
  const Value options = to_value(plain);
  std::vector<Finding> findings;
  run_interruptibly([&] { findings = check_conformance(name, options); });
  return py::make_tuple(all_passed(findings), to_text(findings));
}

int command_line(Texts words, const py::function& load) {
  const py::gil_scoped_release unlocked;
  return run_command_line(std::move(words), [&](const std::string& file) {
    if (!file.ends_with(".py")) return static_cast<void>(load_plug_in(file));
    const py::gil_scoped_acquire locked;
    try {
      call(load, py::str(file));
    } catch (const PythonFailure& failure) {
      throw InputError("the plug-in " + file + " cannot be loaded: " + failure.what());
    }
  });
}

void raise(const char* type, const char* message, py::handle cause = py::none()) {
  const py::object error = py::module_::import("sortie._failures").attr(type)(message);
  if (!cause.is_none()) error.attr("__cause__") = cause;
  PyErr_SetObject(py::type::of(error).ptr(), error.ptr());
}

void translate(std::exception_ptr thrown) try {
  std::rethrow_exception(std::move(thrown));
} catch (const InputError& error) {
  raise("InputError", error.what());
} catch (const Interrupted&) {
  PyErr_SetNone(PyExc_KeyboardInterrupt);
} catch (const PythonFailure& failure) {
  const bool is_input =
      failure.cause.matches(py::module_::import("sortie._failures").attr("InputError"));
  raise(is_input ? "InputError" : "PolicyError", failure.what(), failure.cause.value());
} catch (const std::runtime_error& outer) {
  // The runner names the policy and trial, and nests what the mission threw.
  try {
    std::rethrow_if_nested(outer);
  } catch (const PythonFailure& failure) {
    return raise("PolicyError", outer.what(), failure.cause.value());
  } catch (const std::exception&) {
    return raise("PolicyError", outer.what());
  }
  throw;
}

void bind_random_stream(py::module_& module) {
  py::class_<RandomStream>(module, "RandomStream",
                           "A policy's own random numbers, keyed by seed, trial and its name.")
      .def("uniform", &RandomStream::uniform, "Uniform on [0, 1).")
      .def(
          "index_below",
          [](RandomStream& random, std::int64_t count) {
            if (count < 1) throw py::value_error("count must be at least 1");
            return random.index_below(count);
          },
          py::arg("count"), "Uniform on 0 … count − 1.")
      .def(
          "generator",
          [](RandomStream& random) {
            const std::vector<std::uint64_t> seed{random(), random()};
            return py::module_::import("numpy.random").attr("default_rng")(seed);
          },
          "A NumPy generator, seeded from this stream.");
}

double checked_lindley_reward(double a, double b) {
  if (a > 0 && b > 0) return lindley_reward(a, b);
  throw py::value_error("a and b must be above 0");
}

}  // namespace
}  // namespace sortie

PYBIND11_MODULE(_core, module) {
  using namespace sortie;
  py::register_local_exception_translator(translate);
  module.attr("version") = version();
  module.attr("Situation") = situation_type();
  bind_random_stream(module);
  bind_known_map(module);
  bind_components(module);
  bind_metrics(module);
  bind_stepping(module);

  py::class_<Scenario>(module, "Scenario")
      .def(py::init([](const py::dict& tree) { return Scenario(to_value(tree), ""); }))
      .def(py::init(&load_scenario))
      .def("folder", [](const Scenario& self) { return self.folder().string(); })
      .def("set", [](Scenario& self, const std::string& key, const py::object& plain) {
        self.set(key, to_value(plain));
      });

  module.def("run", run);
  module.def("table", table);
  module.def("comparisons", comparisons);
  module.def("report", report);
  module.def("trace", trace);
  module.def("conform", conform);
  module.def("command_line", command_line);
  module.def("load_plug_in", [](const std::string& file) { load_plug_in(file); });
  module.def("label", [](const py::object& plain) { return to_label(to_value(plain)); });
  module.def("catalog",
             [](const std::string& folder) { return to_json(Store(folder).catalog().to_value()); });
  module.def("lindley_reward", checked_lindley_reward, py::arg("a"), py::arg("b"),
             "The information, in nats, expected of one more sample under a Beta(a, b) belief.");
}
