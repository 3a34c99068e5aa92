#include "scenarios/conformance/conformance.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "scenarios/conformance/conformance_case.hpp"
#include "sim/config/errors.hpp"
#include "sim/input_files.hpp"

namespace sortie {
namespace {

/// The mission in between shows up state that outlives a policy.
void repeats_itself(const ConformanceCase& example) {
  const Transcript first = example.run(0, Feedback::prompt);
  example.run(1, Feedback::prompt);
  require_alike(first, example.run(0, Feedback::prompt), "the same mission ran in two ways");
}

void finishes(const ConformanceCase& example) { example.run(0, Feedback::prompt); }
void takes_late_readings(const ConformanceCase& example) { example.run(0, Feedback::late); }
void takes_unasked_readings(const ConformanceCase& example) { example.run(0, Feedback::unasked); }
void ignores_unpaid_truth(const ConformanceCase& example) { example.alter_unpaid_truth(); }

struct Check {
  const char* name;
  CaseList ConformanceCases::* list;
  void (*apply)(const ConformanceCase&);
  bool ConformanceCases::* applies = nullptr;
};

constexpr Check checks[] = {
    {"determinism", &ConformanceCases::ordinary, repeats_itself},
    {"budgets", &ConformanceCases::tight_budgets, finishes},
    {"odd worlds", &ConformanceCases::odd_worlds, finishes},
    {"late readings", &ConformanceCases::ordinary, takes_late_readings,
     &ConformanceCases::has_late_readings},
    {"unasked readings", &ConformanceCases::ordinary, takes_unasked_readings},
    {"unpaid truth", &ConformanceCases::ordinary, ignores_unpaid_truth,
     &ConformanceCases::has_unpaid_truth},
};

/// A policy may refuse some worlds before it starts, but it must leave each check one to run.
void drop_refused(CaseList& list, const Section& options) {
  std::string refusal = "a conformance check has no case to run";
  std::erase_if(list, [&](const std::unique_ptr<ConformanceCase>& example) {
    try {
      example->check(options);
      return false;
    } catch (const InputError& error) {
      refusal = error.what();
      return true;
    }
  });
  if (list.empty()) throw InputError(refusal);
}

std::string first_failure(const Check& check, const ConformanceCases& cases) {
  for (const auto& example : cases.*check.list) {
    try {
      check.apply(*example);
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      return fmt::format("with {}: {}", example->description(), error.what());
    }
  }
  return "";
}

}  // namespace

std::vector<Finding> check_conformance(const Entry& policy, Value options) {
  const Entry* suite = Registry::instance().find(Role::conformance_cases, policy.family);
  if (suite == nullptr) {
    throw InputError(fmt::format("there are no conformance cases for {} policies", policy.family));
  }
  for (const Option& option : policy.options) {
    if (option.is_required && options.find(option.name) == nullptr) {
      options.field(option.name) = option.default_value;
    }
  }
  const Section table(options, policy.about.name);
  InputFiles files({});
  Value resolved;
  const std::shared_ptr<const Component> maker = policy.configure(table, files, resolved);
  ConformanceCases cases = suite->as<MakeCases>()(*maker);
  for (CaseList* each : {&cases.ordinary, &cases.tight_budgets, &cases.odd_worlds}) {
    drop_refused(*each, table);
  }

  std::vector<Finding> findings;
  for (const Check& check : checks) {
    if (check.applies != nullptr && !(cases.*check.applies)) continue;
    findings.push_back({policy.family, check.name, first_failure(check, cases)});
  }
  return findings;
}

std::vector<Finding> check_conformance(const std::string& name, const Value& options) {
  std::vector<const Entry*> policies = Registry::instance().all(Role::policy);
  std::erase_if(policies, [&](const Entry* policy) { return policy->about.name != name; });
  if (policies.empty()) {
    throw InputError(fmt::format("there is no policy type `{}`. {}", name,
                                 suggestion(name, Registry::instance().names(Role::policy))));
  }
  // Options that only one family's policy knows pick that one.
  const auto lacks_an_option = [&](const Entry* policy) {
    return options.is<Value::Table>() &&
           std::ranges::any_of(options.table(), [&](const Value::Field& field) {
             return !std::ranges::contains(policy->options, field.key, &Option::name);
           });
  };
  if (!std::ranges::all_of(policies, lacks_an_option)) std::erase_if(policies, lacks_an_option);

  std::vector<Finding> findings;
  for (const Entry* policy : policies) {
    std::ranges::move(check_conformance(*policy, options), std::back_inserter(findings));
  }
  return findings;
}

bool all_passed(std::span<const Finding> findings) {
  return std::ranges::all_of(findings, [](const Finding& each) { return each.failure.empty(); });
}

std::string to_text(std::span<const Finding> findings) {
  std::string text;
  for (const Finding& each : findings) {
    text += fmt::format("{:<8}  {:<16}  {}\n", each.family, each.check,
                        each.failure.empty() ? "passed" : "FAILED " + each.failure);
  }
  return text;
}

}  // namespace sortie
