// Non-negative least squares of many points against one small set of samples. The samples' mixtures
// with weights ≥ 0 form a cone, and a point's residual is the point minus the nearest such mixture.
//
// The samples may be none, zero, repeated or dependent, and need as many channels as the points. A
// call shares its work among its points, so ask for many at once.
#pragma once

#include <vector>

#include "sim/raster/raster.hpp"

namespace sortie {

/// The Euclidean length of each point's residual.
std::vector<double> cone_distances(Spectra samples, Spectra points);

/// Each point's residual, laid out as `points` is.
std::vector<double> cone_residuals(Spectra samples, Spectra points);

/// Each point's distance from a mixture of `samples`, with the weights that fit it best to
/// `readings` of them. It is never less than its distance from the samples' cone.
std::vector<double> mixture_distances(Spectra readings, Spectra samples, Spectra points);

}  // namespace sortie
