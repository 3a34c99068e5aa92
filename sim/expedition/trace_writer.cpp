#include "sim/expedition/trace_writer.hpp"

#include <algorithm>
#include <string>

namespace sortie {
namespace {

/// Turns one entry into an event.
struct Teller {
  const ExpeditionPlan& plan;
  const ExpeditionLog& log;
  std::size_t rover;  ///< From 1. The relay is 0.
  Ticks time;

  Event start(std::string kind) const {
    return {time, std::move(kind), rover == 0 ? "" : std::to_string(rover)};
  }

  Event start(std::string kind, const Product& product) const {
    Event event = start(std::move(kind));
    event.site = plan.map->grid.index(product.cell);
    return event;
  }

  void add_reading(const Product& sample, Event& event) const {
    event.cue = plan.map->classes[sample.label];
    event.reading = sample.success ? 1 : 0;
  }

  Value operator()(const char* kind) const { return start(kind).to_value(); }

  Value operator()(const RoverObserver::Visit& visit) const {
    const MapGrid& grid = plan.map->grid;
    Event event = start("decision");
    event.site = grid.index(visit.cell);
    event.cue = plan.map->classes[visit.label];
    event.score = visit.decision.score;
    event.threshold = visit.decision.threshold;
    event.decision = visit.decision.sample ? "sample" : "pass";
    event.time_left = plan.deadline - time;
    if (visit.samples_left != unlimited_samples) event.samples_left = visit.samples_left;
    event.detail =
        Value::Table{{"x", grid.x.place(visit.cell.column)}, {"y", grid.y.place(visit.cell.row)}};
    return event.to_value();
  }

  Value operator()(RoverObserver::News news) const {
    const Product& sample = log.rovers[news.rover].products[news.product];
    Event event = start("news", sample);
    add_reading(sample, event);
    event.detail.field("from") = std::to_string(news.rover + 1);
    return event.to_value();
  }

  Value operator()(Diary::Wait wait) const {
    Event event = start("wait");
    event.detail.field("for") = wait.activity == Activity::ground_wait ? "ground" : "storage";
    event.detail.field("since") = to_seconds(wait.since);
    return event.to_value();
  }

  Value operator()(Diary::Handling handling) const {
    constexpr std::array names_when_made{"reading", "raster_stop", "request"};
    const Product& product = log.rovers[rover - 1].products[handling.product];
    Event event = start(names_when_made[product.kind], product);
    if (handling.step != Diary::Handling::made) {
      event.kind = handling.step == Diary::Handling::sent ? "downlink" : "drop";
      event.detail.field("product") = Product::kind_names[product.kind];
    } else if (product.kind == Product::sample) {
      add_reading(product, event);
    }
    event.detail.field("bytes") = product.bytes;
    if (handling.step == Diary::Handling::sent) {
      event.detail.field("arrives") = to_seconds(time + plan.light_time());
    }
    return event.to_value();
  }

  Value operator()(Value scan_event) const {
    scan_event.field("event") = "raster_" + scan_event["event"].text();
    return scan_event;
  }
};

}  // namespace

void Diary::spent(Activity activity, Interval time) {
  if (activity == Activity::ground_wait || activity == Activity::storage_wait) {
    entries_.push_back({time.end, Wait{activity, time.start}});
  }
}

void Diary::made(const Product& product, std::size_t index) {
  entries_.push_back({product.made, Handling{Handling::made, index}});
}

void Diary::dropped(Ticks time, std::size_t index) {
  entries_.push_back({time, Handling{Handling::dropped, index}});
}

void Diary::sent(Ticks time, std::size_t index) {
  entries_.push_back({time, Handling{Handling::sent, index}});
}

Trace* Diary::scan_trace() {
  return &scan_trace_.emplace([this](Value event) {
    const Ticks time = to_ticks(event["time"].number());
    entries_.push_back({time, std::move(event)});
  });
}

void tell_story(const ExpeditionPlan& plan, const ExpeditionLog& log,
                std::span<const Diary> diaries, Trace& trace) {
  Diary relay;
  if (plan.relay) {
    plan.relay->passes.each_before(plan.deadline, [&](Interval pass) {
      relay.noted(pass.start, "pass_start");
      relay.noted(pass.end, "pass_end");
    });
  }
  struct Line {
    Ticks time;
    std::size_t rover;
    const Diary::Entry* entry;
  };
  std::vector<Line> lines;
  for (std::size_t rover = 0; rover <= diaries.size(); ++rover) {
    for (const Diary::Entry& entry : (rover == 0 ? relay : diaries[rover - 1]).entries()) {
      lines.push_back({entry.time, rover, &entry});
    }
  }
  std::ranges::stable_sort(lines, {}, &Line::time);
  for (const Line& line : lines) {
    trace.forward(std::visit(Teller{plan, log, line.rover, line.time}, line.entry->what));
  }
}

}  // namespace sortie
