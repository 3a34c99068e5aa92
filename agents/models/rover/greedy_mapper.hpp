// A policy that always goes to the site that scores best next, by how uncertain the field is there
// and by the time that it would take.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "agents/models/rover/field_belief.hpp"
#include "agents/models/rover/territory.hpp"

namespace sortie {

class GreedyMapper : public SiteBySite {
 public:
  struct Options : InstrumentChoice, FieldPrior {
    void declare(Declarations& options) {
      InstrumentChoice::declare(options);
      FieldPrior::declare(options);
    }
  };

  void learn(const Reading& reading) final;

 protected:
  GreedyMapper(const Options& options, const RoverBriefing& briefing, bool needs_gains)
      : SiteBySite(options, briefing), options_(options), needs_gains_(needs_gains) {}

  /// `time` is that of the drive and the stop, in crossings of the map.
  virtual double score(const FieldBelief& belief, Node node, double time) const = 0;

 private:
  /// The choices depend on where readings were taken and not on their values, so missions that have
  /// gone alike so far choose alike.
  struct Choice {
    std::array<double, 5> forecast;
    std::uint64_t history;
    std::optional<Node> node;
  };

  std::optional<Position> next_stop(const RoverView& view) final;
  bool enter_next_part(const RoverView& view);
  std::optional<Node> recall_choice(const RoverView& view);
  std::optional<Node> choose(const RoverView& view);
  void note_reading(std::uint32_t site);

  const Options& options_;
  bool needs_gains_;
  std::optional<Territory> territory_;
  std::size_t read_before_round_ = 0;
  std::vector<std::uint32_t> read_;  ///< Sites.
  std::uint64_t history_ = 0;        ///< A hash of those.

  // Of the present part.
  std::optional<FieldBelief> belief_;
  std::size_t believed_ = 0;  ///< How many of `read_` it has.
  std::vector<std::uint8_t> visits_;
  std::shared_ptr<std::vector<Choice>> choices_;
  std::size_t choices_made_ = 0;
};

}  // namespace sortie
