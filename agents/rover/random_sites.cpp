// Drive to one random site after another, and measure on the way at the spacing that splits the
// time evenly between driving and measuring.
#include "agents/models/rover/shares.hpp"

namespace sortie {
namespace {

class RandomSites final : public SiteBySite {
 public:
  using Options = InstrumentChoice;

  RandomSites(const Options& options, const Briefing& briefing)
      : SiteBySite(options, briefing), share_(own_share(briefing, instruments_)) {}

 private:
  std::optional<Position> next_stop(const RoverView& view) override {
    if (share_->sample.empty()) return std::nullopt;
    if (ahead_.empty()) draw_leg(view);
    const std::uint32_t site = ahead_.back();
    ahead_.pop_back();
    // A lone site that costs nothing would be measured for ever.
    if (share_->sites < 2 && std::exchange(has_measured_, true)) return std::nullopt;
    return sites().position(site);
  }

  void draw_leg(const RoverView& view) {
    const Position goal =
        sites().from_metres(share_->sample[briefing_.random.index_below(share_->sample.size())]);
    const std::uint32_t last = sites().nearest(goal);
    ahead_ = {last};
    if (instruments_.only_reads_on_the_way()) return;

    const double cell = std::min(sites().grid.x.metres, sites().grid.y.metres) * share_->pace;
    const double work = to_seconds(instruments_.stop_time(view));
    const Forecast::Pace pace =
        instruments_.pace(view, std::max(work, cell), briefing_.time_budget);
    const double stop = work * pace.measuring;
    // With few uses, they are spread over all the time.
    const double spacing = std::max(
        cell, std::max(stop, to_seconds(view.time_left) / instruments_.stops_left(view) - stop) /
                  pace.driving);
    const double stops = std::round(to_seconds(router().time(view.position, goal)) / spacing);
    const std::vector<std::uint32_t> path = router().is_straight()
                                                ? std::vector<std::uint32_t>()
                                                : router().search().path(view.site, last);
    for (auto step = static_cast<std::int64_t>(stops) - 1; step > 0; --step) {
      const std::uint32_t site =
          path.empty() ? sites().nearest(part_way(view.position, goal, step / stops))
                       : path[static_cast<std::size_t>(step / stops * (path.size() - 1))];
      if (is_usable(site, view) && site != ahead_.back()) ahead_.push_back(site);
    }
  }

  std::shared_ptr<const Share> share_;
  std::vector<std::uint32_t> ahead_;  ///< Last first.
  bool has_measured_ = false;
};

const RegisterPolicy<RandomSites> registered(
    {"random-sites", "Drives to random sites, and measures at even steps on the way."});

}  // namespace
}  // namespace sortie
