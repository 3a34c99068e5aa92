#include "environments/formats/raster_limits.hpp"

#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {

void check_raster_size(std::string_view source, std::size_t points, std::size_t channels) {
  if (channels > most_raster_channels) {
    throw InputError(fmt::format("{}: {} are past the limit of {}", source,
                                 counted(channels, "channel"),
                                 counted(most_raster_channels, "channel")));
  }
  if (channels > 0 && points > most_raster_values / channels) {
    throw InputError(fmt::format("{}: {} of {} are past the limit of {} (2^28)", source,
                                 counted(points, "point"), counted(channels, "channel"),
                                 counted(most_raster_values, "value")));
  }
}

}  // namespace sortie
