// What the caching policies share: which rocks are this rover's, what it believes of each, and
// whether there is time to fetch one.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "agents/models/rocks/rock_ways.hpp"

namespace sortie {

/// How much likelier a look is to report the true kind than any one other; 0 out of range.
double lead_of(const RoverBriefing& briefing, std::size_t instrument, Position from,
               std::uint32_t rock);

class RockHunter : public RoverPolicy {
 public:
  struct Options : NoOptions {
    static void check(const Section& table, const RoverBriefing& briefing);
  };

  Action act(const RoverView& view) final;
  void learn(const Reading& reading) final;

 protected:
  explicit RockHunter(const RoverBriefing& briefing);

  /// There is a tube left, and an open rock. Nothing ends the rover's work.
  virtual std::optional<Action> choose(const RoverView& view) = 0;

  std::size_t kinds() const { return briefing_.rewards.kinds.size(); }
  /// By kind.
  std::span<const double> chances(std::uint32_t rock) const {
    return std::span(chances_).subspan(rock * kinds(), kinds());
  }
  double expected_value(std::uint32_t rock) const;

  /// The quickest instrument that collects and has a tube left.
  std::optional<std::size_t> collector(const RoverView& view) const;
  /// The instruments that look at rocks and can be used now.
  std::vector<std::size_t> lookers(const RoverView& view) const;
  /// On Earth: whether a look at it has been planned, and its reading has yet to arrive.
  bool awaits(const RoverView& view, std::uint32_t rock) const;

  /// Whether there is time for the look, if there is one, and then to fetch the rock and to reach a
  /// finish that matters more.
  bool has_time_for(const RoverView& view, std::uint32_t rock,
                    std::optional<std::size_t> look = {}) const;
  /// To the rock; or once there, collects it.
  Action fetch(const RoverView& view, std::uint32_t rock) const;

  RoverBriefing briefing_;
  std::shared_ptr<RockWays> ways_;
  /// This rover's rocks that have not been collected, as far as it knows.
  std::vector<std::uint32_t> open_;
  /// What the next sample of each kind is expected to be worth.
  std::vector<double> worth_;
  std::uint64_t history_ = 0;  ///< A hash of all that it has learnt.

 private:
  void note_collected(std::uint32_t rock);
  void update_worth();

  std::vector<double> chances_;
  std::vector<std::uint32_t> collected_;
  Ticks last_time_{0};
  int timeless_actions_ = 0;
  Ticks last_wait_ = never;
};

}  // namespace sortie
