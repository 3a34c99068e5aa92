// A metric scores the record of a mission with one number. Each one registered for a world becomes
// a column of that world's results, in order of registration.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "sim/system/input_files.hpp"
#include "sim/config/registry.hpp"
#include "sim/results.hpp"

namespace sortie {

struct MetricColumn : Component {
  Column column;
};

template <class Record>
struct Metric : MetricColumn {
  std::function<double(const Record&)> measure;
};

/// The metric behind a registry entry of that role.
inline std::shared_ptr<const MetricColumn> metric_of(const Entry& entry) {
  const Value nothing;
  Value resolved;
  InputFiles files({});
  return std::static_pointer_cast<const MetricColumn>(
      entry.configure({nothing, ""}, files, resolved));
}

/// The measure of a registered metric, for a mission that is part of a larger one.
template <class Record>
std::function<double(const Record&)> measure_of(std::string_view name) {
  const Entry& entry = *Registry::instance().find(Role::metric, name, Record::family);
  return std::static_pointer_cast<const Metric<Record>>(metric_of(entry))->measure;
}

/// Registers a metric for the world that `Record::family` names.
template <class Record>
struct RegisterMetric {
  RegisterMetric(const Column& column, std::string summary,
                 std::function<double(const Record&)> measure) {
    auto metric = std::make_shared<Metric<Record>>();
    metric->column = column;
    metric->measure = std::move(measure);
    Registry::instance().add({Role::metric,
                              Record::family,
                              {column.name, std::move(summary)},
                              {},
                              [metric](const Section&, InputFiles&, Value&) { return metric; }});
  }
};

/// All the metrics of one world.
template <class Record>
class Scorecard {
 public:
  Scorecard() {
    for (const Entry* entry : Registry::instance().all(Role::metric, Record::family)) {
      metrics_.push_back(std::static_pointer_cast<const Metric<Record>>(metric_of(*entry)));
    }
  }

  std::vector<Column> columns() const {
    std::vector<Column> columns;
    for (const auto& metric : metrics_) columns.push_back(metric->column);
    return columns;
  }

  /// Appends one value per column.
  void score(const Record& record, std::vector<double>& row) const {
    for (const auto& metric : metrics_) row.push_back(metric->measure(record));
  }

 private:
  std::vector<std::shared_ptr<const Metric<Record>>> metrics_;
};

}  // namespace sortie
