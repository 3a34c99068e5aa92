// One rover of an expedition, as the Course of `run_stream_mission`. While the time left covers the
// next cell, a decision and a sample, it drives on, gets a decision, and samples if told to.
#pragma once

#include <optional>
#include <vector>

#include "sim/expedition/overview.hpp"
#include "sim/expedition/relay.hpp"
#include "sim/expedition/route.hpp"
#include "sim/kernel/checkpoints.hpp"
#include "sim/kernel/storage.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {

/// What the rovers of one mission have in common.
struct Fleet {
  const ExpeditionPlan& plan;
  Trial trial;
  const Terrain& terrain;
  Engine& engine;
  ExpeditionLog& log;
  std::optional<Relay> relay = {};
  Trace* trace = nullptr;               ///< Null unless every event is wanted.
  NumberMap<std::uint32_t> spots = {};  ///< By the cell's index.
};

class Rover {
 public:
  /// `overview` may be null.
  Rover(Fleet& fleet, std::uint32_t index, RoverOverview* overview);

  Route::Heading heading() const { return heading_; }

  bool advance();
  const std::vector<Outcome>& news();
  Encounter cue() { return {class_id(label_)}; }
  Situation situation() const;
  bool settle(const Decision& decision);
  Outcome sample();
  bool was_new() const { return was_new_; }
  void log(const Alarm& alarm);

 private:
  static constexpr std::uint32_t unmet = ~std::uint32_t{0};

  Ticks now() const { return engine_.now(); }
  void spend(Activity activity, Ticks duration);
  /// Puts all the time since the last activity down to this one.
  void book(Activity activity);
  /// Books a wait, which may have been `in_vain`. Returns whether a sample still fits the time.
  bool end_wait(Activity activity, bool in_vain);
  bool drive_to_next_site();
  void note_region();
  bool ask_ground();
  bool would_scan() const;
  void scan(Product product);
  void store(Product product);
  void describe(const Product& product, Event& event) const;
  std::size_t class_id(std::uint32_t label);
  bool is_known(std::uint32_t spot) const;
  /// Returns whether the policy has yet to hear of the spot.
  bool mark_known(std::uint32_t spot);

  Fleet& fleet_;
  const ExpeditionPlan& plan_;
  Engine& engine_;
  std::uint32_t index_;
  RoverLog& log_;
  RoverOverview* overview_;
  Tracer tracer_;
  Budget budget_;
  Checkpoints<Ticks> checkpoints_;
  std::optional<Storage> storage_;  ///< Without a relay, a product is sent as soon as it is made.
  Route route_;

  MapCell cell_;
  Route::Heading heading_;  ///< Of its last step, or else of its first.
  std::uint32_t label_ = 0;
  std::size_t first_region_ = 0;
  Ticks decision_time_{0};  ///< What the decision at this site took.
  bool is_done_ = false;
  bool was_new_ = false;  ///< Whether the policy learns of the last sample at once.

  std::vector<std::uint32_t> class_ids_;
  std::uint32_t classes_met_ = 0;
  // The spots that the policy has heard of: on board just its own few, and otherwise nearly all.
  NumberSet own_spots_;
  std::vector<bool> known_spots_;
  Ticks news_until_{-1};  ///< The policy may know of samples sent up to then.
  Ticks news_read_until_{-1};
  std::size_t news_read_ = 0;
  std::vector<Outcome> news_;
};

}  // namespace sortie
