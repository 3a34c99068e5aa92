// What the built-in rover policies share: they pick one site after another, drive there, and
// measure with a set of instruments.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/expedition/policy.hpp"

namespace sortie {

struct InstrumentChoice {
  std::optional<std::string> instrument;

  void declare(Declarations& options);
  void check(const Section& table, const RoverBriefing& briefing) const;
  void check_name(const Section& table, const RoverBriefing& briefing) const;
};

/// The instruments to use at a stop: for each hidden layer and the outcome, the first that reads it
/// and has uses left. Those that read by themselves need no stop, and those for rocks are left out.
class InstrumentSet {
 public:
  /// The briefing's map and instruments must outlive it.
  InstrumentSet(const InstrumentChoice& choice, const RoverBriefing& briefing);

  bool is_empty() const { return chosen_.empty(); }
  /// If so, a stop is only a place to turn.
  bool only_reads_on_the_way() const { return readers_.empty(); }
  /// Then, the metres between readings.
  double reading_spacing() const { return spacing_; }
  bool is_exact() const;
  /// For the memo: what policies with the same instruments have in common.
  const void* identity() const { return identity_; }

  bool can_measure(std::uint32_t site) const;
  /// Those to use at the next stop, whether or not its site has a value for each.
  std::vector<std::size_t> next_used(const RoverView& view) const;
  /// With the decision on arrival.
  Ticks stop_time(const RoverView& view) const;
  /// Of stops that are a `leg` apart, in seconds, up to a time.
  Forecast::Pace pace(const RoverView& view, double leg, Ticks until) const;
  double stop_bytes(const RoverView& view) const;
  double stops_left(const RoverView& view) const;
  /// Where it only reads on the way.
  double readings_left(const RoverView& view) const;
  /// What reading on the way adds to each metre.
  double seconds_per_metre() const { return seconds_per_metre_; }

 private:
  const KnownMap& map_;
  std::span<const Instrument> instruments_;
  const void* identity_;
  Ticks decision_time_;
  std::vector<std::size_t> chosen_;
  std::vector<std::vector<std::size_t>> readers_;  ///< Of each thing to be read.
  double spacing_ = HUGE_VAL;
  double seconds_per_metre_ = 0;
};

class SiteBySite : public RoverPolicy {
 public:
  Action act(const RoverView& view) override;

 protected:
  SiteBySite(const InstrumentChoice& choice, const RoverBriefing& briefing)
      : briefing_(briefing), instruments_(choice, briefing) {}

  virtual bool has_uses_left(const RoverView& view) const {
    return instruments_.stops_left(view) > 0;
  }
  /// Where to measure next; nothing ends the mission.
  virtual std::optional<Position> next_stop(const RoverView& view) = 0;

  const Sites& sites() const { return briefing_.map.sites(); }
  const Router& router() const { return briefing_.map.router(); }
  /// Whether the rover could stop there, time apart.
  bool is_usable(std::uint32_t site, const RoverView& view) const;
  /// Whether the time left covers that drive, a stop, and the way on to a finish.
  bool has_time_for(std::uint32_t site, Ticks drive, const RoverView& view) const;

  RoverBriefing briefing_;
  InstrumentSet instruments_;

 private:
  std::vector<std::size_t> waiting_;  ///< The instruments yet to be used here, last first.
};

/// Whether a stop there would end the mission.
bool is_exit(const RoverBriefing& briefing, std::uint32_t site);

}  // namespace sortie
