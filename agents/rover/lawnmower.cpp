// Drive to and fro across the map, and measure at even steps. Of all the serpentines that fit the
// time, take the one that leaves the smallest gaps.
#include "agents/models/rover/serpentine.hpp"
#include "agents/models/rover/territory.hpp"

namespace sortie {
namespace {

class Lawnmower final : public SiteBySite {
 public:
  using Options = InstrumentChoice;

  Lawnmower(const Options& options, const Briefing& briefing)
      : SiteBySite(options, briefing), options_(options) {}

 private:
  std::optional<Position> next_stop(const RoverView& view) override {
    if (!territory_) {
      territory_.emplace(briefing_, instruments_, &options_, view,
                         Territory::Aims{.stops_in_a_part = router().is_straight() ? HUGE_VAL : 400,
                                         .minds_relay = true});
    }
    while (ahead_.empty()) {
      if (!territory_->advance(view)) return std::nullopt;
      tour_ = territory_->recall<Tour>([&] {
        Trip trip = territory_->trip(view);
        return fitted_serpentine(trip, GapCost(territory_->grid(), {}), briefing_, view.position);
      });
      ahead_ = *tour_;
    }
    const Node node = std::exchange(ahead_, ahead_.subspan(1)).front();
    return sites().position(territory_->grid().sites[node]);
  }

  const Options& options_;
  std::optional<Territory> territory_;
  std::shared_ptr<const Tour> tour_;
  std::span<const Node> ahead_;
};

const RegisterPolicy<Lawnmower> registered(
    {"lawnmower", "Drives the serpentine that best fits the time, moved off closed ground."});

}  // namespace
}  // namespace sortie
