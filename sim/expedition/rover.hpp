// One rover of an expedition. It hears the news, asks its pilot what to do, and does it, until its
// mission is over. rover.cpp has its time, data and news, and rover_driving.cpp its wheels.
#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "sim/expedition/ground.hpp"
#include "sim/expedition/overview.hpp"
#include "sim/expedition/relay.hpp"
#include "sim/kernel/checkpoints.hpp"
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
  Trace* trace = nullptr;                   ///< Null unless every event is wanted.
  NumberMap<std::uint32_t> spots = {};      ///< By `spot_key`.
  std::vector<std::uint32_t> repeats = {};  ///< How often each spot has been sampled.
  std::int64_t products = 0;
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
      std::visit([this](const auto& action) { perform(action); }, pilot.act());
    }
    for (const auto& [sample, is_new] : heard_) pilot.learn(sample, is_new);
    leave_for_finish();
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
  void perform(const Stop& /*stop*/) { is_done_ = true; }

  /// The time by which the rover must leave that place, to meet its deadline and any finish.
  Ticks last_moment(Position at) const;
  Ticks last_moment() const { return plan_.finish ? last_moment(position()) : plan_.deadline; }
  /// `metres` are driven evenly over that time.
  void spend(Activity activity, Ticks duration, double metres = 0);
  /// Puts all the time since the last activity down to this one.
  void book(Activity activity, double metres = 0);
  /// Books a wait, which may have been `in_vain`. Returns whether `reserve` still fits the time.
  bool end_wait(Activity activity, bool in_vain, Ticks reserve);
  /// Waits on the relay until `is_over`, or else returns false when it is time to leave.
  bool wait_before_leaving(std::int64_t bytes, const std::function<bool()>& is_over);

  /// Does nothing and returns false unless it can be there `spare` before the last moment.
  bool drive_to(Position goal, Ticks spare, const Router& router);
  void drive_straight(Position goal, Ticks slack, const Router& router);
  void enter(std::uint32_t site, std::uint32_t label, Heading heading, Ticks& slack);
  void move_to(Position at);
  double step_length(Heading heading) const;
  /// Lets the instruments that are due read by themselves, as far as the `slack` pays for them.
  void read_on_the_way(double metres, Ticks& slack);
  bool is_at_finish() const;
  bool has_left_by_finish();
  void leave_for_finish();

  /// Gets the decision that each stop needs.
  void arrive(Ticks reserve);
  void note_region();
  bool ask_ground(Ticks reserve);
  void listen();

  std::uint32_t spot_key(std::size_t instrument) const;
  void sample(std::size_t instrument, bool scans);
  void read_layers(const Product& product);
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
  Checkpoints<Ticks> checkpoints_;
  std::optional<Storage> storage_;  ///< Without a relay, a product is sent as soon as it is made.
  std::vector<std::int64_t> uses_left_;

  std::uint32_t site_ = 0;
  std::optional<Position> off_site_;  ///< Where a straight drive has left it.
  std::uint32_t label_ = 0;
  /// Each instrument that reads by itself, and the metres until it next does.
  std::vector<std::pair<std::size_t, double>> due_;
  std::size_t first_region_ = 0;
  Ticks decision_time_{0};
  bool has_scanned_here_ = false;
  bool is_done_ = false;

  // The spots that the policy has heard of: on board just its own few, and otherwise nearly all.
  NumberSet own_spots_;
  std::vector<bool> known_spots_;
  Ticks news_until_{-1};  ///< The policy may know of samples sent up to then.
  Ticks news_read_until_{-1};
  std::size_t news_read_ = 0;
  std::vector<Heard> heard_;  ///< What the pilot has yet to learn.
};

}  // namespace sortie
