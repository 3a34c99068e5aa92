// How one rover's time passes. It books each activity, waits for the day and for charge, meets
// faults, and shares the battery with the radio, which yields to everything else.
#pragma once

#include <functional>
#include <optional>

#include "sim/expedition/forecast.hpp"
#include "sim/expedition/overview.hpp"
#include "sim/kernel/checkpoints.hpp"
#include "sim/kernel/link.hpp"

namespace sortie {

struct Job {
  Activity activity;
  Demand demand;  ///< With the mean duration.
  Ticks duration = demand.duration;
  double metres = 0;  ///< Driven evenly over that.
};

class RoverClock {
 public:
  /// `link` and `overview` may be null. The rover is that sender on the link.
  RoverClock(const ExpeditionPlan& plan, Trial trial, std::uint32_t rover, Engine& engine,
             Link* link, RoverLog& log, RoverOverview* overview, Tracer tracer);

  Ticks now() const { return engine_.now(); }
  bool is_lost() const { return log_.lost != never; }
  Forecast forecast(bool waits_for_plans = false) const;

  /// Returns the share that was done. That is 0 if the job cannot start in time to end by the
  /// deadline, and less than 1 if the deadline cuts it off or the rover is lost.
  double work(const Job& job) {
    if (has_limits_) return work_within_limits(job);
    last_start_ = now();
    const Ticks run = std::min(job.duration, plan_.deadline - now());
    engine_.spend(run);
    const double share = run == job.duration ? 1 : to_seconds(run) / to_seconds(job.duration);
    book(job.activity, job.metres * share);
    return share;
  }

  /// When the last job began, after any wait.
  Ticks last_start() const { return last_start_; }

  /// Returns false if the rover is lost meanwhile.
  bool wait_until(Activity activity, Ticks time);
  /// Waits for the link to make `is_over` true. Returns false if it has not by `limit`.
  bool wait_for_link(Activity activity, const std::function<bool()>& is_over, Ticks limit);
  /// Puts all the time since the last activity down to this one.
  void book(Activity activity, double metres = 0);

  /// Until its work is over, the radio stays off whenever that is true.
  void save_power_if(std::function<bool()> is_short) { is_short_ = std::move(is_short); }
  /// Once its work is over, it draws power and sends its data until the deadline. At the finish, it
  /// does so only while it has data.
  void run_out();

 private:
  /// What the rover itself is doing for a while.
  struct Stretch {
    std::optional<Activity> activity;
    Ticks end;
    double watts = 0;
    double metres_per_tick = 0;
    bool watches_link = false;
  };

  double work_within_limits(const Job& job);
  bool wait_to_start(const Demand& demand);
  /// Goes on until the stretch ends or something changes. Returns the time worked, which is none
  /// during a repair.
  Ticks pass(Stretch stretch);
  /// Returns whether the radio draws power, and brings `next` forward to when that may change.
  bool run_radio(const Stretch& stretch, Ticks& next);
  void meet_faults();
  void lose(const char* cause);

  const ExpeditionPlan& plan_;
  const WorkRules& rules_;
  bool has_limits_;
  Trial trial_;
  std::uint32_t rover_;
  Engine& engine_;
  Link* link_;
  RoverLog& log_;
  RoverOverview* overview_;
  Tracer tracer_;
  Checkpoints<Ticks> checkpoints_;
  Checkpoints<Ticks> power_checkpoints_;
  Battery battery_;
  Ticks last_start_{0};
  std::function<bool()> is_short_;

  RandomStream fault_draws_;
  std::uint32_t faults_ = 0;
  Ticks next_fault_ = never;
  Ticks repaired_{0};  ///< When the last repair ends.
};

}  // namespace sortie
