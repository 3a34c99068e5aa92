// What the environments of all worlds share: they say what they are, and what they read.
#pragma once

#include <string>
#include <vector>

#include "sim/config/registry.hpp"

namespace sortie {

class Environment : public Component {
 public:
  /// For `sortie check`, a line each: the notes, and whatever else is worth saying.
  virtual std::vector<std::string> describe() const = 0;

  /// What was read from files and what was left out, a line each. They stand beside every verdict.
  std::vector<std::string> notes;
};

}  // namespace sortie
