// A mission told event by event, for `sortie trace` and for the example that a report shows.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "sim/results.hpp"
#include "sim/time.hpp"
#include "sim/config/value.hpp"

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

  /// Records the Event that `make` returns; past the topic's limit, does not even build it.
  template <class Make>
  void record(std::string_view topic, const Make& make) {
    if (admits(topic)) sink_(make().to_value());
  }

  /// Passes on an event that a trace with the same limit has admitted.
  void forward(Value event) const { sink_(std::move(event)); }

  std::size_t limit() const { return limit_; }

 private:
  bool admits(std::string_view topic);

  std::function<void(Value)> sink_;
  std::size_t limit_;
  std::vector<std::pair<std::string, std::size_t>> counts_;
};

}  // namespace sortie
