// The world's own figure in a report.
#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/figures.hpp"
#include "mission.hpp"

namespace drills {
namespace {

void add_cores(const Findings& findings, Gallery& gallery) {
  Figure figure{"cores", "The cores sent home", "Each core of trial 0."};
  figure.x.label = "time sent (s)";
  figure.y.label = "ice (kg)";
  figure.legend = findings.legend();
  figure.data = {{"policy", "sent", "ice"}};
  Panel& panel = figure.panels.emplace_back();
  for (const std::size_t policy : findings.featured) {
    Layer& layer = panel.layers.emplace_back(Layer{Mark::symbols, findings.style(policy)});
    for_each_row(findings.store, {0, policy}, "cores", [&](const Block& block, std::size_t row) {
      if (block.trial(row) > 0) return;
      layer.spots.push_back({block.at(row, 0), block.at(row, 1)});
      figure.data.push_back({findings.name(policy), block.at(row, 0), block.at(row, 1)});
    });
  }
  gallery.figures.push_back(std::move(figure));
}

const RegisterFigures registered(world, "cores", add_cores);

}  // namespace
}  // namespace drills
