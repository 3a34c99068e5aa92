// The link that all rovers share, and the samples that have gone through it.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/expedition/log.hpp"
#include "sim/kernel/link.hpp"

namespace sortie {

/// A sample that has left its rover.
struct SentSample {
  Ticks time;
  std::uint32_t spot;
  std::uint32_t rover;
  std::uint32_t product;
  std::uint16_t label;
  std::uint8_t instrument;
  bool success;
};

class Relay {
 public:
  /// Requires the plan to have one.
  Relay(const ExpeditionPlan& plan, Engine& engine, ExpeditionLog& log);

  /// Its senders are the rovers.
  Link& link() const { return *link_; }

  /// All that were sent up to `time`, and maybe more, by time and then by rover. Requires that the
  /// time has come.
  std::span<const SentSample> samples_sent(Ticks time);

  /// Writes in the log when each product was sent. Call it when the mission is over.
  void close();

 private:
  ExpeditionLog& log_;
  std::unique_ptr<Link> link_;
  DeliveryReader reader_;
  std::vector<SentSample> samples_;
};

}  // namespace sortie
