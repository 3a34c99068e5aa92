#include "scenarios/worlds/raster_simulator.hpp"

#include <optional>

#include "sim/kernel/checkpoints.hpp"
#include "sim/raster/scan.hpp"

namespace sortie {
namespace {

enum Table { missions, checkpoints, picks };

/// Bounds the memory of the known errors, whose keys are sets of picks.
constexpr std::size_t most_remembered_picks = 1 << 18;

class RasterSimulator final : public Simulator {
 public:
  explicit RasterSimulator(const RasterSetup& setup) : setup_(setup) {}

  void run(const Mission& mission, MissionRows& rows) override {
    const Trial trial{setup_.seed, mission.trial};
    if (!measurements_ || measurements_->trial() != trial) begin(trial);

    const RasterSetup::Policy& policy = setup_.policies[mission.policy];
    RasterRecord record;
    const RasterRecord* so_far = nullptr;
    if (mission.score_so_far != nullptr)
      *mission.score_so_far = [&](std::vector<double>& row) { score(*so_far, row); };
    mission.engine.run_alone([&] {
      record =
          run_scan({setup_.scan, *measurements_, mission.engine, Tracer(mission.trace), &so_far},
                   *policy.maker, RandomStream(trial, policy.purpose));
    });

    if (known_errors_.size() * record.picks.size() > most_remembered_picks) known_errors_.clear();
    record.known_errors = &known_errors_;
    score(record, rows[missions]);
    for (const std::size_t samples : setup_.checkpoints) {
      rows[checkpoints].push_back(static_cast<double>(samples));
      score(record.after(samples), rows[checkpoints]);
    }
    list_picks(record, rows[picks]);
  }

 private:
  void begin(Trial trial) {
    measurements_.reset();
    const std::shared_ptr<const Raster> raster = setup_.environment->draw(trial);
    if (raster != raster_ || raster->file_dwell) known_errors_.clear();
    if (raster != raster_) {
      raster_.reset();
      target_maps_.clear();
      for (const Target& target : setup_.targets) target_maps_.emplace_back(target, *raster);
      raster_ = raster;
    }
    measurements_.emplace(raster, setup_.scan, trial);
  }

  void score(const RasterRecord& record, std::vector<double>& row) const {
    setup_.scorecard.score(record, row);
    for (const TargetMap& map : target_maps_) map.score(record, row);
  }

  void list_picks(const RasterRecord& record, std::vector<double>& rows) const {
    const std::vector<double>& ids = record.raster().ids;
    const std::vector<Position>& positions = record.raster().positions;
    double order = 0;
    for (const Pick& pick : record.picks) {
      const Position at = positions.empty() ? Position{missing, missing} : positions[pick.point];
      rows.insert(rows.end(), {++order, static_cast<double>(pick.point), at.x, at.y,
                               to_seconds(pick.time), pick.forced ? 1.0 : 0.0});
      if (setup_.lists_ids) rows.push_back(ids.empty() ? missing : ids[pick.point]);
    }
  }

  const RasterSetup& setup_;
  std::shared_ptr<const Raster> raster_;
  std::vector<TargetMap> target_maps_;
  std::optional<Measurements> measurements_;
  KnownErrors known_errors_;
};

}  // namespace

std::vector<TableLayout> raster_tables(const RasterSetup& setup) {
  std::vector<Column> metrics = setup.scorecard.columns();
  for (Column& column : target_columns(setup.targets)) metrics.push_back(std::move(column));
  std::vector<Column> pick{{"order"}, {"point"}, {"x"}, {"y"}, {"time", "s"}, {"forced"}};
  if (setup.lists_ids) pick.push_back({"id"});
  return {{"missions", metrics}, checkpoint_table("samples", metrics), {"picks", pick}};
}

std::unique_ptr<Simulator> make_raster_simulator(const RasterSetup& setup) {
  return std::make_unique<RasterSimulator>(setup);
}

}  // namespace sortie
