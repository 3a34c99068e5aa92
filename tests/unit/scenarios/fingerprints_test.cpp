#include "analysis/store/extension.hpp"
#include "scenarios/loading/study.hpp"
#include "sim/system/build.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace sortie {
namespace {

Catalog catalog_of(const std::string& types) {
  const test::Scratch scratch;
  const std::string text = R"(
    mission = { time_budget = 20, search_cost = 1, sample_cost = 1 }
    environment = { type = "patchy", success = [0.1, 0.9] }
    policies = { always = {}, mine = {} }
    sweep.policies.mine.type = )";
  const Study study(Scenario::from_file(scratch.write("study.toml", text + types)));
  return Catalog::from_value(study.catalog().to_value());
}

TEST_CASE("another build resumes and merges a study, unless its simulation differs") {
  const Catalog now = catalog_of("['foraging']");
  CHECK(now.policy_code.at("mine").text().find(build_identity()) == std::string::npos);
  Catalog stored = now;
  stored.build = "0.0.1+other";
  CHECK_NOTHROW(extend(stored, now, {}, "out"));
  CHECK_NOTHROW(join(stored, now, "out"));

  for (auto& [name, code] : stored.policy_code) code.simulation = "other";
  CHECK_THROWS_WITH(extend(stored, now, {}, "out"), says("--redo always --redo mine"));
}

TEST_CASE("only a policy whose own code has changed must be run again") {
  const Catalog now = catalog_of("['foraging', 'greedy']");
  Catalog stored = now;
  stored.policy_code.at("mine").types.at("transect greedy") = "other";
  stored = extend(stored, catalog_of("['foraging']"), {}, "out");
  CHECK_THROWS_WITH(extend(stored, now, {}, "out"), says("running with --redo mine,"));

  stored = extend(stored, now, std::vector<std::string>{"mine"}, "out");
  CHECK_NOTHROW(extend(stored, now, {}, "out"));
}

}  // namespace
}  // namespace sortie
