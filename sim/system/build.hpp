// Which Sortie this is.
#pragma once

#include <span>

namespace sortie {

/// Such as "0.1.0".
const char* version();

/// The version and a hash of the library's sources. Builds that share it compute the same results.
const char* build_identity();

/// A hash of the sources that can change any policy's numbers: not those of the report, the store
/// or a policy.
const char* simulation_checksum();

struct SourceChecksum {
  const char* file;
  const char* checksum;
};

/// For each built-in policy's file, a hash of it and of the models that it uses.
std::span<const SourceChecksum> policy_checksums();

}  // namespace sortie
