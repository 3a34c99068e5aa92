#include "sim/expedition/relay.hpp"

namespace sortie {

Relay::Relay(const ExpeditionPlan& plan, Engine& engine, ExpeditionLog& log)
    : log_(log),
      link_(engine.make_link(
          {plan.relay->bandwidth, plan.rovers(), plan.relay->passes, plan.deadline})) {}

std::span<const SentSample> Relay::samples_sent(Ticks time) {
  if (time == link_->engine().now()) link_->engine().finish_tick();
  for (const Delivery& delivery : reader_.read(*link_, time)) {
    const RoverLog& rover = log_.rovers[delivery.sender];
    const std::uint32_t index = rover.queued[delivery.piece];
    const Product& product = rover.products[index];
    if (product.kind != Product::sample) continue;
    samples_.push_back({delivery.time, product.spot, delivery.sender, index, product.label,
                        product.instrument, product.success});
  }
  return samples_;
}

void Relay::close() {
  for (const Delivery& delivery : link_->deliveries()) {
    RoverLog& rover = log_.rovers[delivery.sender];
    rover.products[rover.queued[delivery.piece]].sent = delivery.time;
  }
}

}  // namespace sortie
