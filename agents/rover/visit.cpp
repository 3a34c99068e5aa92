// Measure at the listed sites, in order, and collect the rocks there: a plan of the user's own, to
// hold against the others.
#include <ranges>

#include <fmt/format.h>

#include "agents/models/rover/stops.hpp"
#include "sim/config/errors.hpp"
#include "sim/numerics/number_map.hpp"

namespace sortie {
namespace {

struct VisitOptions : InstrumentChoice {
  Value sites = Value::List{};
  std::vector<std::vector<Position>> lists;

  void declare(Declarations& options) {
    options
        .add("sites", sites,
             "A list of [x, y], which a fleet divides in order; or one such list for each rover.")
        .required();
    InstrumentChoice::declare(options);
  }

  void check(const Section& table) {
    const auto is_list = [](const Value& value) { return value.is<Value::List>(); };
    const bool is_nested =
        is_list(sites) && std::ranges::any_of(sites.list(), [&](auto& item) {
          return is_list(item) && !item.list().empty() && is_list(item.list()[0]);
        });
    if (!is_nested) return lists.push_back(read_list(table["sites"]));
    while (lists.size() < sites.list().size())
      lists.push_back(read_list(table["sites"].item(lists.size())));
  }

  /// On ground that differs by trial, a site that cannot be used is left out.
  void check(const Section& table, const RoverBriefing& briefing) const {
    check_name(table, briefing);
    for (const Instrument& each : briefing.instruments) {
      if (each.name == instrument && each.only_looks())
        table["instrument"].fail("only looks at rocks, which would not change a fixed plan");
    }
    if (lists.size() > 1 && lists.size() < briefing.starts.size()) {
      table["sites"].fail(fmt::format("has {} for {}", counted(lists.size(), "list"),
                                      counted(briefing.starts.size(), "rover")));
    }
    const InstrumentSet instruments(*this, briefing);
    for (std::size_t rover = 0; rover < briefing.starts.size(); ++rover) {
      for (const Position at : sites_of(rover, briefing.starts.size())) {
        const char* problem = obstacle(at, rover, briefing, instruments);
        if (problem == nullptr) continue;
        if (briefing.map.is_fixed() || !briefing.map.sites().holds(briefing.map.locate(at)))
          table["sites"].fail(fmt::format("({}, {}) {}", at.x, at.y, problem));
      }
    }
  }

  std::span<const Position> sites_of(std::size_t rover, std::size_t rovers) const {
    if (lists.size() > 1) return lists[rover];
    const auto first = [&](std::size_t i) { return (i * lists[0].size() + rovers - 1) / rovers; };
    return std::span(lists[0]).subspan(first(rover), first(rover + 1) - first(rover));
  }

  /// Null if there is none.
  static const char* obstacle(Position written, std::size_t rover, const RoverBriefing& briefing,
                              const InstrumentSet& instruments) {
    const KnownMap& map = briefing.map;
    if (!map.sites().holds(map.locate(written))) return "is off the map";
    const std::uint32_t site = map.sites().nearest(map.locate(written));
    if (map.router().island(site) == 0) return "is on closed ground";
    if (map.router().island(site) !=
        map.router().island(map.sites().nearest(briefing.starts[rover])))
      return "cannot be reached: closed ground cuts it off";
    if (instruments.only_reads_on_the_way() || instruments.can_measure(site) ||
        std::ranges::contains(map.rocks(), site, &Rock::site)) {
      return nullptr;
    }
    return "has no value to measure";
  }

  static std::vector<Position> read_list(const Section& list) {
    if (!list.value().is<Value::List>())
      list.expected("a list of sites, such as [[0, 0], [20, 5]]");
    std::vector<Position> positions;
    while (positions.size() < list.value().list().size())
      positions.push_back(read_position(list.item(positions.size()), "a site"));
    return positions;
  }
};

class Visit final : public SiteBySite {
 public:
  using Options = VisitOptions;

  Visit(const Options& options, const Briefing& briefing)
      : SiteBySite(options, briefing),
        options_(options),
        ahead_(options.sites_of(briefing.rover, briefing.starts.size())) {}

  Action act(const RoverView& view) override {
    const std::optional<std::size_t> corer = collector(view);
    if (rocks_here_.empty() || !corer) return SiteBySite::act(view);
    const std::uint32_t rock = rocks_here_.back();
    rocks_here_.pop_back();
    return Measure(*corer, rock);
  }

 private:
  std::optional<std::size_t> collector(const RoverView& view) const {
    for (const auto [i, each] : std::views::enumerate(briefing_.instruments)) {
      if (each.collects && view.uses_left[i] > 0 && view.samples_left > 0 &&
          options_.instrument.value_or(each.name) == each.name)
        return i;
    }
    return std::nullopt;
  }

  bool has_uses_left(const RoverView& view) const override {
    return collector(view) || SiteBySite::has_uses_left(view);
  }

  std::optional<Position> next_stop(const RoverView& /*view*/) override {
    while (!ahead_.empty()) {
      const Position at = std::exchange(ahead_, ahead_.subspan(1)).front();
      if (Options::obstacle(at, briefing_.rover, briefing_, instruments_) != nullptr) continue;
      const std::uint32_t site = sites().nearest(briefing_.map.locate(at));
      for (const auto [rock, each] : std::views::enumerate(briefing_.map.rocks())) {
        if (each.site == site && tried_.insert(rock)) rocks_here_.push_back(rock);
      }
      return briefing_.map.locate(at);
    }
    return std::nullopt;
  }

  const Options& options_;
  std::span<const Position> ahead_;
  std::vector<std::uint32_t> rocks_here_;
  NumberSet tried_;
};

const RegisterPolicy<Visit> registered(
    {"visit", "Measures at the sites that you list, in order, and collects the rocks there."});

}  // namespace
}  // namespace sortie
