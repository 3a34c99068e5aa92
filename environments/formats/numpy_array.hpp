// NumPy's .npy file, of points × channels or of height × width × channels.
#pragma once

#include <string_view>

#include "environments/formats/scan.hpp"

namespace sortie {

bool is_numpy_array(std::string_view bytes);

/// Among the `channel_names` of an array of points, "x" and "y" mark its positions.
LoadedScan read_numpy_array(std::string_view bytes, const ScanRequest& request);

}  // namespace sortie
