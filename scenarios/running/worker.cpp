#include "scenarios/running/worker.hpp"

#include <csignal>
#include <iostream>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenarios/loading/plug_ins.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/installation.hpp"

namespace sortie {
namespace {

/// `Trace::unlimited`, as a number that a double holds.
constexpr std::size_t no_limit = std::size_t{1} << 53;

/// Each plug-in's checksum, by file.
Value list_plug_ins() {
  Value::Table files;
  for (const PlugIn& plug_in : loaded_plug_ins()) files.push_back({plug_in.file, plug_in.checksum});
  return files;
}

void load_plug_ins(const Value& files) {
  for (const Value::Field& file : files.table()) {
    if (load_plug_in(file.key).checksum == file.value.text()) continue;
    throw InputError("the plug-in " + file.key + " has changed since the run began");
  }
}

std::string to_line(Value::Table message) { return to_json(std::move(message)) + "\n"; }

class RemoteSimulator final : public Simulator {
 public:
  RemoteSimulator(ChildProcess& process, std::size_t point) : process_(process), point_(point) {}

  void run(const Mission& mission, MissionRows& rows) override {
    const Value limit =
        mission.trace != nullptr ? std::min(mission.trace->limit(), no_limit) : Value();
    process_.write(to_line({{"point", point_},
                            {"policy", mission.policy},
                            {"trial", mission.trial},
                            {"trace_limit", limit}}));
    while (const std::optional<std::string> line = process_.read_line()) {
      const Value reply = from_json(*line);
      if (const Value* event = reply.find("event")) {
        mission.trace->write(*event);
      } else if (const Value* error = reply.find("error")) {
        if (reply["is_bad_input"] == true) throw InputError(error->text());
        throw std::runtime_error(error->text());
      } else {
        return append(reply["rows"].list(), rows);
      }
    }
    throw std::runtime_error("the SimGrid worker " + process_.wait());
  }

 private:
  static void append(const Value::List& tables, MissionRows& rows) {
    for (std::size_t table = 0; table < rows.size(); ++table) {
      for (const Value& value : tables.at(table).list()) {
        rows[table].push_back(value.is_null() ? missing : value.number());
      }
    }
  }

  ChildProcess& process_;
  std::size_t point_;
};

// Replies go back through the socket that is our standard input.
void reply(Value::Table message) { send_all(STDIN_FILENO, to_line(std::move(message))); }

void reply_with(const std::exception& error) {
  reply({{"error", error.what()},
         {"is_bad_input", dynamic_cast<const InputError*>(&error) != nullptr}});
}

void answer(const Study& study, const Value& request, Engine& engine) try {
  const auto number = [&](const char* key) {
    return static_cast<std::size_t>(request[key].number());
  };
  std::optional<Trace> trace;
  if (!request["trace_limit"].is_null()) {
    trace.emplace([](Value event) { reply({{"event", std::move(event)}}); },
                  number("trace_limit") == no_limit ? Trace::unlimited : number("trace_limit"));
  }
  MissionRows rows(study.catalog().tables.size());
  study.at(number("point"))
      .simulator()
      ->run({number("policy"), static_cast<std::uint32_t>(number("trial")), engine,
             trace ? &*trace : nullptr},
            rows);
  Value::List tables;
  for (const std::vector<double>& table : rows) tables.push_back(Value::list_of(table));
  reply({{"rows", std::move(tables)}});
} catch (const std::exception& error) {
  reply_with(error);
}

/// The worker reads the files anew, and they must be those that the run began with.
Study load_study(const Value& greeting) try {
  load_plug_ins(greeting["plug_ins"]);
  InputFiles::Checksums inputs;
  if (const Value* known = greeting.find("inputs")) {
    for (const Value::Field& file : known->table()) inputs[file.key] = file.value.text();
  }
  return Study(Scenario(greeting["scenario"], greeting["folder"].text()), {std::move(inputs)});
} catch (const std::exception& error) {
  for (std::string request; std::getline(std::cin, request);) reply_with(error);
  throw;
}

}  // namespace

Worker::Worker(const Study& study) : process_({worker_program()}) {
  Value::Table inputs;
  for (const auto& [name, checksum] : study.catalog().inputs) inputs.push_back({name, checksum});
  process_.write(to_line({{"scenario", study.scenario().tree()},
                          {"folder", study.scenario().folder().string()},
                          {"inputs", std::move(inputs)},
                          {"plug_ins", list_plug_ins()}}));
}

std::unique_ptr<Simulator> Worker::simulator(std::size_t point) {
  return std::make_unique<RemoteSimulator>(process_, point);
}

void serve_missions(const std::function<std::unique_ptr<Engine>()>& make_engine) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // What a policy prints must not reach the socket.
  std::string line;
  if (!std::getline(std::cin, line)) return;
  const Study study = load_study(from_json(line));
  // Each mission's process gets an unused copy. None is destroyed: SimGrid is slow to take down.
  Engine& engine = *make_engine().release();

  while (std::getline(std::cin, line)) {
    const pid_t mission = fork();
    if (mission < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
    if (mission == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      answer(study, from_json(line), engine);
      _exit(0);
    }
    int status = 0;
    waitpid(mission, &status, 0);
    if (status != 0) reply({{"error", "its SimGrid process " + describe_exit(status)}});
  }
}

}  // namespace sortie
