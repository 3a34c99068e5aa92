// Lets long work on a runner's thread notice that the study is stopping.
#pragma once

#include <stop_token>

namespace sortie {

/// Ties `throw_if_interrupted` on the calling thread to `stop`.
void watch_for_interruption(std::stop_token stop);

/// Throws `Interrupted` once a stop is requested. It costs a few nanoseconds: call it at least
/// every tenth of a second of work.
void throw_if_interrupted();

}  // namespace sortie
