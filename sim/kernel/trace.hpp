// A mission told event by event, for `sortie trace` and for the example that a report shows.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "sim/config/value.hpp"
#include "sim/kernel/budget.hpp"

namespace sortie {

/// Fields that do not apply stay empty or `missing`.
struct Event {
  Ticks time{0};
  std::string kind;  ///< "decision", "reading", "alarm", "change", …
  std::string rover = {};
  std::optional<std::int64_t> site = {};
  Value cue = {};
  double score = missing;
  double threshold = missing;
  std::string decision = {};  ///< "sample", "pass" or "forced".
  Value reading = {};
  std::optional<Ticks> time_left = {};
  std::optional<std::int64_t> samples_left = {};
  Value detail = {};  ///< A table of whatever else this kind of event has to say.

  void set_budget(const Budget& budget);

  /// A table of the fields that apply, with times in seconds.
  Value to_value() const;
};

/// Where a traced mission sends its events, as tables.
class Trace {
 public:
  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

  /// Keeps the first `limit` events of each topic, so that routine ones never crowd out rare ones.
  explicit Trace(std::function<void(Value)> sink, std::size_t limit = unlimited)
      : sink_(std::move(sink)), limit_(limit) {}

  /// Counts an event of that topic, and says whether it is to be written.
  bool admits(std::string_view topic);
  void write(Value event) const { sink_(std::move(event)); }

  std::size_t limit() const { return limit_; }

 private:
  std::function<void(Value)> sink_;
  std::size_t limit_;
  std::vector<std::pair<std::string, std::size_t>> counts_;
};

/// How an actor tells of its events. It builds one only if it is wanted, and `fill` then completes
/// it.
class Tracer {
 public:
  /// `trace` is null when nobody is watching. Rovers are numbered from 1, where there are several.
  explicit Tracer(Trace* trace = nullptr, std::uint32_t rover = 0) : trace_(trace), rover_(rover) {}

  bool is_watched() const { return trace_ != nullptr; }
  /// Whether every event is wanted, and not just an example of bounded size.
  bool wants_all() const { return is_watched() && trace_->limit() == Trace::unlimited; }

  /// For a part of the mission, whose kinds of event all begin with `prefix`.
  Tracer within(const char* prefix) const {
    Tracer part = *this;
    part.prefix_ = prefix;
    return part;
  }

  template <class Fill>
  void record(Ticks time, const char* kind, const Fill& fill) const {
    if (is_watched()) [[unlikely]]
      write(time, kind, kind, fill);
  }
  void record(Ticks time, const char* kind) const {
    record(time, kind, [](Event& /*event*/) {});
  }

  /// `is_forced` says that the mission takes a sample, whatever the policy decided.
  template <class Fill>
  void record_decision(Ticks time, const Decision& decision, const Budget& budget, const Fill& fill,
                       bool is_forced = false) const {
    if (!is_watched()) [[likely]]
      return;
    const char* outcome = is_forced ? "forced" : (decision.sample ? "sample" : "pass");
    write(time, "decision", outcome, [&](Event& event) {
      event.score = decision.score;
      event.threshold = decision.threshold;
      event.decision = outcome;
      event.set_budget(budget);
      fill(event);
    });
  }

 private:
  void write(Ticks time, const char* kind, const char* topic,
             const std::function<void(Event&)>& fill) const;

  Trace* trace_;
  std::uint32_t rover_;
  const char* prefix_ = "";
};

}  // namespace sortie
