// Watches one rover and its radio, for a trace or a report. It changes nothing that they do.
#pragma once

#include "sim/expedition/log.hpp"
#include "sim/expedition/route.hpp"
#include "sim/policy.hpp"
#include "sim/kernel/trace.hpp"

namespace sortie {

class RoverObserver {
 public:
  struct Visit {
    MapCell cell;
    std::uint32_t label;
    Decision decision;
    std::int64_t samples_left;
  };
  /// A sample, by the rover that took it and its place among that rover's products.
  struct News {
    std::uint32_t rover;
    std::uint32_t product;
  };

  virtual ~RoverObserver() = default;

  virtual void spent(Activity /*activity*/, Interval /*time*/) {}
  virtual void drove(const Route::Step& /*step*/) {}
  virtual void heard(Ticks /*time*/, News /*news*/) {}
  virtual void decided(Ticks /*time*/, const Visit& /*visit*/) {}
  virtual void noted(Ticks /*time*/, const char* /*event*/) {}
  virtual void made(const Product& /*product*/, std::size_t /*index*/) {}
  virtual void dropped(Ticks /*time*/, std::size_t /*index*/) {}
  virtual void transmitted(Interval /*time*/) {}
  virtual void sent(Ticks /*time*/, std::size_t /*index*/) {}
  /// Where a raster stop's events go, if they are wanted.
  virtual Trace* scan_trace() { return nullptr; }
};

}  // namespace sortie
