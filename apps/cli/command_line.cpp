#include "apps/cli/command_line.hpp"

#include <algorithm>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "apps/cli/commands.hpp"
#include "apps/cli/signals.hpp"
#include "scenarios/loading/plug_ins.hpp"
#include "sim/config/errors.hpp"
#include "sim/system/build.hpp"

namespace sortie {
namespace {

using Command = void (*)(const Arguments&);

class Parser {
 public:
  Parser() {
    app_.set_version_flag("--version", fmt::format("sortie {}", build_identity()));
    app_.require_subcommand(0, 1);
    add_study_commands();
    add_plan_command();
    add_result_commands();
    add_reference_commands();
    for (const char* name : {"run", "check", "trace", "plan", "compare", "report", "new", "list",
                             "describe", "conform"}) {
      add_repeated(*app_.get_subcommand(name), "--plugin", arguments_.plug_ins, "FILE",
                   "Adds this plug-in's policies, environments, metrics and worlds.");
    }
  }

  int run(std::vector<std::string> words, const std::function<void(const std::string&)>& load) {
    if (words.empty()) throw InputError("give a command\n\n" + app_.help());
    const std::string& first = words.front();
    if (!first.starts_with('-') && !std::ranges::contains(names_, first)) {
      throw InputError(fmt::format("unknown command `{}`. {}", first, suggestion(first, names_)));
    }
    try {
      std::ranges::reverse(words);  // CLI11 reads them from the back.
      app_.parse(words);
    } catch (const CLI::Success& request) {
      return app_.exit(request);
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{}\nAdd --help to see what is allowed.", error.what()));
    }
    if (command_ == nullptr) throw InputError("give a command\n\n" + app_.help());
    for (const std::string& file : arguments_.plug_ins) load(file);
    command_(arguments_);
    return 0;
  }

 private:
  CLI::App& add(const char* name, const char* help, Command command) {
    names_.emplace_back(name);
    return *app_.add_subcommand(name, help)->callback([this, command] { command_ = command; });
  }

  static void add_repeated(CLI::App& app, const char* flag, std::vector<std::string>& values,
                           const char* form, const char* help) {
    app.add_option(flag, values, help)->type_name(form)->allow_extra_args(false);
  }

  void add_scenario_flags(CLI::App& app) {
    app.add_option(
           "FILE", arguments_.source,
           "A scenario, a folder of results that holds one, or a name from `sortie examples`.")
        ->required();
    app.add_option("--trials", arguments_.trials, "Overrides the scenario's.")->type_name("N");
    app.add_option("--seed", arguments_.seed, "Overrides the scenario's.")->type_name("N");
    add_repeated(app, "--set", arguments_.settings, "KEY=VALUE",
                 "Overrides a key, pins a swept one, or picks a case.");
  }

  void add_folder(CLI::App& app) {
    app.add_option("DIR", arguments_.source, "A folder of results.")->required();
  }

  void add_question_flags(CLI::App& app) {
    ComparisonRequest& request = arguments_.comparison;
    add_folder(app);
    app.add_option("--by", request.by, "policy, case or a swept key; the scenario's by default.")
        ->type_name("KEY");
    app.add_option("--baseline", request.baseline, "What the others are compared with.")
        ->type_name("VALUE");
    app.add_option("--metric", request.metric, "The scenario's by default.")->type_name("NAME");
    add_repeated(app, "--where", request.where, "KEY=VALUE", "Keep only these missions.");
    app.add_option("--select", request.select, "Tune this key on even trials; report odd ones.")
        ->type_name("KEY");
  }

  void add_study_commands() {
    CLI::App& run =
        add("run", "Run the missions that a folder lacks, and compare the policies.", run_command);
    add_scenario_flags(run);
    run.add_option("--out", arguments_.out, "Where results go; results/NAME by default.")
        ->type_name("DIR");
    run.add_option("--threads", arguments_.threads, "Every core by default.")
        ->check(CLI::Range(1, 4096));
    run.add_option("--shard", arguments_.shard,
                   "Run share I of N, from 0; auto under Slurm or mpirun.")
        ->type_name("I/N");
    add_repeated(run, "--redo", arguments_.redo, "POLICY", "Replace this policy's stored results.");
    run.add_flag("--no-report", arguments_.no_report, "Leave out report.html and the figures.");

    add_scenario_flags(
        add("check", "Validate a scenario, and say what it read and would run.", check_command));

    CLI::App& trace = add("trace", "Replay one mission, event by event.", trace_command);
    trace.add_option("SOURCE", arguments_.source, "A scenario, or a folder of results.")
        ->required();
    trace.add_option("--policy", arguments_.policy, "Whose mission.")->required();
    trace.add_option("--trial", arguments_.trial, "0 by default.")
        ->check(CLI::Range(0, 999'999'999));
    add_repeated(trace, "--set", arguments_.settings, "KEY=VALUE",
                 "Picks a swept value or a case; the first by default.");
    trace.add_option("--format", arguments_.format)->check(CLI::IsMember({"table", "jsonl"}));
  }

  void add_plan_command() {
    CLI::App& plan =
        add("plan", "Print what a policy would measure next, in a real scan or on a real map.",
            plan_command);
    plan.add_option("SCENARIO", arguments_.source, "Its raster is taken as the real quick scan.")
        ->required();
    plan.add_option("--policy", arguments_.policy, "One of the scenario's, or any type.")
        ->required();
    plan.add_option("--readings", arguments_.readings, "A table of what has been measured so far.")
        ->type_name("FILE");
    plan.add_option("--count", arguments_.count,
                    "At most this many picks; else all that the budgets allow.")
        ->check(CLI::Range(1, 999'999'999));
    plan.add_option("--format", arguments_.format)->check(CLI::IsMember({"csv", "geojson"}));
    plan.add_option("--figure", arguments_.figure, "Draws the plan, as .svg or .pdf.")
        ->type_name("FILE");
    plan.add_option("--trial", arguments_.trial, "Decides the policy's random draws; 0 by default.")
        ->check(CLI::Range(0, 999'999'999));
    add_repeated(plan, "--set", arguments_.settings, "KEY=VALUE",
                 "Overrides a key, pins a swept one, or picks a case.");
  }

  void add_result_commands() {
    CLI::App& compare =
        add("compare", "Compare policies, cases or the values of a swept key.", compare_command);
    add_question_flags(compare);
    compare.add_option("--format", arguments_.format)->check(CLI::IsMember({"table", "csv"}));

    add_question_flags(add("report", "Write report.html and the figures.", report_command));

    CLI::App& output = add("export", "Print results as CSV.", export_command);
    add_folder(output);
    output
        .add_option("--table", arguments_.table,
                    "missions (the default), summary, comparisons, or one of the world's, such as "
                    "checkpoints.")
        ->type_name("NAME");

    CLI::App& merge = add("merge", "Join the shards of a study.", merge_command);
    merge.add_option("DIR", arguments_.folders, "Folders that hold shards.")->required();
    merge.add_option("--out", arguments_.out, "Where the whole study goes.")
        ->type_name("DIR")
        ->required();
  }

  void add_reference_commands() {
    add("new", "Print a commented, runnable scenario.", new_command)
        .add_option("KIND", arguments_.name, "Without one, the kinds are listed.");
    add("list", "List the policies, environments and metrics.", list_command)
        .add_flag("--markdown", arguments_.markdown, "With all their options, as a page.");
    add("describe", "Show the options, defaults and source of one of them.", describe_command)
        .add_option("NAME", arguments_.name,
                    "A name from `sortie list`, or a table such as mission.")
        ->required();
    add("examples", "List the scenarios that come with Sortie.", examples_command);

    CLI::App& conform =
        add("conform", "Test that a policy keeps the rules that all must.", conform_command);
    conform.add_option("NAME", arguments_.name, "A policy type.")->required();
    add_repeated(conform, "--set", arguments_.settings, "OPTION=VALUE", "Sets one of its options.");
  }

  CLI::App app_{"Sortie: which sampling policy brings back the most science?", "sortie"};
  std::vector<std::string> names_;
  Arguments arguments_;
  Command command_ = nullptr;
};

int complain(const char* message, int status) {
  std::fprintf(stderr, "sortie: %s\n", message);
  return status;
}

}  // namespace

int run_command_line(std::vector<std::string> words) {
  return run_command_line(std::move(words), load_plug_in);
}

int run_command_line(std::vector<std::string> words,
                     const std::function<void(const std::string&)>& load) try {
  handle_signals();
  const int status = Parser().run(std::move(words), load);
  flush_output();
  return status;
} catch (const InputError& error) {
  return complain(error.what(), 2);
} catch (const Interrupted&) {
  return complain("interrupted. Finished missions are stored; run again to go on.",
                  interrupted_status);
} catch (const std::bad_alloc&) {
  return complain("out of memory", 1);
} catch (const std::exception& error) {
  return complain(error.what(), 1);
}

}  // namespace sortie
