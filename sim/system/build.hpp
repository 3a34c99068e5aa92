// Which Sortie this is.
#pragma once

namespace sortie {

/// Such as "0.1.0".
const char* version();

/// The version and a hash of the library's sources. Builds that share it compute the same results.
const char* build_identity();

}  // namespace sortie
