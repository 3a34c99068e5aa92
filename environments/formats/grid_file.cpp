#include "environments/formats/grid_file.hpp"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/data_file.hpp"
#include "environments/formats/raster_limits.hpp"
#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

constexpr std::size_t slab_values = 1 << 16;

std::optional<std::size_t> chosen_axis(std::size_t axes, const DataFile& file) {
  const std::string word = folded(to_label(file.options.channel_axis));
  if (word == "none" && axes == 2) return std::nullopt;
  for (std::size_t axis = 0; axis < axes; ++axis) {
    if (word == std::to_string(axis) || word == fmt::format("-{}", axes - axis) ||
        (word == "first" && axis == 0) || (word == "last" && axis + 1 == axes)) {
      return axis;
    }
  }
  file.fail(fmt::format(R"(has {} axes, so `channel_axis` must be from 0 to {}{}, and not {})",
                        axes, axes - 1, axes == 2 ? R"( or "none")" : "", shown(word)));
}

}  // namespace

bool is_evenly_spaced(std::span<const double> places) {
  if (places.size() < 2) return false;
  const double step = (places.back() - places.front()) / static_cast<double>(places.size() - 1);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!(std::abs(places[i] - places[0] - step * i) < 0.1 * std::abs(step))) return false;
  }
  return true;
}

Position GridFile::position(std::size_t column, std::size_t row) const {
  if (xs.empty()) return {1.0 * column, 1.0 * row};
  return {xs[column] + shear.x * row, ys[row] + shear.y * column};
}

std::vector<std::string> GridFile::band_names(std::string_view prefix) const {
  std::set<std::string> different;
  for (const Band& band : bands) {
    if (!band.name.empty() && is_utf8(band.name)) different.insert(folded(band.name));
  }
  std::vector<std::string> names;
  names.reserve(bands.size());
  for (const Band& band : bands) {
    names.push_back(different.size() == bands.size()
                        ? band.name
                        : fmt::format("{}{}", prefix, names.size() + 1));
  }
  return names;
}

void GridFile::arrange(std::vector<Axis> shape, std::optional<std::size_t> band_axis,
                       const DataFile& file, bool is_assumed) {
  if (!file.options.channel_axis.is_null()) {
    band_axis = chosen_axis(shape.size(), file);
  } else if (is_assumed && band_axis && shape.size() == 3 && *band_axis != 1) {
    const std::size_t other = 2 - *band_axis;
    if (shape[other].size < shape[*band_axis].size && shape[other].size <= shape[1].size) {
      notes.push_back(fmt::format(
          "its shape is ({}, {}, {}), and the {} axis is taken for the channels; if the {} holds "
          "them, set channel_axis = {}",
          shape[0].size, shape[1].size, shape[2].size, other == 0 ? "last" : "first",
          other == 0 ? "first" : "last", other));
    }
  }
  is_list = band_axis && shape.size() == 2;
  shape.resize(3);
  Role next = rows;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    axes_[axis] = shape[axis];
    axes_[axis].role = axis == band_axis.value_or(2) ? layers : std::exchange(next, columns);
  }
}

void GridFile::settle(const DataFile& file) {
  Index sizes{};
  for (const Axis& axis : axes_) sizes[axis.role] = axis.size;
  height = sizes[rows];
  width = sizes[columns];
  // Some bands may be left unread, so the limit on all of them together is looser.
  const double values = 1.0 * width * height * sizes[layers];
  if (values == 0) file.fail("holds no values");
  if (1.0 * width * height > most_raster_values || sizes[layers] > 16 * most_raster_channels ||
      values > 64.0 * most_raster_values) {
    file.fail(fmt::format("claims {} × {} cells of {} bands, past the limit of 2^28 values", width,
                          height, sizes[layers]));
  }
  bands.resize(sizes[layers]);
}

/// The one that cuts the thinnest slabs; of equals, the slowest that is not the bands'.
std::size_t GridFile::slab_axis() const {
  return std::ranges::min_element(axes_, {},
                                  [](const Axis& axis) {
                                    const double share = 1.0 * axis.chunk / axis.size;
                                    return std::pair(std::max(share, 1.0 / 16),
                                                     axis.role == layers);
                                  }) -
         axes_.begin();
}

/// Calls `visit(cell, place in chosen, value)`.
template <class Visit>
void GridFile::visit_values(std::span<const std::size_t> chosen, const Visit& visit) {
  struct Reading {
    std::size_t channel;
    std::size_t start;
    double no_data, scale, offset;
  };
  const std::size_t cut = slab_axis();
  const std::size_t sheet = cells() * bands.size() / axes_[cut].size;
  const std::size_t chunk = axes_[cut].chunk;
  const std::size_t step = std::min(axes_[cut].size, (slab_values / sheet / chunk + 1) * chunk);
  check_raster_size("a block of " + description, sheet * step, 1);
  const auto slab = std::make_unique_for_overwrite<double[]>(sheet * step);
  Index at{};  // The axis of each role.
  for (std::size_t axis = 0; axis < 3; ++axis) at[axes_[axis].role] = axis;

  for (Index first{}; first[cut] < axes_[cut].size; first[cut] += step) {
    throw_if_interrupted();
    Index count{axes_[0].size, axes_[1].size, axes_[2].size};
    count[cut] = std::min(step, count[cut] - first[cut]);
    const Index stride{count[1] * count[2], count[2], 1};
    std::vector<Reading> readings;
    for (std::size_t channel = 0; channel < chosen.size(); ++channel) {
      const std::size_t layer = chosen[channel] - first[at[layers]];
      if (layer >= count[at[layers]]) continue;
      const Band& band = bands[chosen[channel]];
      readings.push_back(
          {channel, layer * stride[at[layers]], band.no_data, band.scale, band.offset});
    }
    if (readings.empty()) continue;
    read_slab(first, count, slab.get());

    const auto place = [&](Role role, std::size_t i) {
      const Axis& axis = axes_[at[role]];
      return axis.is_reversed ? axis.size - 1 - first[at[role]] - i : first[at[role]] + i;
    };
    for (std::size_t row = 0; row < count[at[rows]]; ++row) {
      for (std::size_t column = 0; column < count[at[columns]]; ++column) {
        const std::size_t cell = place(rows, row) * width + place(columns, column);
        const double* stored = &slab[row * stride[at[rows]] + column * stride[at[columns]]];
        for (const Reading& each : readings) {
          const double value = stored[each.start];
          const bool is_absent = value == each.no_data || is_fill(value);
          visit(cell, each.channel, is_absent ? NAN : value * each.scale + each.offset);
        }
      }
    }
  }
}

void GridFile::read(std::span<const std::size_t> chosen, std::span<double> values) {
  visit_values(chosen, [out = values.data(), size = chosen.size()](
                           std::size_t cell, std::size_t channel, double value) {
    out[cell * size + channel] = value;
  });
}

std::size_t GridFile::find_band(const std::string& wanted, std::string_view key) const {
  const std::vector<std::string> names = band_names("band_");
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (folded(names[i]) == folded(wanted) || wanted == std::to_string(i + 1)) return i;
  }
  throw InputError(
      fmt::format("no band is named {}. Set `{}` to a band's number, from 1, or its name: {}",
                  shown(wanted), key, listed(names)));
}

std::vector<double> GridFile::read_band(std::size_t band) {
  std::vector<double> values(cells());
  read({&band, 1}, values);
  return values;
}

std::vector<bool> GridFile::filled_cells(std::span<const std::size_t> chosen) {
  std::vector<bool> is_filled(cells());
  visit_values(chosen, [&](std::size_t cell, std::size_t /*channel*/, double value) {
    if (value > 0) is_filled[cell] = true;
  });
  return is_filled;
}

}  // namespace sortie
