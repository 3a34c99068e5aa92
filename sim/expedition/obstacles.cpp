#include "sim/expedition/obstacles.hpp"

#include <ranges>

#include <fmt/format.h>

namespace sortie {
namespace {

/// Whether this rover has collected it, or is about to.
bool is_spoken_for(std::uint32_t rock, const RoverBriefing& briefing, const RoverView& view) {
  return view.rocks_tried->contains(rock) ||
         std::ranges::any_of(view.pending, [&](const auto& each) {
           return each.rock == rock && briefing.instruments[each.instrument].collects;
         });
}

const char* obstacle_at_rock(const Measure& measure, const RoverBriefing& briefing,
                             const RoverView& view) {
  const std::span<const Rock> rocks = briefing.map.rocks();
  if (!measure.rock || *measure.rock >= rocks.size()) return "there is no such rock";
  const Rock& rock = rocks[*measure.rock];
  const Instrument& instrument = briefing.instruments[measure.instrument];
  if (!instrument.collects) {
    const double metres = briefing.map.sites().metres_between(view.position, rock.position);
    return metres > instrument.range ? "the rock is out of range" : nullptr;
  }
  if (rock.site != view.site) return "the rover is not at the rock";
  return is_spoken_for(*measure.rock, briefing, view) ? "it has collected that rock already"
                                                      : nullptr;
}

std::string obstacle(const Drive& drive, const RoverBriefing& briefing, const RoverView& view) {
  const Sites& sites = briefing.map.sites();
  const auto because = [&](std::string_view why) {
    return fmt::format("it cannot drive to ({}, {}), {}", drive.x, drive.y, why);
  };
  if (!sites.holds({drive.x, drive.y}))
    return because("which is off the map: that has " + sites.extent());
  const Router& router = briefing.map.router();
  if (router.is_straight()) return "";
  const std::uint32_t island = router.island(sites.nearest({drive.x, drive.y}));
  if (island == 0) return because("which is closed ground");
  return island == router.island(view.site) ? "" : because("which closed ground cuts off");
}

std::string obstacle(const Measure& measure, const RoverBriefing& briefing, const RoverView& view) {
  if (measure.instrument >= briefing.instruments.size()) {
    return fmt::format("it cannot measure with instrument {}: the rover has {}, from 0",
                       measure.instrument, briefing.instruments.size());
  }
  const Instrument& instrument = briefing.instruments[measure.instrument];
  const char* why = nullptr;
  if (view.uses_left[measure.instrument] == 0) {
    why = "no uses are left";
  } else if (view.samples_left == 0) {
    why = "mission.sample_budget is spent";
  } else if (instrument.is_for_rocks()) {
    why = obstacle_at_rock(measure, briefing, view);
  } else if (measure.rock) {
    why = "it is not for rocks";
  } else if (!briefing.map.can_measure(measure.instrument, view.site)) {
    why = "the site has no value to read";
  }
  if (why == nullptr) return "";
  return fmt::format("it cannot measure {}with `{}` at ({}, {}): {}",
                     measure.rock ? fmt::format("rock {} ", *measure.rock) : "", instrument.name,
                     view.position.x, view.position.y, why);
}

}  // namespace

std::string obstacle(const Action& action, const RoverBriefing& briefing, const RoverView& view) {
  if (const auto* drive = std::get_if<Drive>(&action)) return obstacle(*drive, briefing, view);
  if (const auto* measure = std::get_if<Measure>(&action))
    return obstacle(*measure, briefing, view);
  const auto* wait = std::get_if<Wait>(&action);
  return wait == nullptr || wait->seconds >= 0 ? ""
                                               : fmt::format("it cannot wait {} s", wait->seconds);
}

Action with_rock(Action action, const RoverBriefing& briefing, const RoverView& view) {
  auto* const measure = std::get_if<Measure>(&action);
  if (measure == nullptr || measure->rock || measure->instrument >= briefing.instruments.size() ||
      !briefing.instruments[measure->instrument].is_for_rocks()) {
    return action;
  }
  double least = HUGE_VAL;
  for (const auto [rock, each] : std::views::enumerate(briefing.map.rocks())) {
    const double metres = briefing.map.sites().metres_between(view.position, each.position);
    if (metres >= least || is_spoken_for(rock, briefing, view)) continue;
    least = metres;
    measure->rock = rock;
  }
  return action;
}

}  // namespace sortie
