// A metric scores the record of a mission with one number. Each one registered for a world becomes
// a column of that world's results, in order of registration.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "sim/config/registry.hpp"
#include "sim/input_files.hpp"
#include "sim/results.hpp"

namespace sortie {

/// What the registry holds. `measure` takes the record of the metric's world.
struct Metric {
  Column column;
  std::function<double(const void* record)> measure;
};

/// Throws an InputError if that world has no such metric.
const Metric& find_metric(std::string_view name, std::string_view world);

/// The measure of a registered metric, for a mission that is part of a larger one.
template <class Record>
std::function<double(const Record&)> measure_of(std::string_view name) {
  return [measure = find_metric(name, Record::family).measure](const Record& record) {
    return measure(&record);
  };
}

/// Registers a metric for the world that `Record::family` names.
template <class Record>
struct RegisterMetric {
  /// `measure` takes a Record and returns a number.
  template <class Measure>
  RegisterMetric(const Column& column, std::string summary, Measure measure) {
    Metric metric{column, [measure = std::move(measure)](const void* record) mutable -> double {
                    return std::invoke(measure, *static_cast<const Record*>(record));
                  }};
    Registry::instance().add(Entry::holding(Role::metric, Record::family,
                                            {column.name, std::move(summary)}, std::move(metric)));
  }
};

/// All the metrics of one world.
template <class Record>
class Scorecard {
 public:
  Scorecard() {
    for (const Entry* entry : Registry::instance().all(Role::metric, Record::family)) {
      metrics_.push_back(std::static_pointer_cast<const Metric>(entry->object));
    }
  }

  std::vector<Column> columns() const {
    std::vector<Column> columns;
    columns.reserve(metrics_.size());
    for (const auto& metric : metrics_) columns.push_back(metric->column);
    return columns;
  }

  /// Appends one value per column.
  void score(const Record& record, std::vector<double>& row) const {
    for (const auto& metric : metrics_) row.push_back(metric->measure(&record));
  }

 private:
  std::vector<std::shared_ptr<const Metric>> metrics_;
};

}  // namespace sortie
