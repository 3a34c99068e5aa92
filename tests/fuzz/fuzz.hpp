// What the fuzz targets share. Any input may be refused with an InputError; nothing else may
// escape, and whatever is accepted must keep the promises that the rest of Sortie relies on.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "environments/raster/scans/load_scan.hpp"
#include "sim/config/errors.hpp"

namespace sortie::fuzz {

inline void require(bool promise) {
  if (!promise) std::abort();
}

template <class Read>
int tolerate_refusal(const std::uint8_t* data, std::size_t size, const Read& read) {
  try {
    read(std::string(reinterpret_cast<const char*>(data), size));
  } catch (const InputError&) {
  }
  return 0;
}

inline bool is_count(double value) { return std::isfinite(value) && value >= 0; }

inline InputFiles no_files("");

/// Cleans a scan, and checks that it is then a sound raster.
inline Raster finish(LoadedScan scan) {
  clean(scan, {"scan", {}, no_files});
  const Raster& raster = scan.raster;
  require(raster.points() > 0 && raster.counts.size() == raster.points() * raster.channels.size());
  require(raster.positions.empty() || raster.positions.size() == raster.points());
  require(raster.ids.empty() || raster.ids.size() == raster.points());
  require(std::ranges::all_of(raster.counts, is_count));
  return raster;
}

}  // namespace sortie::fuzz
