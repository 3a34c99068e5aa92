// Ties a fault in a data file to the scenario key that led to it.
#pragma once

#include "sim/config/errors.hpp"
#include "sim/config/section.hpp"

namespace sortie {

/// What `work` returns. An InputError from it gains the scenario's file, line and key in front.
template <class Work>
auto at_key(const Section& key, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    key.fail(error.what());
  }
}

}  // namespace sortie
