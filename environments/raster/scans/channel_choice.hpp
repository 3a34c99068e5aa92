// Decides which of a file's columns, images, bands or windows are channels, and which are
// positions. What the user says wins.
#pragma once

#include "environments/raster/scans/channel_names.hpp"
#include "environments/raster/scans/scan.hpp"

namespace sortie {

/// Indices of sources.
struct ChannelChoice {
  std::vector<std::size_t> chosen;
  std::vector<std::size_t> passed_over;  ///< They would be channels, had the user named none.
  std::optional<std::size_t> x, y, id;   ///< A core has no y.
};

/// By default: all that no one objects to, but only elements where some are named so, and counts
/// before other units. Elements then come in the order of the periodic table; bands keep their own.
/// Names the scan's channels and its unit of position, and notes what is left out.
ChannelChoice choose_channels(std::vector<Source> sources, Source::Kind kind,
                              std::string_view title, const ScanRequest& request, LoadedScan& scan);

}  // namespace sortie
