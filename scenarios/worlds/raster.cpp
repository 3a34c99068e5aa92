// A raster scan as a mission of its own: its scenario keys, and what `check` and the report say of
// it.
#include <fmt/format.h>

#include "scenarios/loading/settings.hpp"
#include "scenarios/worlds/raster_campaign.hpp"
#include "scenarios/worlds/raster_image.hpp"
#include "scenarios/worlds/raster_simulator.hpp"
#include "sim/config/errors.hpp"
#include "sim/kernel/checkpoints.hpp"
#include "sim/raster/scan.hpp"
#include "sim/world.hpp"

namespace sortie {
namespace {

struct RasterMission : MissionOptions {
  ScanOptions instrument;

  void declare(Declarations& options) {
    MissionOptions::declare(options);
    instrument.declare(options);
  }

  void check(const Section& table) const {
    if (!sample_budget && !time_budget) table.fail("give time_budget, sample_budget or both");
  }

  ScanOptions scan() const {
    ScanOptions budgeted = instrument;
    budgeted.sample_budget = sample_budget;
    budgeted.time_budget = time_budget;
    return budgeted;
  }
};

struct RasterAnalysis : AnalysisOptions {
  std::vector<std::size_t> checkpoints;

  void declare(Declarations& options) {
    AnalysisOptions::declare(options);
    options.add("checkpoints", checkpoints, "Sample counts at which the metrics are also stored.")
        .at_least(1);
  }

  void prepare() { put_in_order(checkpoints); }
};

template <class Interface>
std::vector<RasterSetup::Policy> read_policies(Settings& settings, const RasterBriefing& briefing) {
  std::vector<RasterSetup::Policy> policies;
  for (const auto& policy : settings.policies<Interface>(briefing)) {
    policies.push_back({policy.purpose, policy.maker});
  }
  return policies;
}

std::string describe_noise(const ScanOptions& scan, const Raster& raster) {
  const std::string ratio = fmt::format("ρ = {:.4g}", dwell_ratio(scan, raster));
  if (!raster.file_dwell) {
    return ratio +
           " (quick_dwell / long_dwell); with no file_dwell, a sample reads the counts exactly";
  }
  return fmt::format("{} (quick_dwell / file_dwell); a sample counts for {:.4g} × file_dwell",
                     ratio, to_seconds(scan.long_dwell) / to_seconds(*raster.file_dwell));
}

std::string describe_samples(const ScanOptions& scan, std::size_t points) {
  const std::size_t samples = scan.samples(points);
  const auto in_time = static_cast<std::size_t>(scan.samples_in_time(points));
  std::string limit;
  if (scan.sample_budget == static_cast<std::int64_t>(samples)) {
    limit = in_time == samples ? "both budgets bind" : "sample_budget binds";
  } else {
    limit = in_time == samples ? "time_budget binds" : "that is every point, so no budget binds";
  }
  if (scan.time_budget && in_time > samples) {
    limit += fmt::format(", and the time would allow {}", counted(in_time, "sample"));
  }
  return fmt::format("{} at {} each: {}", counted(samples, "sample fits", "samples fit"),
                     readable(scan.sample_cost()), limit);
}

class RasterSimulation final : public Simulation {
 public:
  explicit RasterSimulation(Settings& settings) {
    const auto mission = settings.options<RasterMission>("mission");
    forces_simgrid_ = mission->forces_simgrid();
    setup_.seed = settings.seed();
    setup_.scan = mission->scan();
    setup_.checkpoints = settings.options<RasterAnalysis>("analysis")->checkpoints;
    setup_.environment = settings.environment<RasterEnvironment>();
    setup_.scan.most_points = setup_.environment->most_points();
    setup_.scan.check_fits(settings.section("mission"), setup_.scan.most_points);
    if (const Value factor = settings.section("environment").value()["counts_per_unit"];
        factor.is<double>())
      setup_.counts_per_unit = factor.number();

    const auto raster = first_raster();
    if (!raster->file_dwell && settings.varies("mission.long_dwell")) {
      settings.section("mission")["long_dwell"].fail(
          "cannot be varied without environment.file_dwell, since the raster's counts then stand "
          "for a long dwell of any length. Set file_dwell to the time that they took");
    }
    // Every sweep point must have the same columns, and another file may have ids.
    setup_.lists_ids = !raster->ids.empty();
    for (const char* key : {"type", "file", "sheet", "dataset", "id_column", "exclude", "channels",
                            "channel_names", "bin"}) {
      setup_.lists_ids |= settings.varies(fmt::format("environment.{}", key));
    }
    has_one_channel_ = raster->channels.size() == 1;
    setup_.targets = read_targets(settings.section("targets"), raster->channels);
    const RasterBriefing briefing = brief(setup_.scan, *raster, {{}, Purpose("check")});
    setup_.policies = setup_.scan.is_pool() ? read_policies<PoolPolicy>(settings, briefing)
                                            : read_policies<RasterStreamPolicy>(settings, briefing);
  }

  Traits traits() const override {
    Traits traits{.needs_simgrid = forces_simgrid_,
                  .is_fixed_world = setup_.environment->is_fixed(),
                  .verdict_metrics = {"reconstruction_error", "entropy"},
                  .environments = {setup_.environment.get()}};
    if (has_one_channel_) traits.unranked_metrics["reconstruction_error"] = one_channel_caveat;
    return traits;
  }

  std::vector<TableLayout> tables() const override { return raster_tables(setup_); }

  std::vector<std::string> describe() const override {
    const ScanOptions& scan = setup_.scan;
    const auto raster = first_raster();
    const std::size_t points = raster->points();
    const char* which = setup_.environment->is_fixed() ? "" : " in trial 0";

    std::vector<std::string> lines = setup_.environment->describe();
    lines.push_back(describe_noise(scan, *raster));
    if (scan.quick_dwell > scan.long_dwell) lines.emplace_back("quick_dwell exceeds long_dwell");
    lines.push_back(fmt::format("{} mode: the quick scan takes {}{}, at {} a point", scan.mode,
                                readable(scan.scan_time(points)), which,
                                readable(scan.point_cost())));
    lines.push_back(describe_samples(scan, points));
    for (const Target& target : setup_.targets) {
      const TargetMap map(target, *raster);
      lines.push_back(fmt::format("target {}: {}{} ({:.3g}%), in {}", target.name,
                                  counted(map.count(), "point matches", "points match"), which,
                                  100.0 * map.count() / points, counted(map.grains(), "grain")));
    }
    return lines;
  }

  std::string trace_legend() const override {
    return "Spectra list " + listed(first_raster()->channels, "and");
  }

  Value preview() const override {
    const ScanOptions& scan = setup_.scan;
    const auto raster = first_raster();
    Value preview = Value::Table{
        {"channels", Value::list_of(raster->channels)},
        {"points", raster->points()},
        {"mode", scan.mode},
        {"samples", scan.samples(raster->points())},
        {"position_unit", raster->position_unit},
        {"scan_seconds", to_seconds(scan.scan_time(raster->points()))},
        {"sample_seconds", to_seconds(scan.sample_cost())},
        {"time_budget", scan.time_budget ? Value(to_seconds(*scan.time_budget)) : Value()}};
    if (!raster->positions.empty())
      preview.field("image") = false_colour_image(*raster, setup_.targets);
    return preview;
  }

  std::unique_ptr<Simulator> simulator() const override { return make_raster_simulator(setup_); }
  std::unique_ptr<Campaign> campaign(std::uint32_t trial) const override {
    return make_raster_campaign(setup_, {setup_.seed, trial});
  }

 private:
  std::shared_ptr<const Raster> first_raster() const {
    return setup_.environment->draw({setup_.seed, 0});
  }

  RasterSetup setup_;
  bool forces_simgrid_ = false;
  bool has_one_channel_ = false;
};

Option any_target() {
  Option target;
  OptionType<std::string>::shape(target);
  target.name = "NAME";
  target.help =
      "A condition on the true counts. Adds NAME_hit_rate, NAME_precision and NAME_grains.";
  return target;
}

const RegisterWorld<RasterSimulation> registered(
    {.name = RasterEnvironment::family,
     .tables = {{"mission", "The mode, dwells and budgets.", describe_options<RasterMission>()},
                {"targets", "Points that the policies are scored on finding.", {any_target()}},
                {"analysis", "How missions are scored and compared.",
                 describe_options<RasterAnalysis>()}},
     .equal_samples_advice = "To rank them, set mission.spend_budget = true."});

}  // namespace
}  // namespace sortie
