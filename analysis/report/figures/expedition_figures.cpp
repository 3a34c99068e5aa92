// An expedition's own figures: its maps, each rover's timeline, and what reached Earth.
#include <ranges>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/figures.hpp"
#include "analysis/report/figures/map_figures.hpp"
#include "analysis/report/figures/timeline_figures.hpp"

namespace sortie {
namespace {

/// It runs to the deadline, since data go on arriving after the rovers have stopped.
Figure fleet_progress_figure(const Findings& findings, const Value& preview) {
  const TimeAxis time(preview);
  Figure figure = progress_figure(findings, findings.verdicts.front().comparison.metric,
                                  {"checkpoint"}, time.label, "mission.time_budget");
  for (Panel& panel : figure.panels) {
    for (Layer& layer : panel.layers) {
      for (Spot& spot : layer.spots) {
        spot.x /= time.unit_seconds;
        spot.x2 /= time.unit_seconds;
      }
    }
  }
  return figure;
}

Figure rover_time_figure(const Findings& findings) {
  const std::vector<std::string> uses(std::from_range,
                                      std::views::transform(activity_lanes, &Lane::name));
  Figure figure = time_figure(findings, uses, [&](std::size_t point, const MeanOf& mean) {
    const Value count = setting_at(findings.catalog, point, "rovers.count");
    const Value starts = setting_at(findings.catalog, point, "rovers.start");
    const bool lists_starts = !starts.is_null() && starts.list().front().is<Value::List>();
    const double rovers = !count.is_null() ? count.number()
                          : lists_starts   ? starts.list().size()
                                           : 1;
    std::vector<double> seconds;
    for (const Lane& lane : activity_lanes) {
      const std::string metric = std::string(lane.key) + "_time";
      seconds.push_back(findings.catalog.find_metric(metric) ? mean(metric) / rovers : 0);
    }
    return seconds;
  });
  figure.title = "Where a rover's time went";
  return figure;
}

void add_expedition_figures(const Findings& findings, Gallery& gallery) {
  const Value preview = findings.store.preview();
  if (const std::size_t delivered = findings.catalog.metric_index("delivered_samples");
      delivered != findings.verdicts.front().metric && preview["rocks"].is_null()) {
    add_sweep_means(findings, delivered, gallery);
  }
  gallery.figures.push_back(fleet_progress_figure(findings, preview));
  add_map_figures(findings, preview, gallery);

  add_timelines(findings, preview, gallery);
  gallery.figures.push_back(rover_time_figure(findings));
}

const RegisterFigures registered("expedition", "missions", add_expedition_figures);

}  // namespace
}  // namespace sortie
