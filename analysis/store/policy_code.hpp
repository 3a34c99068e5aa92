// The code that made a policy's rows. With the policy's options, it is its fingerprint.
#pragma once

#include <map>
#include <string>

namespace sortie {

struct PolicyCode {
  /// Whether one code can have made both. A sweep may have given them different types.
  bool agrees_with(const PolicyCode& other) const {
    for (const auto& [type, checksum] : types) {
      const auto theirs = other.types.find(type);
      if (theirs != other.types.end() && theirs->second != checksum) return false;
    }
    return simulation == other.simulation;
  }

  std::string text() const {
    std::string text = simulation;
    for (const auto& type : types) text += " with " + type.second;
    return text;
  }

  std::string simulation;                    ///< The checksum of all that every policy rests on.
  std::map<std::string, std::string> types;  ///< That of each type's own code.
};

}  // namespace sortie
