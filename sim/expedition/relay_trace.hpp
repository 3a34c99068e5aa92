// Puts the relay's passes and downlinks among the events of the rovers, in order of time.
#pragma once

#include "sim/expedition/log.hpp"
#include "sim/kernel/link.hpp"
#include "sim/kernel/trace.hpp"

namespace sortie {

class RelayTrace {
 public:
  RelayTrace(const ExpeditionPlan& plan, const ExpeditionLog& log, const Link& link, Trace& whole);
  RelayTrace(const RelayTrace&) = delete;
  RelayTrace& operator=(const RelayTrace&) = delete;

  /// Where the rovers write.
  Trace& trace() { return rovers_; }

  /// Writes what the relay has done up to `time`.
  void catch_up(Ticks time);

 private:
  void write_passes(Ticks time);

  const ExpeditionPlan& plan_;
  const ExpeditionLog& log_;
  const Link& link_;
  Trace& whole_;
  Trace rovers_;
  DeliveryReader reader_;
  Interval pass_;
  bool is_in_view_ = false;
};

}  // namespace sortie
