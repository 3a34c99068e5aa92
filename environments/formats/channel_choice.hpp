// Decides which of a file's columns, images or windows become channels.
#pragma once

#include <string>
#include <vector>

#include "environments/formats/channel_names.hpp"
#include "environments/formats/scan.hpp"

namespace sortie {

/// Indices of sources.
struct ChannelChoice {
  std::vector<std::size_t> chosen;
  std::vector<std::size_t> passed_over;  ///< They would be channels, had the request named none.
};

/// The sources that the request names, in its order. If it names none: all that no one objects to,
/// but only elements where some sources are named so, and counts before concentrations. Elements
/// then come in the order of the periodic table. Names the scan's channels, and notes what is left
/// out.
ChannelChoice choose_channels(std::vector<Source> sources, const ScanRequest& request,
                              LoadedScan& scan);

}  // namespace sortie
