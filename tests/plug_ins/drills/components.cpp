// An environment, a policy and a metric for the world. Other plug-ins could add more.
#include "mission.hpp"
#include "sim/metric.hpp"

namespace drills {
namespace {

struct Permafrost final : Ground {
  struct Options {
    void declare(Declarations& /*options*/) {}
  };

  Permafrost(const Options& /*options*/, const Section& /*table*/, InputFiles& /*files*/) {}

  Site draw(RandomStream& random) const override {
    const double frost = random.uniform();
    return {frost, frost * 2 * random.uniform()};
  }

  std::vector<std::string> describe() const override { return {"more frost, more ice"}; }
};

struct Frosty final : DrillPolicy {
  struct Options {
    double least = 0.5;

    void declare(Declarations& options) {
      options.add("least", least, "The frost that is worth a core.").between(0, 1);
    }
  };

  Frosty(const Options& options, const Briefing& /*briefing*/) : least(options.least) {}

  Decision decide(const double& frost, const Situation& /*situation*/) override {
    return sample_if_at_least(frost, least);
  }

  double least;
};

double total_ice(const Record& record) {
  double sum = 0;
  for (const Record::Core& core : record.cores) sum += core.ice;
  return sum;
}

const RegisterEnvironment<Permafrost> permafrost({"permafrost", "Frost hints at the ice below."});
const RegisterPolicy<Frosty> frosty({"frosty", "Drills where it sees enough frost."});
const RegisterMetric<Record> ice({"ice", "kg", Better::higher}, "In the cores sent home.",
                                 total_ice);

}  // namespace
}  // namespace drills
