// All that differs between releases of SimGrid, from 3.32 on.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <simgrid/s4u.hpp>
#include <simgrid/version.h>

namespace sortie::simgrid_versions {

namespace s4u = simgrid::s4u;

constexpr const char* timing_precision =
    SIMGRID_VERSION >= 33400 ? "precision/timing" : "surf/precision";

struct Hosts {
  s4u::Host* from;
  s4u::Host* to;
};

class Platform {
 public:
  explicit Platform([[maybe_unused]] s4u::Engine& engine) {
#if SIMGRID_VERSION >= 40000
    zone_ = engine.get_netzone_root()->add_netzone_full("world");
#else
    zone_ = s4u::create_full_zone("world");
#endif
  }

  s4u::Host* add_host() {
#if SIMGRID_VERSION >= 40000
    return zone_->add_host(next_name(), 1.0);
#else
    return zone_->create_host(next_name(), 1.0);
#endif
  }

  /// Two more hosts, joined without latency. They cannot be reached until `seal`.
  Hosts add_link(double bandwidth) {
#if SIMGRID_VERSION >= 40000
    const s4u::Link* link = zone_->add_link(next_name(), bandwidth)->seal();
#else
    const s4u::Link* link = zone_->create_link(next_name(), bandwidth)->seal();
#endif
    return routes_.emplace_back(Hosts{add_host(), add_host()}, link).first;
  }

  /// A zone sizes its table of routes at the first one, so these come after all the hosts.
  void seal() {
    for (const auto& [hosts, link] : routes_) {
#if SIMGRID_VERSION >= 33500
      zone_->add_route(hosts.from, hosts.to, {link});
#else
      zone_->add_route(hosts.from->get_netpoint(), hosts.to->get_netpoint(), nullptr, nullptr,
                       {s4u::LinkInRoute(link)});
#endif
    }
    zone_->seal();
  }

 private:
  std::string next_name() { return std::to_string(names_++); }

  s4u::NetZone* zone_;
  int names_ = 0;
  std::vector<std::pair<Hosts, const s4u::Link*>> routes_;
};

inline void add_actor(s4u::Host* host, const std::function<void()>& code) {
#if SIMGRID_VERSION >= 40100
  host->add_actor("actor", code);
#elif SIMGRID_VERSION >= 40000
  s4u::Engine::get_instance()->add_actor("actor", host, code);
#else
  s4u::Actor::create("actor", host, code);
#endif
}

}  // namespace sortie::simgrid_versions
