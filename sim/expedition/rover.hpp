// One rover of an expedition. It hears the news, asks its pilot what to do, and does it, until its
// mission is over. rover.cpp has its waits and news, rover_driving.cpp its wheels, and
// rover_measuring.cpp its instruments and data.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "sim/expedition/ground.hpp"
#include "sim/expedition/real_readings.hpp"
#include "sim/expedition/relay.hpp"
#include "sim/expedition/rover_clock.hpp"
#include "sim/kernel/storage.hpp"
#include "sim/numerics/number_map.hpp"

namespace sortie {

/// What the rovers of one mission have in common.
struct Fleet {
  const ExpeditionPlan& plan;
  Ground& ground;
  Engine& engine;
  ExpeditionLog& log;
  std::optional<Relay> relay = {};
  Trace* trace = nullptr;               ///< Null unless every event is wanted.
  NumberMap<std::uint32_t> spots = {};  ///< By `spot_key`.
  std::vector<std::uint32_t> repeats =
      {};  ///< How often each spot has been sampled, where that matters.
  std::int64_t products = 0;
  NumberSet rocks_taken = {};
  RealReadings* real = nullptr;
};

/// A drive that a route lays down: into a neighbouring cell, or across the rover's own.
struct RouteStep {
  std::uint32_t site;
  std::uint32_t label;  ///< The site's.
  /// Without one, the rover takes the fastest way there.
  std::optional<Heading> heading;
  bool is_stop;  ///< Otherwise the rover only crosses it, with no decision.
  bool is_corner;
  Ticks reserve;  ///< The step is taken only if this much time is left after the decision.
};

/// Asks the ground for a plan, and waits for it.
struct AskGround {};

class Rover {
 public:
  /// `overview` may be null.
  Rover(Fleet& fleet, std::uint32_t index, Position start, RoverOverview* overview);

  /// A pilot stands between the rover and a policy. It has:
  /// - `act()`, which gives a variant of actions;
  /// - `is_deciding()`, which says that it wants the news first;
  /// - `learn(sample, is_new)`, where that is false if it has heard of the spot before.
  template <class Pilot>
  void run(Pilot& pilot) {
    while (!is_done_) {
      if (pilot.is_deciding()) listen();
      for (const auto& [sample, is_new] : heard_) pilot.learn(sample, is_new);
      heard_.clear();
      std::visit([&](const auto& action) { this->perform(action); }, pilot.act());
    }
    for (const auto& [sample, is_new] : heard_) pilot.learn(sample, is_new);
    leave_for_finish();
    clock_.run_out();
  }

  // What a pilot may ask of it.

  std::uint32_t index() const { return index_; }
  Ticks now() const { return engine_.now(); }
  Position position() const { return off_site_ ? *off_site_ : sites_.position(site_); }
  std::uint32_t site() const { return site_; }
  std::uint32_t label() const { return label_; }
  const Budget& budget() const { return budget_; }
  std::span<const std::int64_t> uses_left() const { return uses_left_; }
  /// What the decision at this stop took.
  Ticks decision_time() const { return decision_time_; }
  /// Of a sample here, with the longest scan that may follow it.
  Ticks sample_cost(std::size_t instrument) const;
  double free_storage();
  Forecast forecast(bool waits_for_plans) const { return clock_.forecast(waits_for_plans); }
  const NumberSet& rocks_tried() const { return rocks_tried_; }
  const Tracer& tracer() const { return tracer_; }
  void raise_alarm();

 private:
  struct Heard {
    SentSample sample;
    bool is_new;
  };

  void perform(const RouteStep& step);
  void perform(const Drive& drive);
  void perform(const Measure& measure);
  void perform(const Wait& wait);
  void perform(const AskGround& /*request*/) { ask_ground(Ticks(0)); }
  void perform(const Stop& /*stop*/) { is_done_ = true; }

  /// Where a drive is going, and what must still fit after it.
  struct Leg {
    Position goal;
    Ticks drive_left;
    Ticks spare;
  };

  /// Whether there is time for a measurement, if one is given, and then for the leg; and from its
  /// goal for any finish.
  bool has_time_for(const Instrument* instrument, const Leg& leg) const;
  bool has_time_for(const Instrument* instrument, Ticks spare = {}) const {
    return has_time_for(instrument, {plan_.finish ? position() : Position(), {}, spare});
  }
  bool is_short_of_power() const;
  /// Until when it can wait here.
  Ticks last_moment() const;
  /// Ends its mission unless the job is done whole.
  bool work(const Job& job);
  /// Tells of a wait, which may have been `in_vain`. Returns whether `reserve` still fits the time.
  bool end_wait(const char* cause, Ticks since, bool in_vain, Ticks reserve);

  /// Returns false if it does not get there: because there is not the time, in which case it does
  /// not set out, or because its mission ends on the way.
  bool drive_to(Position goal, Ticks spare, const Router& router);
  bool drive_straight(Leg leg, const Router& router);
  /// Takes a step of the leg.
  bool enter(std::uint32_t site, std::uint32_t label, Heading heading, Leg& leg);
  Ticks with_slip(Ticks mean, std::uint32_t site);
  void move_to(Position at);
  /// Tells those who draw its route where it is.
  void note_place(bool is_corner);
  double step_length(Heading heading) const;
  /// Lets the instruments that are due read by themselves, as far as the leg leaves time.
  void read_on_the_way(double metres, const Leg& leg);
  bool is_at_finish() const;
  bool has_left_by_finish();
  void leave_for_finish();
  bool drive_to_finish(const Router& router);

  /// Takes the decision that each stop needs, or with `asks_ground` waits for it.
  void arrive(bool asks_ground, Ticks reserve);
  void note_region();
  bool ask_ground(Ticks reserve);
  void listen();

  /// `target` is the site, or for an instrument for rocks the rock.
  std::uint32_t spot_key(std::size_t instrument, std::uint32_t target) const;
  void sample(std::size_t instrument, std::uint32_t target, bool scans);
  void read_layers(const Instrument& instrument, RandomStream random);
  void work_on_rock(const Instrument& instrument, std::uint32_t rock, Ticks began,
                    RandomStream random);
  bool would_scan(std::size_t instrument) const;
  void scan(Product product);
  void store(Product product);
  void describe(const Product& product, std::size_t rover, Event& event) const;
  bool is_known(std::uint32_t spot) const;
  /// Returns whether the policy has yet to hear of the spot.
  bool mark_known(std::uint32_t spot);

  Fleet& fleet_;
  const ExpeditionPlan& plan_;
  Ground& ground_;
  const Sites& sites_;
  Engine& engine_;
  std::uint32_t index_;
  RoverLog& log_;
  RoverOverview* overview_;
  Tracer tracer_;
  Budget budget_;
  RoverClock clock_;
  bool is_punctual_;                ///< Every action starts at once, and takes just its time.
  std::optional<Storage> storage_;  ///< Without a relay, a product is sent as soon as it is made.
  std::vector<std::int64_t> uses_left_;

  std::uint32_t site_ = 0;
  std::optional<Position> off_site_;  ///< Where a straight drive has left it.
  std::uint32_t label_ = 0;
  /// Each instrument that reads by itself, and the metres until it next does.
  std::vector<std::pair<std::size_t, double>> due_;
  NumberMap<std::uint32_t> crossings_;  ///< Of each site, where it slips.
  NumberSet rocks_tried_;
  std::uint32_t requests_ = 0;
  std::size_t first_region_ = 0;
  Ticks decision_time_{0};
  bool has_scanned_here_ = false;
  bool is_done_ = false;
  bool is_leaving_ = false;  ///< For the finish.

  // The spots that the policy has heard of: on board just its own few, and otherwise nearly all.
  NumberSet own_spots_;
  std::vector<bool> known_spots_;
  Ticks news_until_{-1};  ///< The policy may know of samples sent up to then.
  Ticks news_read_until_{-1};
  std::size_t news_read_ = 0;
  std::vector<Heard> heard_;  ///< What the pilot has yet to learn.
};

}  // namespace sortie
