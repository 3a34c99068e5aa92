// Go to wherever the field is least known. Of sites that are about as uncertain, take the nearest.
#include "agents/models/rover/greedy_mapper.hpp"

namespace sortie {
namespace {

class MaxVariance final : public GreedyMapper {
 public:
  MaxVariance(const Options& options, const Briefing& briefing)
      : GreedyMapper(options, briefing, false) {}

 private:
  double score(const FieldBelief& belief, Node node, double time) const override {
    return belief.variance(node) - 0.01 * time;
  }
};

const RegisterPolicy<MaxVariance> registered(
    {"max-variance", "Measures wherever the field is most uncertain, however far that is."});

}  // namespace
}  // namespace sortie
