#include "agents/models/rover/greedy_mapper.hpp"

#include <algorithm>

namespace sortie {
namespace {

/// In one part. Each costs as much as all before it.
constexpr std::size_t most_readings_believed = 800;

}  // namespace

/// Its own stops are noted when they are chosen, since their readings may come late.
void GreedyMapper::learn(const Reading& reading) {
  if (reading.rock) return;
  const bool is_own_stop =
      reading.rover == briefing_.rover && briefing_.instruments[reading.instrument].every == 0;
  if (!is_own_stop && (read_.empty() || read_.back() != reading.site)) note_reading(reading.site);
}

void GreedyMapper::note_reading(std::uint32_t site) {
  read_.push_back(site);
  history_ = mixed(history_, site);
}

std::optional<Position> GreedyMapper::next_stop(const RoverView& view) {
  std::optional<Node> node = territory_ ? recall_choice(view) : std::nullopt;
  while (!node && enter_next_part(view)) node = recall_choice(view);
  if (!node) return std::nullopt;
  const std::uint32_t site = territory_->grid().sites[*node];
  ++visits_[*node];
  if (!instruments_.only_reads_on_the_way()) note_reading(site);
  return sites().position(site);
}

/// With much time left after the last part, it goes round again if the last round brought many
/// readings, or may have left scattered sites out.
bool GreedyMapper::enter_next_part(const RoverView& view) {
  if (!territory_ || !territory_->advance(view)) {
    const std::size_t enough = sites().is_scattered() ? 1 : most_readings_believed / 2;
    const bool is_nearly_over =
        !sites().is_scattered() && view.time_left < briefing_.time_budget / 20;
    if (territory_ && (is_nearly_over || read_.size() < read_before_round_ + enough)) return false;
    read_before_round_ = read_.size();
    territory_.emplace(briefing_, instruments_, &options_, view,
                       Territory::Aims{.stops_in_a_part = 120}, read_);
    if (!territory_->advance(view)) return false;
  }
  belief_.reset();
  believed_ = 0;
  visits_.assign(territory_->grid().size(), 0);
  choices_ = territory_->recall<std::vector<Choice>>([] { return std::vector<Choice>(); });
  choices_made_ = 0;
  return true;
}

std::optional<Node> GreedyMapper::recall_choice(const RoverView& view) {
  std::vector<Choice>& choices = *choices_;
  if (choices_made_ >= choices.size() || choices[choices_made_].forecast != view.forecast.state() ||
      choices[choices_made_].history != history_) {
    choices.resize(choices_made_);
    choices.push_back({view.forecast.state(), history_, choose(view)});
  }
  return choices[choices_made_++].node;
}

std::optional<Node> GreedyMapper::choose(const RoverView& view) {
  const PlanningGrid& grid = territory_->grid();
  const Trip trip = territory_->trip(view);
  if (trip.most_stops < 1 || choices_made_ >= most_readings_believed) return std::nullopt;
  if (!belief_) belief_.emplace(grid, options_, needs_gains_);
  for (; believed_ < read_.size() && belief_->readings() < 2 * most_readings_believed;
       ++believed_) {
    const std::optional<Node> node = grid.node_at(sites().in_metres(read_[believed_]));
    // A further reading where the field is all but known is not worth its row.
    if (node && belief_->variance(*node) > options_.nugget / 8) belief_->add_reading(*node);
  }

  const int most_visits = instruments_.is_exact() || instruments_.only_reads_on_the_way() ? 1 : 4;
  const double crossing = grid.bounds.length(grid.bounds.longer_side()) * grid.pace;
  const double least = std::max(trip.reading_spacing * grid.pace, 1e-6);
  std::vector<std::pair<double, Node>> scores;
  for (const Node node : grid.stops) {
    const double seconds = trip.drive(trip.from, node) + trip.stop();
    if (visits_[node] >= most_visits || seconds + trip.leave(node) > trip.seconds) continue;
    scores.emplace_back(-score(*belief_, node, std::max(seconds, least) / crossing), node);
  }
  // The grid's times are only close, so near the deadline the best may not fit.
  for (int tries = 0; tries < 8 && !scores.empty(); ++tries) {
    const auto best = std::ranges::min_element(scores);
    const std::uint32_t site = grid.sites[best->second];
    const double spare =
        trip.seconds - 2 * trip.drive(trip.from, best->second) - trip.leave(best->second);
    if (spare > trip.stop() ||
        has_time_for(site, router().time(view.position, sites().position(site)), view)) {
      return best->second;
    }
    scores.erase(best);
  }
  return std::nullopt;
}

}  // namespace sortie
