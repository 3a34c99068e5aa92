// A rover's storage and its downlink through the relay that all rovers share.
//
// A rover keeps its own time, and runs ahead of the engine until it needs to know what a radio has
// done. So each product carries the time at which it was made, and the radio waits for that.
#pragma once

#include <memory>
#include <tuple>
#include <vector>

#include "sim/kernel/clock.hpp"
#include "sim/expedition/log.hpp"
#include "sim/expedition/observer.hpp"
#include "sim/kernel/link.hpp"

namespace sortie {

/// A sample that has left its rover.
struct Dispatch {
  Ticks sent;
  std::uint32_t rover;
  std::uint32_t product;

  auto order() const { return std::tie(sent, rover, product); }
};

struct Relay {
  Relay(const ExpeditionPlan& expedition, Engine& fleet_engine)
      : plan(expedition.relay.value()),
        deadline(expedition.deadline),
        spreads_news(expedition.mode != OperatingMode::onboard),
        engine(fleet_engine),
        link(engine.make_link(plan.bandwidth, deadline)) {}

  const RelayPlan& plan;
  Ticks deadline;
  bool spreads_news;
  Engine& engine;
  std::unique_ptr<Link> link;
  std::vector<Dispatch> dispatches;  ///< By time. Ties are in the engine's order.
};

class Radio {
 public:
  /// Without a relay, a product is sent as soon as it is made. `observer` may be null.
  Radio(const ExpeditionPlan& plan, Relay* relay, std::uint32_t rover,
        std::vector<Product>& products, RoverObserver* observer);

  /// The radio's actor, where there is a relay. It sends products in the order made.
  void run(Clock& clock);

  // For the rover's actor:

  /// Queues a product. It will prove to be dropped if there was no room; a request needs none.
  void store(Product product);
  /// For a rover that never drops: the first time from `now` at which there is room for so many
  /// bytes, or `never`.
  Ticks wait_for_room(std::int64_t bytes, Ticks now);
  /// When the last product was sent, or `never`.
  Ticks wait_until_empty() { return wait_until_sent(products_.size() - 1); }
  /// No more products will come.
  void close();

 private:
  void send_during(Interval pass, Clock& clock);
  void mark_sent(Ticks time);

  bool fits(std::int64_t bytes) const { return bytes <= capacity_ - stored_bytes_; }
  /// Finds which of the products made up to `time` were dropped. All sent by then must be marked.
  void screen(Ticks time);
  /// When that product was sent, or `never`.
  Ticks wait_until_sent(std::size_t product);

  Relay* relay_;
  std::uint32_t rover_;
  std::vector<Product>& products_;
  RoverObserver* observer_;
  std::unique_ptr<Signal> queued_;
  std::unique_ptr<Signal> progressed_;

  std::size_t most_at_once_;
  std::size_t next_ = 0;     ///< The first product that the radio is not done with.
  double left_of_next_ = 0;  ///< In bytes, if it has been begun.
  std::vector<double> sizes_;
  std::vector<Ticks> ends_;
  bool is_closed_ = false;
  bool has_stopped_ = false;  ///< It will send no more.

  // A product takes its room until all of it is sent. That is reclaimed only in need.
  std::int64_t capacity_;
  bool drops_;
  std::int64_t stored_bytes_ = 0;
  std::size_t screened_ = 0;
  std::size_t reclaimed_ = 0;
};

}  // namespace sortie
