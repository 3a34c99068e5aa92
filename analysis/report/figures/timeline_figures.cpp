#include "analysis/report/figures/timeline_figures.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "analysis/report/figures/elements.hpp"
#include "analysis/report/figures/map_figures.hpp"
#include "sim/expedition/timeline.hpp"
#include "sim/time.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_timelines = 8;
constexpr double slices = Coverage::slices;
constexpr double rows_of_a_curve = 3;
constexpr Colour night_colour = 0xe6e8f2;
constexpr std::array<Lane, 2> relay_lanes{
    {{"passes", "relay pass", 0x555555}, {"downlink", "downlink", 0xb03a00}}};
constexpr Lane charge_lane{"charge", "charge", 0x1b7f4c};
constexpr Lane backlog_lane{"backlog", "data aboard", 0x1b4f9c};

/// The slices of one rover's timeline that a panel shows.
struct Strip {
  std::string title;
  std::size_t rover;
  Value timeline;
  std::size_t first;
  std::size_t count;
};

std::string in_bytes(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB"};
  const auto step = static_cast<std::size_t>(std::clamp(std::log10(bytes) / 3, 0.0, 4.0));
  return fmt::format("{:.3g} {}", bytes / std::pow(1000, step), units.at(step));
}

/// Rows of activities, and below them curves, which all panels share.
class TimelineFigure {
 public:
  /// A slice lasts so many seconds.
  TimelineFigure(Figure figure, std::vector<Strip> strips, const Value& preview, double slice)
      : figure_(std::move(figure)),
        strips_(std::move(strips)),
        preview_(preview),
        slice_(slice),
        width_(figure_.x.high / strips_.front().count) {}

  Figure draw() && {
    figure_.data = {{"rover", "activity", "from_seconds", "share", "amount"}};
    for (const Strip& strip : strips_) figure_.panels.push_back({{strip.title}});
    for (const Lane& lane : activity_lanes) add_row(lane);
    for (const Lane& lane : relay_lanes) add_row(lane);
    if (!preview_["battery"].is_null()) add_charge();
    add_backlog();
    shade_nights();
    figure_.y = {
        .low = -0.6, .high = rows_ - 0.4, .ticks = ticks_, .is_reversed = true, .has_grid = false};
    figure_.arrange(1, 0, 740);
    figure_.panel_height = 17 * std::max(rows_, 1.0);
    return std::move(figure_);
  }

 private:
  /// Results of an earlier release have the passes in their preview.
  std::vector<double> numbers(const Strip& strip, const char* key) const {
    const Value* found = strip.timeline.find(key);
    if (found == nullptr) found = preview_.find(key);
    if (found == nullptr) return {};
    return {std::from_range,
            found->list() | std::views::drop(strip.first) | std::views::take(strip.count) |
                std::views::transform([](const Value& each) { return each.number(); })};
  }

  double highest(const char* key) const {
    double most = 0;
    for (const Strip& strip : strips_) {
      for (const double each : numbers(strip, key)) most = std::max(most, each);
    }
    return most;
  }

  /// An outline above `base`, in steps.
  Layer skyline(const std::vector<double>& heights, double base, Colour colour) const {
    Layer layer{Mark::polygon, {colour}, {{0, base}}};
    for (std::size_t first = 0, end = 0; first < heights.size(); first = end) {
      while (end < heights.size() && heights[end] == heights[first]) ++end;
      for (const std::size_t edge : {first, end})
        layer.spots.push_back({width_ * edge, base - heights[first]});
    }
    layer.spots.push_back({layer.spots.back().x, base});
    return layer;
  }

  /// Any share at all stays visible.
  void add_row(const Lane& lane) {
    if (highest(lane.key) == 0) return;
    for (const auto& [strip, panel] : std::views::zip(strips_, figure_.panels)) {
      std::vector<double> heights = numbers(strip, lane.key);
      for (const auto [slice, share] : std::views::enumerate(heights)) {
        if (share == 0) continue;
        figure_.data.push_back({strip.rover, lane.key, slice_ * (strip.first + slice), share, {}});
        share = 0.8 * (2 + std::round(4 * share)) / 6;
      }
      if (!heights.empty()) panel.layers.push_back(skyline(heights, rows_ + 0.4, lane.colour));
    }
    ticks_.push_back({rows_++, lane.name});
  }

  /// Returns the height at which it draws an amount.
  auto add_curve(const Lane& lane, double top, const std::string& top_text) {
    const double base = rows_ + rows_of_a_curve - 0.6;
    const auto level = [=](double amount) { return base - (rows_of_a_curve - 0.5) * amount / top; };
    for (const auto& [strip, panel] : std::views::zip(strips_, figure_.panels)) {
      Layer line{Mark::line, {lane.colour, Symbol::circle, 0.7}};
      Layer area{Mark::band, {faded(lane.colour, 0.15)}};
      for (const auto [slice, amount] : std::views::enumerate(numbers(strip, lane.key))) {
        figure_.data.push_back(
            {strip.rover, lane.key, slice_ * (strip.first + slice), amount / top, amount});
        const double x = width_ * (slice + 0.5);
        line.spots.push_back({x, level(amount)});
        area.spots.push_back({x, level(amount), x, base});
      }
      panel.layers.insert(panel.layers.end(), {area, line});
    }
    ticks_.push_back({level(top) + 0.2, top_text});
    ticks_.push_back({level(0.35 * top), lane.name});
    rows_ += rows_of_a_curve;
    return level;
  }

  void add_charge() {
    const double full = preview_["battery"].number();
    const double y =
        add_curve(charge_lane, full, fmt::format("{:.6g} Wh", full))(preview_["reserve"].number());
    figure_.caption += " The charge is the least in each stretch.";
    if (preview_["reserve"].number() == 0) return;
    figure_.caption += " The grey line is the reserve.";
    for (Panel& panel : figure_.panels)
      panel.layers.push_back(
          {Mark::segments, {grey, Symbol::circle, 0.5}, {{0, y, figure_.x.high, y}}});
  }

  void add_backlog() {
    if (const double most = highest(backlog_lane.key); most > 0)
      add_curve(backlog_lane, most, in_bytes(most));
  }

  /// Not where a night is too brief to see.
  void shade_nights() {
    if (highest("night") == 0 || preview_["day"].number() < 12 * slice_) return;
    figure_.caption += " Night is shaded.";
    for (const auto& [strip, panel] : std::views::zip(strips_, figure_.panels)) {
      std::vector<double> heights = numbers(strip, "night");
      for (double& share : heights) share = std::round(share) * (rows_ + 0.2);
      panel.layers.insert(panel.layers.begin(), skyline(heights, rows_ - 0.4, night_colour));
    }
  }

  Figure figure_;
  std::vector<Strip> strips_;
  const Value& preview_;
  double slice_;
  double width_;  ///< Of a slice, along the axis.
  double rows_ = 0;
  std::vector<Tick> ticks_;
};

std::string timeline_caption(const Findings& findings) {
  return "Trial 0. The taller a mark, the more of that stretch of time the activity took." +
         first_point_sentence(findings.catalog);
}

Figure whole_timeline(const Findings& findings, const Value& preview, std::size_t policy,
                      const Value::List& rovers) {
  const double seconds = preview["time_budget"].number();
  const TimeAxis time(preview);
  Figure figure{"timeline_" + findings.name(policy),
                "Each rover's time under " + findings.name(policy),
                timeline_caption(findings),
                {time.label, 0, seconds / time.unit_seconds}};
  if (rovers.size() > most_timelines) figure.caption += " Further rovers are left out.";
  std::vector<Strip> strips;
  for (const Value& rover : rovers | std::views::take(most_timelines))
    strips.push_back({"rover " + rover["rover"].text(), strips.size() + 1, rover["timeline"], 0,
                      static_cast<std::size_t>(slices)});
  return TimelineFigure(figure, strips, preview, seconds / slices).draw();
}

Figure daily_timeline(const Findings& findings, const Value& preview, std::size_t policy,
                      const Value& rover) {
  const double day = preview["day"].number();
  const double days = preview["first_days"].number();
  const char* noun = day == to_seconds(one_sol) ? "sol" : "day";
  const bool is_in_hours = day > 3 * 3600;
  Figure figure{"days_" + findings.name(policy),
                fmt::format("The first {}s of rover 1 under {}", noun, findings.name(policy)),
                timeline_caption(findings),
                {is_in_hours ? "time since midnight (h)" : "time since midnight (s)", 0,
                 is_in_hours ? day / 3600 : day}};
  const auto count = static_cast<std::size_t>(slices / days);
  std::vector<Strip> strips;
  for (std::size_t i = 0; i < std::min(days, preview["time_budget"].number() / day); ++i)
    strips.push_back({fmt::format("{} {}", noun, i + 1), 1, rover["days"], i * count, count});
  return TimelineFigure(figure, strips, preview, day / count).draw();
}

}  // namespace

TimeAxis::TimeAxis(const Value& preview) {
  const double seconds = preview["time_budget"].number();
  const char* unit = seconds > 72 * 3600 ? "sol" : seconds > 3 * 3600 ? "h" : "s";
  label = fmt::format("time ({})", unit);
  unit_seconds = parse_duration(fmt::format("1{}", unit)).value_or(1);
}

void add_timelines(const Findings& findings, const Value& preview, Gallery& gallery) {
  const auto rovers = static_cast<std::size_t>(preview["rovers"].number());
  const std::size_t policies = std::clamp<std::size_t>(most_timelines / rovers, 1, 4);
  for (const std::size_t policy : findings.featured | std::views::take(policies)) {
    const Value::List overviews = stored_events(findings, policy, "overview");
    if (overviews.empty()) continue;
    gallery.figures.push_back(whole_timeline(findings, preview, policy, overviews));
    if (!overviews.front()["days"].is_null())
      gallery.figures.push_back(daily_timeline(findings, preview, policy, overviews.front()));
  }
  if (policies < findings.featured.size())
    gallery.notes.emplace_back(
        "Not every policy has a timeline. The trace command replays any mission.");
}

}  // namespace sortie
