// All that differs between releases of SimGrid, from 3.32 on.
#pragma once

#include <functional>
#include <utility>

#include <simgrid/Exception.hpp>
#include <simgrid/s4u.hpp>
#include <simgrid/version.h>

namespace sortie::simgrid_versions {

namespace s4u = simgrid::s4u;

constexpr const char* timing_precision =
    SIMGRID_VERSION >= 33400 ? "precision/timing" : "surf/precision";

struct Hosts {
  s4u::Host* surface;
  s4u::Host* relay;
};

/// Two hosts, joined by one link without latency.
inline Hosts make_platform([[maybe_unused]] s4u::Engine& engine, double bandwidth) {
#if SIMGRID_VERSION >= 40000
  s4u::NetZone* zone = engine.get_netzone_root()->add_netzone_full("world");
  const Hosts hosts{zone->add_host("surface", 1.0), zone->add_host("relay", 1.0)};
  const s4u::Link* link = zone->add_link("link", bandwidth)->seal();
#else
  s4u::NetZone* zone = s4u::create_full_zone("world");
  const Hosts hosts{zone->create_host("surface", 1.0), zone->create_host("relay", 1.0)};
  const s4u::Link* link = zone->create_link("link", bandwidth)->seal();
#endif
#if SIMGRID_VERSION >= 33500
  zone->add_route(hosts.surface, hosts.relay, {link});
#else
  zone->add_route(hosts.surface->get_netpoint(), hosts.relay->get_netpoint(), nullptr, nullptr,
                  {s4u::LinkInRoute(link)});
#endif
  zone->seal();
  return hosts;
}

inline void add_actor(s4u::Host* host, const std::function<void()>& code) {
#if SIMGRID_VERSION >= 40100
  host->add_actor("actor", code);
#elif SIMGRID_VERSION >= 40000
  s4u::Engine::get_instance()->add_actor("actor", host, code);
#else
  s4u::Actor::create("actor", host, code);
#endif
}

/// Whether the transfer ends in time. If not, it is still under way.
inline bool ends_within(const s4u::CommPtr& transfer, double timeout) {
#if SIMGRID_VERSION >= 33500
  try {
    s4u::ActivitySet({transfer}).wait_any_for(timeout);
    return true;
  } catch (const simgrid::TimeoutException&) {
    return false;
  }
#else
  return s4u::Comm::wait_any_for({transfer}, timeout) == 0;
#endif
}

}  // namespace sortie::simgrid_versions
