// Every event of one rover, for `sortie trace`. Rovers run ahead of each other, so their diaries
// can only be put in order afterwards.
#pragma once

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "sim/expedition/observer.hpp"

namespace sortie {

class Diary final : public RoverObserver {
 public:
  struct Wait {
    Activity activity;
    Ticks since;
  };
  struct Handling {
    enum Step { made, dropped, sent };
    Step step;
    std::size_t product;
  };
  struct Entry {
    Ticks time;
    /// Text names an event that has no more to say. A Value is a whole event of a raster stop.
    std::variant<const char*, Visit, News, Wait, Handling, Value> what;
  };

  void spent(Activity activity, Interval time) override;
  void heard(Ticks time, News news) override { entries_.push_back({time, news}); }
  void decided(Ticks time, const Visit& visit) override { entries_.push_back({time, visit}); }
  void noted(Ticks time, const char* event) override { entries_.push_back({time, event}); }
  void made(const Product& product, std::size_t index) override;
  void dropped(Ticks time, std::size_t index) override;
  void sent(Ticks time, std::size_t index) override;
  Trace* scan_trace() override;

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
  std::optional<Trace> scan_trace_;
};

/// Events go in order of time. At one time the relay's come first, then each rover's in turn.
void tell_story(const ExpeditionPlan& plan, const ExpeditionLog& log,
                std::span<const Diary> diaries, Trace& trace);

}  // namespace sortie
