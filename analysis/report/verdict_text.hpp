// A verdict in plain sentences: which policy wins, by how much, how surely, and where.
#pragma once

#include <string>
#include <vector>

#include "analysis/report/findings.hpp"

namespace sortie {

/// The first sentence is the headline. The comparison's caveats are not among them.
std::vector<std::string> verdict_sentences(const Verdict& verdict);

}  // namespace sortie
