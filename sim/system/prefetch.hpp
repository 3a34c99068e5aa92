// A hint to the processor, for memory that will soon be read.
#pragma once

namespace sortie {

inline void prefetch_bytes(const void* start, int bytes) {
  constexpr int cache_line = 64;
  for (int offset = 0; offset < bytes; offset += cache_line)
    __builtin_prefetch(static_cast<const char*>(start) + offset);
}

}  // namespace sortie
