// The [analysis] keys and the result tables of the worlds that transect policies run in.
#pragma once

#include <vector>

#include "sim/kernel/checkpoints.hpp"
#include "sim/metric.hpp"
#include "sim/study_options.hpp"
#include "sim/transect/record.hpp"

namespace sortie {

struct TransectAnalysis : AnalysisOptions {
  std::vector<Ticks> checkpoints;
  double hoeffding_delta = 0.05;
  Scorecard<TransectRecord> scorecard;

  void declare(Declarations& options) {
    AnalysisOptions::declare(options);
    options.add("checkpoints", checkpoints, "Times at which the metrics are also stored.");
    options.add("hoeffding_delta", hoeffding_delta, "The chance of exceeding Hoeffding's bound.")
        .above(0)
        .below(1);
  }

  void prepare() { put_in_order(checkpoints); }
};

enum TransectTable { missions_table, checkpoints_table, alarms_table };

inline std::vector<TableLayout> transect_tables(std::vector<Column> metrics) {
  std::vector<TableLayout> tables(3);
  tables[checkpoints_table] = checkpoint_table("s", metrics);
  tables[missions_table] = {"missions", std::move(metrics)};
  tables[alarms_table] = {"alarms", {{"time", "s"}, {"false_alarm"}}};
  return tables;
}

inline void list_alarms(const TransectRecord& record, MissionRows& rows) {
  for (std::size_t i = 0; i < record.alarms.size(); ++i) {
    rows[alarms_table].push_back(to_seconds(record.alarms[i]));
    rows[alarms_table].push_back(i < record.false_alarms ? 1 : 0);
  }
}

}  // namespace sortie
