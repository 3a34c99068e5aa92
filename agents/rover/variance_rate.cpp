// Go to the site whose reading would lower the whole map's variance most, for each second of
// driving and measuring.
#include "agents/models/rover/greedy_mapper.hpp"

namespace sortie {
namespace {

class VarianceRate final : public GreedyMapper {
 public:
  VarianceRate(const Options& options, const Briefing& briefing)
      : GreedyMapper(options, briefing, true) {}

 private:
  double score(const FieldBelief& belief, Node node, double time) const override {
    return belief.gain(node) / time;
  }
};

const RegisterPolicy<VarianceRate> registered(
    {"variance-rate",
     "Measures where the map's uncertainty would fall fastest, a site at a time."});

}  // namespace
}  // namespace sortie
