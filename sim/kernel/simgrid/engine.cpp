// One tick is one SimGrid second, so whole numbers stay exact. Data are counted in millionths of a
// byte, so a bandwidth in bytes per second is also SimGrid's.
#include "sim/kernel/simgrid/engine.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "sim/kernel/link.hpp"
#include "sim/kernel/simgrid/versions.hpp"

namespace sortie {
namespace {

namespace s4u = simgrid::s4u;
namespace versions = simgrid_versions;

double time_until(Ticks time) {
  return static_cast<double>(time.count()) - s4u::Engine::get_clock();
}

class SimGridClock final : public Clock {
 public:
  Ticks now() const override { return Ticks(std::llround(s4u::Engine::get_clock())); }

  /// A transfer may end between ticks. A sleep ends on one.
  void spend(Ticks duration) override {
    if (duration > Ticks(0)) s4u::this_actor::sleep_for(time_until(now() + duration));
  }
};

class SimGridSignal final : public Signal {
 public:
  void wait() override {
    is_awaited_ = true;
    semaphore_->acquire();
  }

  void notify() override {
    if (std::exchange(is_awaited_, false)) semaphore_->release();
  }

 private:
  s4u::SemaphorePtr semaphore_ = s4u::Semaphore::create(0);
  bool is_awaited_ = false;
};

/// Known once the actors are.
struct Platform {
  versions::Hosts hosts{};
  double actors = 0;
};

/// How much a transfer that was under way throughout would have sent. SimGrid says when a transfer
/// ends; this says when it passed a point on its way.
class Progress {
 public:
  explicit Progress(double bandwidth) : bandwidth_(bandwidth) {}

  /// Notes that so many transfers start now, or end if it is negative. Returns the progress.
  double change(int transfers) {
    Mark mark{s4u::Engine::get_clock(), 0, transfers};
    if (marks_.empty() || marks_.back().transfers == 0) {
      marks_.clear();
    } else {
      const Mark& last = marks_.back();
      mark.sent = last.sent + (mark.time - last.time) * bandwidth_ / last.transfers;
      mark.transfers += last.transfers;
    }
    return marks_.emplace_back(mark).sent;
  }

  /// Requires a transfer to be under way.
  double time_of(double sent) const {
    const Mark& mark = *std::prev(std::ranges::upper_bound(marks_, sent, {}, &Mark::sent));
    return mark.time + (sent - mark.sent) * mark.transfers / bandwidth_;
  }

 private:
  struct Mark {
    double time;
    double sent;
    int transfers;
  };

  double bandwidth_;
  std::vector<Mark> marks_;  ///< Since the link was last idle.
};

class SimGridLink final : public Link {
 public:
  SimGridLink(const Platform& platform, double bandwidth)
      : platform_(platform),
        bandwidth_(bandwidth),
        negligible_(std::max(1e-3 * units_per_byte, bandwidth / 2)),
        progress_(bandwidth) {}

  /// The pieces go as one transfer, since each costs SimGrid as much as many decisions do.
  double send(std::span<const double> bytes, Ticks until, std::vector<Ticks>& ends) override {
    const double start = progress_.change(1);
    const double total = std::accumulate(bytes.begin(), bytes.end(), 0.0) * units_per_byte;
    const double sent = total - transfer(total, until);
    const double now = s4u::Engine::get_clock();
    double so_far = 0;
    double left = 0;
    for (const double& piece : bytes) {
      so_far += piece;
      const double mark = so_far * units_per_byte;
      if (mark - sent >= negligible_) {
        left = (mark - sent) / units_per_byte;
        break;
      }
      const double end = &piece == &bytes.back() ? now : progress_.time_of(start + mark);
      ends.emplace_back(std::llround(std::min(end, now)));
    }
    progress_.change(-1);
    return left;
  }

 private:
  static constexpr double units_per_byte = 1e6;

  /// Returns what is left. SimGrid miscounts a transfer that is suspended twice, or whose link
  /// changes its bandwidth. So one that runs out of time is cancelled, and sent again in part.
  double transfer(double units, Ticks until) const {
    if (units == 0) return 0;
    const s4u::CommPtr comm = s4u::Comm::sendto_async(platform_.hosts.surface,
                                                      platform_.hosts.relay, std::llround(units));
    const double time_left = time_until(until);
    // A timeout is costly, and needless if even a share among all the actors would do.
    if (units * platform_.actors < time_left * bandwidth_) {
      comm->wait();
      return 0;
    }
    if (versions::ends_within(comm, time_left)) return 0;
    const double left = comm->get_remaining();
    comm->cancel();
    return left;
  }

  const Platform& platform_;
  double bandwidth_;
  /// Rounding must not hold over a piece that ends exactly at `until`. This is a thousandth of a
  /// byte, or what half a tick carries.
  double negligible_;
  Progress progress_;
};

class SimGridEngine final : public Engine {
 public:
  SimGridEngine() : engine_("sortie") {
    xbt_log_control_set("root.thresh:warning");  // Else it remarks on every very short sleep.
    // Plain fair sharing. The defaults model TCP, with its slow start and its window.
    s4u::Engine::set_config("network/model", std::string("CM02"));
    s4u::Engine::set_config("network/crosstraffic", false);
    s4u::Engine::set_config("network/TCP-gamma", 1e300);
  }

  void run(std::span<const Actor> actors) override {
    platform_ = {versions::make_platform(engine_, bandwidth_), static_cast<double>(actors.size())};
    std::size_t finished = 0;
    std::exception_ptr failure;
    for (const Actor& actor : actors) {
      versions::add_actor(platform_.hosts.surface, [&] {
        // SimGrid aborts on an exception that leaves an actor.
        try {
          SimGridClock clock;
          actor(clock);
          ++finished;
          return;
        } catch (const std::exception&) {
          if (!failure) failure = std::current_exception();
        }
        s4u::Actor::kill_all();
      });
    }
    engine_.run();
    if (failure) std::rethrow_exception(failure);
    // SimGrid only logs a deadlock.
    if (finished < actors.size()) throw std::runtime_error("the mission's actors are deadlocked");
  }

  std::unique_ptr<Link> make_link(double bytes_per_second, Ticks horizon) override {
    bandwidth_ = bytes_per_second;
    // SimGrid steps over an event if its clock misses it by more than this, as rounding can.
    s4u::Engine::set_config(versions::timing_precision,
                            std::max(1e-9, static_cast<double>(horizon.count()) * 0x1p-52));
    return std::make_unique<SimGridLink>(platform_, bytes_per_second);
  }

  std::unique_ptr<Signal> make_signal() override { return std::make_unique<SimGridSignal>(); }

  /// SimGrid wakes simultaneous actors in an order of its own, and what ends up to half a tick late
  /// still rounds to `time`. So wait nearly that much longer.
  void wait_past(Ticks time) override {
    if (const double wait = time_until(time) + 0.49; wait > 0) s4u::this_actor::sleep_for(wait);
  }

 private:
  s4u::Engine engine_;
  Platform platform_;
  double bandwidth_ = 1;
};

}  // namespace

std::unique_ptr<Engine> make_simgrid_engine() {
#ifdef __SANITIZE_ADDRESS__
  // AddressSanitizer cannot follow an exception across the stacks that SimGrid switches by itself.
  s4u::Engine::set_config("contexts/factory", std::string("thread"));
#endif
  return std::make_unique<SimGridEngine>();
}

}  // namespace sortie
