#include "sim/transect/course.hpp"

#include <algorithm>

#include "sim/config/errors.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {

std::span<const Site> Walk::sites_ahead(std::int64_t first, Ticks now,
                                        std::int64_t samples_taken) const {
  if (first > 0) throw_if_interrupted();
  if (plan.time == unlimited_time && recorder.has_stalled(first, samples_taken)) return {};
  if (plan.time == unlimited_time && (first > most_encounters || now > longest_time)) {
    throw InputError(
        "the sample budget is still unspent at the limit of 1,000,000,000 encounters or 285 "
        "years; add mission.time_budget");
  }
  // Enough if every site is sampled. A policy that passes many will ask again.
  const Ticks horizon = std::min(plan.time, longest_time) - now;
  const double fit = static_cast<double>(horizon.count()) /
                     static_cast<double>((plan.search_cost + plan.sample_cost).count());
  const std::int64_t enough = std::min(static_cast<std::int64_t>(fit), plan.samples);
  const std::int64_t wanted =
      std::clamp<std::int64_t>(std::max(enough, first / 4), 1, Transect::longest_stretch);
  return transect.deal({trial, recorder.regime(), static_cast<std::size_t>(first),
                        static_cast<std::size_t>(wanted)});
}

}  // namespace sortie
