// The largest raster that Sortie takes on, so that a larger one is refused before it is allocated.
#pragma once

#include <cstddef>
#include <string_view>

namespace sortie {

constexpr std::size_t most_raster_values = std::size_t{1} << 28;
constexpr std::size_t most_raster_channels = 8192;

/// Throws an InputError, opening with `source`, past either limit.
void check_raster_size(std::string_view source, std::size_t points, std::size_t channels);

}  // namespace sortie
