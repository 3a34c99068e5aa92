// Prices for the tubes and uses that a caching rover can run out of. Each is set so that its tour
// is expected to use just what is left. The worth of a kind is marked down likewise, for the
// further samples of it that the tour is expected to bring.
#pragma once

#include <vector>

#include "agents/models/rocks/tour_value.hpp"

namespace sortie {

/// What a rover has left, and what its actions take. Seconds include waits.
struct Means {
  struct Look {
    std::size_t looker;
    double seconds;
    double uses;
  };

  double seconds;  ///< To spare.
  bool keeps_finish;
  double tubes;
  double samples;  ///< Of all instruments together.
  double drive_pace;
  double collect_seconds;
  std::vector<Look> looks;
  double reading_delay;
  std::vector<double> worth;
  double share = 1;  ///< Of all of these, what is for the rocks in the shortlist.
};

class Prices {
 public:
  /// The briefing's rewards must outlive it.
  Prices(const RoverBriefing& briefing, std::size_t lookers);

  Terms terms(const Means& means) const { return terms_at(means, prices_); }
  /// Moves them towards a balance, in so many rounds at most, and gives the outlook their terms.
  void adjust(const Means& means, const RockTour& tour, int rounds, Outlook& outlook);
  /// Halves them. False if they were all but nothing already.
  bool relax();

 private:
  // Places in the list of prices. Those of lookers follow, and then those of kinds.
  enum { tube, sample, first_looker };

  Terms terms_at(const Means& means, const std::vector<double>& prices) const;
  std::vector<double> amounts_left(const Means& means) const;
  std::vector<double> amounts_used(const Means& means, const RockTour& tour,
                                   const std::vector<double>& widths, Outlook& outlook) const;

  const Rewards* rewards_;
  double budget_;
  double time_price_;  ///< Of a second, as a share of the best sample.
  double unit_ = 0;    ///< Of value.
  std::size_t first_kind_;
  std::vector<double> prices_;
};

}  // namespace sortie
