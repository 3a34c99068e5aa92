#include "scenarios/conformance/conformance.hpp"

#include <set>
#include <utility>

#include "sim/config/errors.hpp"
#include "sim/raster/policy.hpp"
#include "sim/transect/policy.hpp"
#include "tests/support/catch.hpp"

namespace sortie {
namespace {

using Names = std::set<std::string>;

/// The checks that P fails. It is registered only meanwhile.
template <class P>
Names failed_checks() {
  const RegisterPolicy<P> registered({"broken", ""});
  const Entry entry = Registry::instance().entries().back();
  Registry::instance().entries().pop_back();
  Names names;
  for (const Finding& finding : check_conformance(entry)) {
    if (!finding.failure.empty()) names.insert(finding.check);
  }
  return names;
}

template <class Interface>
struct Plain : Interface {
  using Options = NoOptions;
  Plain(const Options& /*options*/, const typename Interface::Briefing& given) : briefing(given) {}
  typename Interface::Briefing briefing;
};

struct EveryOther : Plain<TransectPolicy> {
  using Plain::Plain;
  Decision decide(const Cue& /*cue*/, const Situation& /*situation*/) override {
    return {++decisions % 2 == 1};
  }
  int decisions = 0;
};

struct RemembersOtherMissions : EveryOther {
  using EveryOther::EveryOther;
  Decision decide(const Cue& /*cue*/, const Situation& /*situation*/) override {
    static int ever = 0;
    return {true, static_cast<double>(++ever)};
  }
};

struct CountsThreeClasses : EveryOther {
  using EveryOther::EveryOther;
  Decision decide(const Cue& cue, const Situation& /*situation*/) override {
    return {++std::vector<int>(3).at(cue.class_id) > 0};
  }
};

struct ExpectsClassesMet : EveryOther {
  using EveryOther::EveryOther;
  Decision decide(const Cue& cue, const Situation& /*situation*/) override {
    samples.resize(std::max(samples.size(), cue.class_id + 1));
    return {true};
  }
  void learn(const Reading& reading) override { ++samples.at(reading.class_id); }
  std::vector<int> samples;
};

struct ExpectsPromptReadings : EveryOther {
  using EveryOther::EveryOther;
  Decision decide(const Cue& /*cue*/, const Situation& /*situation*/) override {
    if (std::exchange(is_waiting, true)) throw std::logic_error("no reading");
    return {true};
  }
  void learn(const Reading& /*reading*/) override { is_waiting = false; }
  bool is_waiting = false;
};

/// A maker's own mission loop is handed the world, so it can cheat where a policy cannot.
template <void (*Tamper)(Walk&, EveryOther&)>
struct WithOwnLoop : EveryOther {
  using EveryOther::EveryOther;
  template <class P>
  struct Maker : MakerOf<P, TransectMaker> {
    using MakerOf<P, TransectMaker>::MakerOf;
    void walk_alone(const Walk& given, const TransectBriefing& told) const override {
      Walk walk = given;
      EveryOther policy({}, told);
      Tamper(walk, policy);
      walk_transect(walk, policy, SoloClock(), nullptr);
    }
  };
};

void take_an_extra_sample(Walk& walk, EveryOther& /*policy*/) {
  if (walk.plan.samples == 1) walk.plan.samples = 2;
}

void peek_at_the_second_site(Walk& walk, EveryOther& policy) {
  const std::span<const Site> sites = walk.transect.deal({walk.trial, 0, 0, 2});
  if (sites.size() == 2) policy.decisions = sites[1].success;
}

struct ReadsTheNextPoint : Plain<RasterStreamPolicy> {
  using Plain::Plain;
  Decision decide(const Cue& cue, const Situation& /*situation*/) override {
    const bool is_last = cue.point + 1 == briefing.points;
    return {false, is_last ? 0 : cue.spectrum.data()[cue.spectrum.size()]};
  }
};

struct ChoosesInOrder : Plain<PoolPolicy> {
  using Plain::Plain;
  Choice choose(const Situation& /*situation*/) override { return {next++}; }
  void learn(const Reading& /*reading*/) override {}
  std::size_t next = 0;
};

struct ChoosesEverySecond : ChoosesInOrder {
  using ChoosesInOrder::ChoosesInOrder;
  Choice choose(const Situation& /*situation*/) override { return {2 * next++}; }
};

TEST_CASE("every registered policy conforms") {
  const std::vector<const Entry*> policies = Registry::instance().all(Role::policy);
  REQUIRE(!policies.empty());
  for (const Entry* policy : policies) {
    const std::vector<Finding> findings = check_conformance(*policy);
    INFO(policy->about.name << "\n" << to_text(findings));
    CHECK(all_passed(findings));
  }
}

TEST_CASE("each conformance check catches the fault that it is for") {
  CHECK(failed_checks<EveryOther>().empty());
  CHECK(failed_checks<RemembersOtherMissions>().contains("determinism"));
  CHECK(failed_checks<WithOwnLoop<take_an_extra_sample>>() == Names{"budgets"});
  CHECK(failed_checks<CountsThreeClasses>() == Names{"odd worlds"});
  CHECK(failed_checks<ExpectsPromptReadings>() == Names{"late readings"});
  CHECK(failed_checks<ExpectsClassesMet>() == Names{"unasked readings"});
  CHECK(failed_checks<WithOwnLoop<peek_at_the_second_site>>() == Names{"unpaid truth"});
  CHECK(failed_checks<ReadsTheNextPoint>() == Names{"unpaid truth"});
  CHECK(failed_checks<ChoosesInOrder>() == Names{"unasked readings"});
  CHECK(failed_checks<ChoosesEverySecond>().contains("budgets"));
}

TEST_CASE("conformance is not claimed for options that suit none of its worlds") {
  CHECK_THROWS_AS(check_conformance("rule", Value::Table{{"when", "Zr > 1"}}), InputError);
  CHECK(all_passed(check_conformance("rule", Value::Table{{"when", "Cr / Fe > 0.5"}})));
}

}  // namespace
}  // namespace sortie
