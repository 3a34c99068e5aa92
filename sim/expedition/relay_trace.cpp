#include "sim/expedition/relay_trace.hpp"

#include <algorithm>

namespace sortie {

RelayTrace::RelayTrace(const ExpeditionPlan& plan, const ExpeditionLog& log, const Link& link,
                       Trace& whole)
    : plan_(plan),
      log_(log),
      link_(link),
      whole_(whole),
      rovers_([this](Value event) {
        catch_up(link_.engine().now());
        whole_.write(std::move(event));
      }),
      pass_(plan.relay->passes.from(Ticks(0))) {}

void RelayTrace::catch_up(Ticks time) {
  for (const Delivery& delivery : reader_.read(link_, time)) {
    write_passes(delivery.time);
    const RoverLog& rover = log_.rovers[delivery.sender];
    const Product& product = rover.products[rover.queued[delivery.piece]];
    Tracer(&whole_, delivery.sender + 1).record(delivery.time, "downlink", [&](Event& event) {
      event.site = product.site;
      event.detail = Value::Table{{"product", Product::kind_names[product.kind]},
                                  {"bytes", product.bytes},
                                  {"arrives", to_seconds(delivery.time + plan_.light_time())}};
    });
  }
  write_passes(time);
}

void RelayTrace::write_passes(Ticks time) {
  while (pass_.start < plan_.deadline) {
    const Ticks edge = is_in_view_ ? std::min(pass_.end, plan_.deadline) : pass_.start;
    if (edge > time) return;
    is_in_view_ = !is_in_view_;
    Tracer(&whole_).record(edge, is_in_view_ ? "pass_start" : "pass_end");
    if (!is_in_view_) pass_ = plan_.relay->passes.from(pass_.end);
  }
}

}  // namespace sortie
