#include "scenarios/worlds/raster_campaign.hpp"

#include <fmt/format.h>

#include "scenarios/worlds/raster_dwells.hpp"
#include "scenarios/worlds/raster_image.hpp"
#include "sim/config/errors.hpp"
#include "sim/raster/scan.hpp"

namespace sortie {
namespace {

/// A policy cannot unlearn. So when a reading is not what it was taught, a fresh one goes through
/// the campaign again: it chooses as it would have, and is taught what was really taken.
class RasterCampaign final : public Campaign {
 public:
  RasterCampaign(const RasterSetup& setup, Trial trial)
      : setup_(setup),
        options_(setup.scan),
        trial_(trial),
        scan_(setup.environment->draw(trial)),
        dwells_(setup, *scan_),
        samples_(options_.samples(scan_->points())) {}

  Value ask(const Value& cue) override {
    if (!cue.is_null())
      throw InputError("a raster's policy sees the scenario's scan, and takes no cue");
    if (is_over()) return {};
    if (std::exchange(is_stale_, true)) start();
    if (open_) teach(*std::exchange(open_, std::nullopt));
    open_ = options_.is_pool() ? next_of_pool() : next_of_stream();
    is_stale_ = false;
    is_over_ = !open_;
    if (is_over_) return {};
    dwells_.add_pending(*open_);
    const std::size_t point = *open_;
    const bool is_placed = !scan_->positions.empty();
    return Value::Table{{"order", dwells_.points().size()},
                        {"point", point},
                        {"id", scan_->ids.empty() ? Value() : scan_->ids[point]},
                        {"x", is_placed ? scan_->positions[point].x : Value()},
                        {"y", is_placed ? scan_->positions[point].y : Value()}};
  }

  bool tell(const Value& reading) override {
    const double scale = dwells_.scale();
    const std::size_t point = dwells_.add(GivenReading(reading));
    told_.push_back(point);
    is_stale_ |= point != open_ || dwells_.scale() != scale;
    is_over_ &= !is_stale_;
    return !dwells_.is_pending(point);
  }

  bool is_over() const override { return is_over_ || dwells_.points().size() >= samples_; }
  std::vector<std::string> pick_fields() const override {
    return {"order", "point", "id", "x", "y"};
  }
  std::vector<std::string> reading_fields() const override {
    std::vector<std::string> fields{"order", "point", "id", "pmc", "x", "y"};
    fields.append_range(scan_->channels);
    return fields;
  }

  std::vector<std::string> notes() const override {
    std::vector<std::string> lines = setup_.environment->notes;
    if (!setup_.environment->is_fixed())
      lines.push_back(fmt::format("the scenario draws a raster for each trial; this is trial {}'s",
                                  trial_.index));
    if (dwells_.dwell_ratio() != 1)
      lines.push_back(fmt::format("the scan's counts have been scaled up {:.4g} times",
                                  1 / dwells_.dwell_ratio()));
    if (dwells_.scale() != 1)
      lines.push_back(
          fmt::format("the readings counted {:.4g} times as long as the scan, and are scaled to it",
                      1 / dwells_.scale()));
    return lines;
  }

  Value preview() const override {
    if (scan_->positions.empty())
      throw InputError("the raster has no positions, so its plan cannot be drawn");
    Value::List earlier;
    for (const std::size_t point : told_)
      earlier.insert(earlier.end(), {scan_->positions[point].x, scan_->positions[point].y});
    return Value::Table{{"image", false_colour_image(*scan_, setup_.targets)},
                        {"position_unit", scan_->position_unit},
                        {"earlier", earlier}};
  }

 private:
  template <class Interface>
  std::unique_ptr<Interface> make_policy() const {
    const auto& [purpose, maker] = setup_.policies.front();
    RasterBriefing briefing = brief(options_, *scan_, {trial_, purpose});
    briefing.dwell_ratio = dwells_.dwell_ratio();
    if (options_.is_pool()) briefing.quick_scan = scan_->spectra();
    return dynamic_cast<const PolicyMaker<Interface>&>(*maker).make(briefing);
  }

  void start() {
    open_.reset();
    is_taught_.assign(scan_->points(), false);
    taught_ = scanned_ = 0;
    if (options_.is_pool()) {
      pool_ = make_policy<PoolPolicy>();
    } else {
      stream_ = make_policy<RasterStreamPolicy>();
    }
  }

  Situation situation(std::size_t points_scanned) const {
    const Budget budget(options_.time_budget.value_or(unlimited_time), samples_ - taught_);
    const Ticks now = options_.scan_time(points_scanned) +
                      options_.sample_cost() * static_cast<std::int64_t>(taught_);
    return budget.situation(now, options_.point_cost(), options_.sample_cost());
  }

  void teach(std::size_t point) {
    const std::vector<double> spectrum = dwells_.reading(point);
    is_taught_[point] = true;
    ++taught_;
    options_.is_pool() ? pool_->learn({point, spectrum}) : stream_->learn({point, spectrum});
  }

  std::size_t next_of_pool() {
    for (auto untaught = dwells_.points().begin();;) {
      const std::size_t point = pool_->choose(situation(scan_->points())).point;
      check_choice(point, is_taught_);
      if (taught_ == dwells_.points().size()) return point;
      while (is_taught_[*untaught]) ++untaught;
      teach(dwells_.has(point) ? point : *untaught);
    }
  }

  /// The scan has passed every point before the last that was sampled.
  std::optional<std::size_t> next_of_stream() {
    while (scanned_ < scan_->points()) {
      const std::size_t point = scanned_++;
      const bool wants =
          stream_->decide({point, scan_->spectra()[point]}, situation(scanned_)).sample;
      const bool is_forced = options_.spend_budget && scan_->points() - point == samples_ - taught_;
      if (dwells_.has(point)) {
        teach(point);
      } else if (taught_ == dwells_.points().size() && (wants || is_forced)) {
        return point;
      }
    }
    return std::nullopt;
  }

  const RasterSetup& setup_;
  const ScanOptions& options_;
  Trial trial_;
  std::shared_ptr<const Raster> scan_;
  LongDwells dwells_;
  std::size_t samples_;
  std::vector<std::size_t> told_;
  bool is_stale_ = true;
  bool is_over_ = false;
  // Of the present policy.
  std::unique_ptr<PoolPolicy> pool_;
  std::unique_ptr<RasterStreamPolicy> stream_;
  std::vector<bool> is_taught_;
  std::size_t taught_ = 0;
  std::size_t scanned_ = 0;
  std::optional<std::size_t> open_;  ///< Its last pick, which it has yet to be taught.
};

}  // namespace

std::unique_ptr<Campaign> make_raster_campaign(const RasterSetup& setup, Trial trial) {
  return std::make_unique<RasterCampaign>(setup, trial);
}

}  // namespace sortie
