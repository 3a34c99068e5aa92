#include "scenarios/worlds/raster_dwells.hpp"

#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

/// Whether every value is a whole number of photons over ρ, to the six digits that files may keep.
bool is_scaled_up(const Raster& scan, double ratio) {
  return ratio != 1 && std::ranges::all_of(scan.counts, [&](double value) {
           const double photons = value * ratio;
           return std::abs(photons - std::round(photons)) <= 1e-5 * photons;
         });
}

double total_of(Spectrum spectrum) { return std::ranges::fold_left(spectrum, 0.0, std::plus()); }

}  // namespace

LongDwells::LongDwells(const RasterSetup& setup, const Raster& scan)
    : setup_(setup), scan_(scan), dwell_ratio_(sortie::dwell_ratio(setup.scan, scan)) {
  if (is_scaled_up(scan, dwell_ratio_)) return;
  const Ticks counted = scan.file_dwell.value_or(setup.scan.long_dwell) == setup.scan.long_dwell
                            ? setup.scan.quick_dwell
                            : *scan.file_dwell;
  dwell_ratio_ = 1;
  counted_scale_ = to_seconds(counted) / to_seconds(setup.scan.long_dwell);
}

double LongDwells::scale() const {
  const double seen = (quick_total_ + 1) / (long_total_ + 1);
  return std::abs(std::log(seen / counted_scale_)) < std::abs(std::log(seen)) ? counted_scale_ : 1;
}

std::vector<double> LongDwells::reading(std::size_t point) const {
  if (is_pending(point)) return {std::from_range, scan_.spectra()[point]};
  std::vector<double> values = readings_.at(point);
  for (const double factor = scale(); double& value : values) value *= factor;
  return values;
}

void LongDwells::add_pending(std::size_t point) {
  if (readings_.try_emplace(point).second) points_.push_back(point);
}

std::size_t LongDwells::add(const GivenReading& given) {
  const std::size_t point = find_point(given);
  std::vector<double> spectrum = read_spectrum(given);
  if (!spectrum.empty() && has(point) && !is_pending(point))
    throw InputError(fmt::format("point {} has a reading already", point));
  add_pending(point);
  if (spectrum.empty()) return point;
  quick_total_ += total_of(scan_.spectra()[point]);
  long_total_ += total_of(spectrum);
  readings_[point] = std::move(spectrum);
  return point;
}

/// An id outlasts a change of `crop`, which a point's number does not.
std::size_t LongDwells::find_point(const GivenReading& given) const {
  const Section id = given[given.has("id") ? "id" : "pmc"];
  if (!id.value().is_null() && !scan_.ids.empty()) {
    const auto found = std::ranges::find(scan_.ids, finite_number(id));
    if (found == scan_.ids.end()) id.expected("the id of a point of the scan");
    if (!given.has("point")) return found - scan_.ids.begin();
  }
  if (given.has("point")) {
    const std::size_t point = whole_number(given["point"], 0, scan_.points() - 1);
    if (id.value().is_null() || scan_.ids.empty() || scan_.ids[point] == id.value().number())
      return point;
    id.expected(fmt::format("{}, the id of point {}", scan_.ids[point], point));
  }
  if (!scan_.positions.empty() && given.position()) return point_at(*given.position());
  throw InputError(fmt::format("a reading needs its `point`{}{}",
                               scan_.ids.empty() ? "" : ", or its `id`",
                               scan_.positions.empty() ? "" : ", or its `x` and `y`"));
}

/// The nearest, which must be clearly nearer than any other.
std::size_t LongDwells::point_at(Position at) const {
  std::array<std::pair<double, std::size_t>, 2> nearest{{{HUGE_VAL, 0}, {HUGE_VAL, 0}}};
  for (std::size_t point = 0; point < scan_.points(); ++point) {
    nearest[1] = std::min(nearest[1], {squared_distance(at, scan_.positions[point]), point});
    if (nearest[1] < nearest[0]) std::swap(nearest[0], nearest[1]);
  }
  if (4 * nearest[0].first < nearest[1].first) return nearest[0].second;
  throw InputError(fmt::format("the scan has no single point at ({}, {})", at.x, at.y));
}

std::vector<double> LongDwells::read_spectrum(const GivenReading& given) const {
  const std::vector<std::string>& channels = scan_.channels;
  const Section whole = given["value"];
  const bool is_list = !whole.value().is_null();
  const auto is_given = [&](const std::string& name) { return given.has(name); };
  if (!is_list && std::ranges::none_of(channels, is_given)) return {};
  if (is_list &&
      (!whole.value().is<Value::List>() || whole.value().list().size() != channels.size()))
    whole.expected(
        fmt::format("{}, for {}", counted(channels.size(), "count"), listed(channels, "and")));
  std::vector<double> spectrum;
  for (const std::string& name : channels) {
    const Section count = is_list ? whole.item(spectrum.size()) : given[name];
    spectrum.push_back(std::max(finite_number(count), 0.0) * setup_.counts_per_unit);
  }
  return spectrum;
}

}  // namespace sortie
