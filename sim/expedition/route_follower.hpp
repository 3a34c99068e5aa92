// The pilot that lets a transect policy drive a rover. While the time left covers the next cell of
// its route, a decision and a sample, it drives on, and samples if the policy says to.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "sim/expedition/route.hpp"
#include "sim/expedition/rover.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {

TransectBriefing brief_follower(const ExpeditionPlan& plan, Heading heading, RandomStream random);

class RouteFollower {
 public:
  RouteFollower(const Fleet& fleet, Rover& rover, Route& route,
                const PolicyMaker<TransectPolicy>& maker, RandomStream random);

  bool is_deciding() const { return is_at_stop_; }
  std::variant<RouteStep, Measure, Stop> act();
  void learn(const SentSample& sample, bool is_new);

 private:
  static constexpr std::uint32_t unmet = ~std::uint32_t{0};

  bool decides_to_sample();
  std::optional<RouteStep> next_step();
  /// Classes are numbered for the policy in the order that it meets them.
  std::size_t class_id(std::uint32_t label);
  void pass_on_alarm();

  const ExpeditionPlan& plan_;
  Ground& ground_;
  Rover& rover_;
  Route& route_;
  std::size_t sampler_;
  std::unique_ptr<TransectPolicy> policy_;
  Heading heading_;  ///< Of its last step, or else of its first.
  bool is_at_stop_ = false;
  std::vector<std::uint32_t> class_ids_;
  std::uint32_t classes_met_ = 0;
};

}  // namespace sortie
