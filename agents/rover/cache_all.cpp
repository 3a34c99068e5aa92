// Collect the nearest rock, without looking, until the tubes or the time run out.
#include "agents/models/rocks/rock_hunter.hpp"

namespace sortie {
namespace {

class CacheAll final : public RockHunter {
 public:
  CacheAll(const Options& /*options*/, const Briefing& briefing) : RockHunter(briefing) {}

 private:
  std::optional<Action> choose(const RoverView& view) override {
    while (!open_.empty()) {
      const auto nearest = std::ranges::min_element(
          open_, {}, [&](std::uint32_t rock) { return ways_->time(view.position, rock); });
      if (has_time_for(view, *nearest)) return fetch(view, *nearest);
      open_.erase(nearest);
    }
    return std::nullopt;
  }
};

const RegisterPolicy<CacheAll> registered({"cache-all",
                                           "Collects the nearest rock, without looking."});

}  // namespace
}  // namespace sortie
