// The transects and budgets on which the conformance suite tries a policy.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scenarios/conformance/policy_recorder.hpp"
#include "sim/transect/policy.hpp"

namespace sortie {
namespace {

using namespace std::chrono_literals;

struct Ground {
  std::size_t sites = 400;
  std::size_t classes = 3;
  /// The first class's success rate. The classes' rates alternate, and rotate half way along.
  double success = 0.95;
};

/// A fixed list of sites, which the suite can edit.
class ListedSites final : public TransectEnvironment {
 public:
  ListedSites(const Ground& ground, std::uint32_t trial) {
    regimes.emplace_back();
    for (std::size_t k = 0; k < ground.classes; ++k) {
      classes.push_back(std::to_string(k));
      regimes[0].success.push_back(k % 2 == 0 ? ground.success : 1 - ground.success);
    }
    RandomStream random({0, trial}, Purpose("conformance"));
    for (std::size_t i = 0; i < ground.sites; ++i) {
      // The lesser of two draws makes later classes rarer.
      const std::size_t first = random.index_below(ground.classes);
      const std::size_t label = std::min(first, random.index_below(ground.classes));
      const std::size_t shift = i < ground.sites / 2 ? 0 : 1;
      const double rate = regimes[0].success[(label + shift) % ground.classes];
      sites.push_back({static_cast<std::uint32_t>(label), random.uniform() < rate});
    }
  }

  std::unique_ptr<Transect> open() const override { return std::make_unique<Dealer>(sites); }
  std::vector<std::string> describe() const override { return {}; }

  std::vector<Site> sites;

 private:
  struct Dealer final : Transect {
    explicit Dealer(std::span<const Site> all) : sites(all) {}
    std::span<const Site> deal(const Stretch& stretch) override {
      return sites.subspan(stretch.first, std::min(stretch.wanted, sites.size() - stretch.first));
    }
    std::span<const Site> sites;
  };
};

class RecordedTransectPolicy final : public PolicyRecorder<TransectPolicy> {
 public:
  RecordedTransectPolicy(std::unique_ptr<TransectPolicy> policy, Feedback feedback)
      : PolicyRecorder(std::move(policy), feedback, {std::identity(), foreign_outcome}) {}

  std::optional<double> estimate(std::size_t class_id) const override {
    return policy().estimate(class_id);
  }

 private:
  /// Of classes 5, 4 … 0 in turn: some not met yet, and some never.
  static Outcome foreign_outcome(std::size_t n) { return {5 - n % 6, n % 4 == 0}; }
};

class TransectCase final : public ConformanceCase {
 public:
  TransectCase(const TransectMaker& maker, std::string description, Ground ground,
               TransectPlan budget)
      : ConformanceCase(std::move(description)), maker_(maker), ground_(ground), budget_(budget) {}

  void check(const Section& options) const override { maker_.check(options, briefing(0)); }

  Transcript run(std::uint32_t trial, Feedback feedback) const override {
    return walk(ListedSites(ground_, trial), trial, feedback).transcript;
  }

  void alter_unpaid_truth() const override {
    ListedSites world(ground_, 0);
    const Account before = walk(world, 0, Feedback::prompt);
    for (std::size_t i = 0; i < world.sites.size(); ++i) {
      if (i >= before.sampled.size() || !before.sampled[i]) world.sites[i].success ^= 1;
    }
    for (double& rate : world.regimes[0].success) rate = 1 - rate;
    require_alike(before.transcript, walk(world, 0, Feedback::prompt).transcript,
                  "it changed when the outcomes of sites that it passed did");
  }

 private:
  struct Account {
    Transcript transcript;
    std::vector<bool> sampled;
  };

  TransectBriefing briefing(std::uint32_t trial) const {
    return {budget_.search_cost, budget_.sample_cost, RandomStream({0, trial}, Purpose("policy"))};
  }

  /// Walks twice: with a recorder, and in the maker's own loop, which is the one that studies use.
  Account walk(const ListedSites& world, std::uint32_t trial, Feedback feedback) const {
    const std::unique_ptr<Transect> transect = world.open();
    TransectRecorder recorder(world, {}, 0.05, {});
    const Walk walk{budget_, {0, trial}, *transect, recorder};
    maker_.walk_alone(walk, briefing(trial));
    const std::string unwatched = audit(recorder.record());

    RecordedTransectPolicy watched(maker_.make(briefing(trial)), feedback);
    walk_transect(walk, watched, SoloClock(), nullptr);
    watched.transcript.insert(watched.transcript.end(), {audit(recorder.record()), unwatched});
    return {std::move(watched.transcript), std::move(watched.sampled)};
  }

  std::string audit(const TransectRecord& record) const {
    require_within(record.time_used, budget_.time, record.samples, budget_.samples);
    return fmt::format("end with {} samples of {} sites, estimates {}", record.samples,
                       record.encounters, fmt::join(record.estimates, " "));
  }

  const TransectMaker& maker_;
  Ground ground_;
  TransectPlan budget_;
};

ConformanceCases transect_cases(const Component& maker) {
  const auto add = [&](CaseList& to, const char* name, Ground ground, TransectPlan budget) {
    to.push_back(std::make_unique<TransectCase>(dynamic_cast<const TransectMaker&>(maker), name,
                                                ground, budget));
  };
  const TransectPlan ample{1s, 2s, 1000s};
  ConformanceCases all;
  add(all.ordinary, "three classes", {}, ample);
  add(all.ordinary, "three classes and costly samples", {}, {100ms, 5s, 200s, 30});

  add(all.tight_budgets, "time for one sample", {}, {1s, 2s, 3s});
  add(all.tight_budgets, "room for one sample", {}, {1s, 2s, 100s, 1});
  add(all.tight_budgets, "a sample budget and no time budget", {}, {1s, 2s, unlimited_time, 12});
  add(all.tight_budgets, "no budget but the transect's end", {.sites = 40}, {1s, 2s});
  add(all.tight_budgets, "samples that cost no time", {}, {1s, 0s, 50s});
  add(all.tight_budgets, "no time", {}, {1s, 2s, 0s});
  add(all.tight_budgets, "no room for a sample", {}, {1s, 2s, 100s, 0});

  add(all.odd_worlds, "no sites", {.sites = 0}, ample);
  add(all.odd_worlds, "one site", {.sites = 1}, ample);
  add(all.odd_worlds, "one class", {.sites = 100, .classes = 1}, ample);
  add(all.odd_worlds, "one class that never succeeds", {100, 1, 0}, ample);
  add(all.odd_worlds, "one class that always succeeds", {100, 1, 1}, ample);
  add(all.odd_worlds, "200 classes", {.sites = 150, .classes = 200}, ample);
  return all;
}

const RegisterConformanceCases registered(TransectPolicy::family, transect_cases);

}  // namespace
}  // namespace sortie
