#include "apps/cli/commands.hpp"

#include <cerrno>
#include <system_error>

#include <fmt/format.h>

#include "analysis/report/report.hpp"
#include "analysis/report/report_files.hpp"
#include "analysis/store/merge.hpp"
#include "analysis/tables/comparison_text.hpp"
#include "analysis/tables/export.hpp"
#include "analysis/tables/trace_table.hpp"
#include "apps/cli/progress_bar.hpp"
#include "apps/cli/signals.hpp"
#include "scenarios/conformance/conformance.hpp"
#include "scenarios/loading/reference.hpp"
#include "scenarios/loading/toml_reader.hpp"
#include "scenarios/running/replay.hpp"
#include "scenarios/running/runner.hpp"
#include "scenarios/running/shard_choice.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/installation.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

void print(std::string_view text) { fmt::print("{}", text); }

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "{}\n", warning);
}

void print_comparisons(const std::vector<Comparison>& comparisons) {
  for (const Comparison& comparison : comparisons) {
    fmt::print("{}{}", &comparison == comparisons.data() ? "" : "\n", to_text(comparison));
  }
}

/// What a run or a merge ends with.
void print_verdicts(const fs::path& folder) {
  Store whole(folder);
  warn(write_summary(whole));
  const std::size_t missions = whole.catalog().missions();
  const Store asked = std::move(whole).as_asked();
  const Catalog& catalog = asked.catalog();
  if (missions > catalog.missions()) {
    fmt::print(stderr,
               "The folder holds more than this run asked for. The rest stays stored and exported, "
               "and is left out of the verdict.\n");
  }
  if (!catalog.title().empty()) fmt::print("{}\n", catalog.title());
  for (const std::string& note : catalog.notes) fmt::print("  {}\n", note);
  if (!catalog.notes.empty()) print("\n");
  print_comparisons(verdicts(asked));
  flush_output();
}

void report(const fs::path& folder, const ComparisonRequest& question = {}) {
  const WrittenReport written = write_report(folder, question);
  warn(written.warnings);
  fmt::print(stderr, "The report is {}\n", written.page.string());
}

fs::path default_out(const fs::path& source) {
  return fs::is_directory(source) ? source : "results" / source.stem();
}

RunSummary run_with_progress(const Study& study, RunOptions options) {
  ProgressBar bar;
  GracefulStop stop;
  options.watch = [&](const Progress& progress) {
    stop.poll();
    bar.show(progress);
  };
  RunSummary summary = run_study(study, options);
  stop.poll();
  return summary;
}

}  // namespace

Scenario load_scenario(const std::string& source) {
  if (!fs::is_directory(source)) return Scenario::from_file(source);
  const Store store(source);
  return {store.catalog().asked(), store.catalog().folder};
}

Scenario given_scenario(const Arguments& arguments) {
  Scenario scenario = load_scenario(arguments.source);
  if (!arguments.trials.empty())
    scenario.set("trials", parse_argument(arguments.trials, "--trials"));
  if (!arguments.seed.empty()) scenario.set("seed", parse_argument(arguments.seed, "--seed"));
  for (const std::string& setting : arguments.settings) scenario.set(setting);
  return scenario;
}

void run_command(const Arguments& arguments) {
  parse_shard(arguments.shard);  // Refuses a bad one before the scenario, which may load slowly.
  const Study study(given_scenario(arguments));
  const fs::path out =
      arguments.out.empty() ? default_out(arguments.source) : fs::path(arguments.out);
  RunOptions options{out, arguments.threads, arguments.shard, arguments.redo};
  std::error_code no_out_yet;
  options.fills_gaps = fs::equivalent(arguments.source, out, no_out_yet);
  const RunSummary summary = run_with_progress(study, options);
  fmt::print(stderr, "Ran {}. Results are in {}\n", counted(summary.missions_run, "new mission"),
             summary.folder.string());
  if (summary.folder != out) return;  // One shard.
  print_verdicts(summary.folder);
  if (!arguments.no_report) report(summary.folder);
}

void check_command(const Arguments& arguments) {
  print(describe_study(Study(given_scenario(arguments))));
}

void trace_command(const Arguments& arguments) {
  const Replay replay(arguments.source, {arguments.policy, arguments.trial, arguments.settings});
  if (const Grid& grid = replay.catalog().grid(); !grid.axes().empty()) {
    fmt::print(stderr, "At {}\n", grid.label(0));
  }
  if (arguments.format == "jsonl") {
    return replay.run([](const Value& event) { fmt::print("{}\n", to_json(event)); });
  }
  if (const std::string legend = replay.legend(); !legend.empty()) warn({legend});
  TraceTable table(print);
  replay.run([&](const Value& event) { table.add(event); });
  table.flush();
}

void compare_command(const Arguments& arguments) {
  const std::vector<Comparison> comparisons =
      verdicts(Store(arguments.source).as_asked(), arguments.comparison);
  if (arguments.format == "table") return print_comparisons(comparisons);
  CsvWriter csv(print);
  export_comparisons(comparisons, csv);
  csv.flush();
  warn(all_caveats(comparisons));
}

void report_command(const Arguments& arguments) { report(arguments.source, arguments.comparison); }

void export_command(const Arguments& arguments) {
  const Store store(arguments.source);
  CsvWriter csv(print);
  export_table(store, arguments.table, csv);
  csv.flush();
  if (store.is_partial())
    fmt::print(stderr, "The study is partial: some missions are not stored.\n");
}

void merge_command(const Arguments& arguments) {
  const auto asked = [&] {
    return Store::exists(arguments.out) ? Store(arguments.out).catalog().asked() : Value();
  };
  const Value before = asked();
  const std::size_t copied = merge(
      std::vector<fs::path>(arguments.folders.begin(), arguments.folders.end()), arguments.out);
  if (copied > 0 || asked() != before) withdraw_report(arguments.out);
  fmt::print(stderr, "Copied {} into {}\n", counted(copied, "mission"), arguments.out);
  print_verdicts(arguments.out);
}

void new_command(const Arguments& arguments) {
  const Registry& registry = Registry::instance();
  if (const Entry* found = registry.find(Role::scenario_template, arguments.name)) {
    return print(found->as<std::string>());
  }
  throw InputError("give the kind of scenario. " +
                   suggestion(arguments.name, registry.names(Role::scenario_template)));
}

void list_command(const Arguments& arguments) {
  print(arguments.markdown ? reference_page() : list_components());
}

void describe_command(const Arguments& arguments) { print(describe_component(arguments.name)); }

void examples_command(const Arguments& /*arguments*/) {
  std::vector<TextRow> rows;
  for (const fs::path& file : example_scenarios()) rows.push_back({file.stem(), file});
  print(text_table(rows, "<<"));
}

void conform_command(const Arguments& arguments) {
  Scenario options(Value::Table{}, "");
  for (const std::string& setting : arguments.settings) options.set(setting);
  const std::vector<Finding> findings = check_conformance(arguments.name, options.tree());
  print(to_text(findings));
  flush_output();
  if (!all_passed(findings)) throw std::runtime_error(arguments.name + " does not conform");
}

void flush_output() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

}  // namespace sortie
