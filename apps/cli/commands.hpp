// What each command does. Data goes to standard output, and messages to standard error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/statistics/comparison.hpp"

namespace sortie {

/// The flags of all commands. Text that is empty was not given.
struct Arguments {
  std::string source;
  std::vector<std::string> folders;
  std::string out;
  std::string trials;
  std::string seed;
  std::vector<std::string> settings;
  unsigned threads = 0;
  std::string shard;
  std::vector<std::string> redo;
  bool no_report = false;
  std::string policy;
  std::uint32_t trial = 0;
  std::string format = "table";
  std::string readings;
  std::size_t count = std::numeric_limits<std::size_t>::max();
  std::string figure;
  ComparisonRequest comparison;
  std::string table = "missions";
  std::string name;
  bool markdown = false;
  std::vector<std::string> plug_ins;
};

class Scenario;

/// A folder of results stands for the scenario that it holds.
Scenario load_scenario(const std::string& source);
/// With the changes that the flags ask for.
Scenario given_scenario(const Arguments& arguments);

void run_command(const Arguments& arguments);
void check_command(const Arguments& arguments);
void trace_command(const Arguments& arguments);
void plan_command(const Arguments& arguments);
void compare_command(const Arguments& arguments);
void report_command(const Arguments& arguments);
void export_command(const Arguments& arguments);
void merge_command(const Arguments& arguments);
void new_command(const Arguments& arguments);
void list_command(const Arguments& arguments);
void describe_command(const Arguments& arguments);
void examples_command(const Arguments& arguments);
void conform_command(const Arguments& arguments);

/// Throws if any of the output could not be written.
void flush_output();

}  // namespace sortie
