#include "agents/models/rover/reading_chain.hpp"

#include <numbers>
#include <ranges>

#include "sim/numerics/kriging.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

constexpr double most_links = 100;
constexpr double probes_per_link = 5;

Position moved(Position at, Position by, double times) {
  return {at.x + times * by.x, at.y + times * by.y};
}

class ChainSearch {
 public:
  /// `slack` is the way that is left after the last link.
  ChainSearch(const Trip& trip, const RoverBriefing& briefing, std::size_t links, double slack,
              std::span<const float> weights)
      : area_(trip.grid->bounds),
        start_(trip.grid->places[trip.from]),
        links_(links),
        link_(trip.reading_spacing * (1 + 1e-4)),
        slack_(slack) {
    const Sites& sites = briefing.map.sites();
    allowed_ = {sites.in_metres(0U), sites.in_metres(sites.size() - 1)};
    area_ = {allowed_.nearest(area_.low), allowed_.nearest(area_.high)};
    if (briefing.must_finish) finish_ = briefing.map.router().finish();
    place_probes(*trip.grid, weights);
  }

  /// It bends many zigzags a little, and fewer and fewer of them further.
  std::vector<Position> run(double effort) {
    const double side = std::sqrt(area_.width() * area_.height());
    for (const int eighths : {0, 1, 2, 3}) {
      const double usual = links_ * link_ / side * (eighths % 2 == 0 ? 0.9 : 1.2);
      for (int lines = std::max(1, static_cast<int>(usual) - 1); lines <= usual + 1.5; ++lines) {
        for (const bool turns_left : {false, true})
          chains_.push_back({zigzag(eighths * std::numbers::pi / 4, lines, turns_left)});
      }
    }
    for (const auto& [kept, steps] : {std::pair(chains_.size(), 12), {6UZ, 40}, {3UZ, 40}}) {
      chains_.resize(std::min(chains_.size(), kept));
      for (Chain& chain : chains_) bend(chain, static_cast<int>(std::ceil(steps * effort)));
      std::ranges::stable_sort(chains_, {}, &Chain::variance);
    }
    return chains_.front().joints;
  }

 private:
  struct Chain {
    std::vector<Position> joints;
    double variance = 0;
  };

  /// Blocks of nodes, each at its centre of weight.
  void place_probes(const PlanningGrid& grid, std::span<const float> weights) {
    const double across =
        std::max(1.0, std::sqrt(grid.size() / std::max(probes_per_link * links_, 200.0)));
    std::map<std::pair<int, int>, std::pair<Position, double>> blocks;
    for (Node node = 0; node < grid.size(); ++node) {
      const double weight = grid.wanted[node] * (weights.empty() ? 1 : weights[node]);
      if (weight == 0) continue;
      const Node row = node / grid.columns;
      auto& [sum, total] = blocks[{row / across, node % grid.columns / across}];
      sum = moved(sum, grid.centre(node), weight);
      total += weight;
    }
    for (const auto& [sum, total] : std::views::values(blocks)) {
      probes_.push_back(moved({}, sum, 1 / total));
      weights_.push_back(total);
    }
  }

  /// Joints at equal steps along lines that run to and fro at that angle, from the start's side.
  std::vector<Position> zigzag(double angle, int lines, bool turns_left) const {
    const auto in_area = [&](Position at) {
      return Position{std::lerp(area_.low.x, area_.high.x, 0.5 + 0.88 * at.x),
                      std::lerp(area_.low.y, area_.high.y, 0.5 + 0.88 * at.y)};
    };
    const Position along{std::cos(angle), std::sin(angle)};
    Position across{-along.y, along.x};
    if (distance(start_, in_area(across)) < distance(start_, in_area(moved({}, across, -1))))
      across = moved({}, across, -1);
    const double furthest = (std::abs(along.x) + std::abs(along.y)) / 2;
    const bool is_diagonal = furthest > 0.6;
    std::vector corners{start_};
    for (int line = 0; line < lines; ++line) {
      const double out = furthest * (2 * (line + 0.5) / lines - 1) * (is_diagonal ? 1 : 1.1);
      const double half = (is_diagonal ? furthest - std::abs(out) : furthest) *
                          (turns_left == (line % 2 == 0) ? 1 : -1);
      for (const double end : {-half, half})
        corners.push_back(in_area(moved(moved({}, across, out), along, end)));
    }
    if (finish_) corners.push_back(finish_->nearest(corners.back()));

    std::vector lengths{0.0};
    for (const auto [from, to] : std::views::pairwise(corners))
      lengths.push_back(lengths.back() + distance(from, to));
    std::vector<Position> joints;
    for (std::size_t leg = 1; joints.size() < links_;) {
      const double metres = lengths.back() * (joints.size() + 1) / (links_ + 0.5);
      while (lengths[leg] < metres) ++leg;
      joints.push_back(part_way(corners[leg - 1], corners[leg],
                                (metres - lengths[leg - 1]) / (lengths[leg] - lengths[leg - 1])));
    }
    return joints;
  }

  /// Pulls each link to its length in turn, and the ends to their places.
  void tighten(std::vector<Position>& joints, int sweeps) const {
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (std::size_t step = 0; step < links_; ++step) {
        const std::size_t i = sweep % 2 == 0 ? step : links_ - 1 - step;
        const Position from = i == 0 ? start_ : joints[i - 1];
        const Position way = moved(joints[i], from, -1);
        const double excess = 1 - link_ / std::max(distance({}, way), 1e-9 * link_);
        joints[i] = allowed_.nearest(moved(joints[i], way, i == 0 ? -excess : -excess / 2));
        if (i > 0) joints[i - 1] = allowed_.nearest(moved(from, way, excess / 2));
      }
      if (!finish_) continue;
      const Position goal = finish_->nearest(joints.back());
      if (const double left = distance(goal, joints.back()); left > slack_)
        joints.back() = part_way(goal, joints.back(), slack_ / left);
    }
  }

  /// Descends with momentum, in steps that shrink.
  void bend(Chain& chain, int steps) const {
    // The best path hardly depends on the field's length, if that spans a few gaps between
    // readings.
    const double length = 4 * std::sqrt(area_.width() * area_.height() / links_);
    std::vector<Position>& joints = chain.joints;
    tighten(joints, 100);
    std::vector<Position> before = joints;
    for (int step = 0; step < steps; ++step) {
      throw_if_interrupted();
      const std::vector<Position> slopes =
          variance_slopes(joints, probes_, weights_, length, 1e-4).slopes;
      double squares = 0;
      for (const Position slope : slopes) squares += squared_distance(slope, {});
      const double stride =
          length / 16 * (1 - 0.95 * step / steps) / std::sqrt(squares / links_ + 1e-300);
      for (auto [joint, last, slope] : std::views::zip(joints, before, slopes)) {
        const Position speed = moved(joint, std::exchange(last, joint), -1);
        joint = moved(moved(joint, speed, 0.8), slope, -stride);
      }
      tighten(joints, 30);
    }
    tighten(joints, 300);
    chain.variance = variance_slopes(joints, probes_, weights_, length, 1e-4).variance;
  }

  Rectangle area_;
  Rectangle allowed_;
  Position start_;
  std::optional<Rectangle> finish_;
  std::size_t links_;
  double link_;
  double slack_;
  std::vector<Position> probes_;
  std::vector<double> weights_;
  std::vector<Chain> chains_;
};

}  // namespace

std::vector<Position> plan_reading_chain(const Trip& trip, const RoverBriefing& briefing,
                                         double most_readings, std::span<const float> weights,
                                         double effort) {
  const PlanningGrid& grid = *trip.grid;
  const Sites& sites = briefing.map.sites();
  const Router& router = briefing.map.router();
  const auto is_gap = [&](Node node) {
    return grid.bounds.holds(grid.centre(node)) && !grid.is_stop(node);
  };
  const bool is_open =
      grid.is_straight && !sites.is_scattered() && router.has_finish() == briefing.must_finish &&
      std::ranges::none_of(std::views::iota(Node{0}, static_cast<Node>(grid.size())), is_gap);
  const double narrowest = std::min(grid.bounds.width() - sites.grid.x.metres,
                                    grid.bounds.height() - sites.grid.y.metres);
  if (trip.reading_spacing == 0 || !is_open || trip.onward || narrowest < 2 * trip.reading_spacing)
    return {};

  const double pace = grid.pace * trip.driving();
  const double each = trip.reading_spacing * (1 + 2e-4) * pace + trip.stop();
  const double links = std::min(std::floor(trip.seconds / each), most_readings);
  const double slack = (trip.seconds + trip.seconds_after - links * each) / pace;
  const Position start = grid.places[trip.from];
  const double direct = briefing.must_finish ? distance(start, router.finish().nearest(start)) : 0;
  // A short path has no room to wander.
  const double way = links * trip.reading_spacing;
  if (links > most_links ||
      way < 1.5 * std::max(direct, grid.bounds.length(grid.bounds.longer_side())))
    return {};
  return ChainSearch(trip, briefing, static_cast<std::size_t>(links), 0.98 * slack, weights)
      .run(effort);
}

}  // namespace sortie
