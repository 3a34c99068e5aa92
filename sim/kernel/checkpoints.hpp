// The marks, in time or in samples, at which a mission is scored on its way.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "sim/results.hpp"

namespace sortie {

/// One actor's way through them.
template <class Mark>
class Checkpoints {
 public:
  /// The marks ascend, and must outlive it.
  explicit Checkpoints(std::span<const Mark> marks = {}) : ahead_(marks) {}

  Mark next_or(Mark otherwise) const { return ahead_.empty() ? otherwise : ahead_.front(); }

  /// Visits each mark up to and including `reached` that it has not yet passed.
  template <class Visit>
  void pass(Mark reached, const Visit& visit) {
    for (; !ahead_.empty() && ahead_.front() <= reached; ahead_ = ahead_.subspan(1)) {
      visit(ahead_.front());
    }
  }

 private:
  std::span<const Mark> ahead_;
};

/// Makes marks as a user lists them ascend, without repeats.
template <class Mark>
void put_in_order(std::vector<Mark>& marks) {
  std::sort(marks.begin(), marks.end());
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
}

/// The table whose rows are a mark in that unit, and then the metrics.
inline TableLayout checkpoint_table(std::string unit, std::vector<Column> metrics) {
  metrics.insert(metrics.begin(), {"checkpoint", std::move(unit)});
  return {"checkpoints", std::move(metrics)};
}

}  // namespace sortie
