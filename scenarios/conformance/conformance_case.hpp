// What the conformance checks need of each policy shape: missions to run, and a record of all that
// the policy did in them.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "sim/policy.hpp"

namespace sortie {

/// All that a policy showed in one mission, a line for each step.
using Transcript = std::vector<std::string>;

/// How readings reach the policy.
enum class Feedback {
  prompt,
  late,     ///< Some decisions after their own.
  unasked,  ///< With others' readings too: before any decision, and of what it has never met.
};

/// One policy in one small world.
class ConformanceCase {
 public:
  explicit ConformanceCase(std::string description) : description_(std::move(description)) {}
  virtual ~ConformanceCase() = default;

  const std::string& description() const { return description_; }

  /// Lets the policy refuse this world, as it could refuse a scenario.
  virtual void check(const Section& /*options*/) const {}

  /// Throws if the policy does, or if the mission breaks a budget.
  virtual Transcript run(std::uint32_t trial, Feedback feedback) const = 0;

  /// Runs a mission, alters what the policy did not pay to see, and throws unless it runs alike.
  virtual void alter_unpaid_truth() const {
    throw std::logic_error("the case cannot alter its truth");
  }

 private:
  std::string description_;
};

using CaseList = std::vector<std::unique_ptr<ConformanceCase>>;

struct ConformanceCases {
  CaseList ordinary;
  CaseList tight_budgets;
  CaseList odd_worlds;
  bool has_late_readings = true;  ///< Not where each reading comes before the next choice.
  bool has_unpaid_truth = true;   ///< Not where the cases hold none that a policy could reach.
};

/// The maker must outlive the result.
using MakeCases = ConformanceCases (*)(const Component& maker);

/// Registers the cases for a family of policies.
struct RegisterConformanceCases {
  RegisterConformanceCases(const std::string& family, MakeCases make) {
    Registry::instance().add(Entry::holding(Role::conformance_cases, family, {family, ""}, make));
  }
};

/// Throws "`complaint`: <one step>, then <the other>" at the first step that differs.
void require_alike(const Transcript& first, const Transcript& second, std::string_view complaint);

/// Throws unless what was used fits the budgets.
void require_within(Ticks time_used, Ticks time, std::int64_t samples_used, std::int64_t samples);

std::string transcribe(std::size_t site, const Decision& decision);

}  // namespace sortie
