#include <numbers>

#include "sim/kernel/battery.hpp"
#include "sim/kernel/checkpoints.hpp"
#include "sim/kernel/fibers/fiber_engine.hpp"
#include "sim/kernel/storage.hpp"
#include "sim/metric.hpp"
#include "sim/transect/record.hpp"
#include "tests/support/catch.hpp"

namespace sortie {
namespace {

using namespace std::chrono_literals;
using Seconds = std::vector<double>;

/// When each piece ends, in order. Each sender queues its pieces at time 0.
Seconds ends_of(LinkPlan plan, const std::vector<std::vector<std::int64_t>>& pieces) {
  FiberEngine engine;
  plan.senders = pieces.size();
  const auto link = engine.make_link(plan);
  engine.run_alone([&] {
    for (std::uint32_t sender = 0; sender < pieces.size(); ++sender) {
      for (const std::int64_t bytes : pieces[sender]) link->send(sender, bytes);
    }
  });
  Seconds ends;
  for (const Delivery& each : link->deliveries()) ends.push_back(to_seconds(each.time));
  return ends;
}

TEST_CASE("a link is shared equally by those who are sending") {
  CHECK(ends_of({100}, {{100}, {300}}) == Seconds{2, 4});
  CHECK(ends_of({100}, {{100, 100}, {300}}) == Seconds{2, 4, 5});
}

TEST_CASE("a piece that a window cuts off resumes in the next, but not past the horizon") {
  const Windows windows({{10s, 20s}}, 30s);
  CHECK(ends_of({100, 1, windows}, {{200}, {600}, {1000}}) == Seconds{16, 44, 48});
  CHECK(ends_of({100, 1, windows}, {{1000, 0}}) == Seconds{20, 40});
  CHECK(ends_of({100, 1, windows, 45s}, {{200}, {600}, {1000}}) == Seconds{16, 44});
}

TEST_CASE("each end is rounded to the nearest tick, and the roundings do not add up") {
  CHECK(ends_of({3}, {{1, 1, 1}}) == Seconds{0.333333, 0.666667, 1});
  CHECK(ends_of({2e6}, {{1, 1}}) == Seconds{1e-6, 1e-6});
}

TEST_CASE("links share nothing with each other, and a late sender slows only what is left") {
  FiberEngine engine;
  const auto shared = engine.make_link({100, 2});
  const auto own = engine.make_link({100, 1});
  Seconds ends;
  const auto sender = [&](Link& link, std::uint32_t number, Ticks start) {
    return [&, number, start] {
      engine.spend(start);
      link.send(number, 200);
      link.wait_for_delivery(number);
      ends.push_back(to_seconds(engine.now()));
    };
  };
  engine.run(std::vector<Engine::Actor>{sender(*shared, 0, 0s), sender(*shared, 1, 1s),
                                        sender(*own, 0, 0s)});
  CHECK(ends == Seconds{2, 3, 4});
}

TEST_CASE("an urgent piece goes first, and a paused sender takes no share") {
  FiberEngine engine;
  const auto link = engine.make_link({100, 2});
  engine.run_alone([&] {
    link->send(0, 300);
    engine.spend(1s);
    const std::uint32_t urgent = link->send(0, 100, 1);
    link->wait_for_delivery(0);
    CHECK(link->is_sent(0, urgent));
    CHECK(engine.now() == 2s);
    link->set_paused(0, true);
    link->send(1, 100);
    link->wait_for_delivery(1);
    CHECK(engine.now() == 3s);
    link->set_paused(0, false);
    link->wait_while_sending(0, 4s, false);
    CHECK((engine.now() == 4s && link->has_piece(0)));
    link->wait_while_sending(0, 60s, false);
    CHECK(engine.now() == 5s);
  });
}

TEST_CASE("a battery gains the sun's half sine, and no more than it holds") {
  const BatteryPlan plan{.capacity = 1000, .solar = 10, .daylight = {25s, 75s}, .day = 100s};
  Battery battery(plan);
  battery.run_to(20s, 45);
  battery.run_to(100s, 0);
  CHECK(std::abs(battery.charge() - (100 + 1000 / std::numbers::pi)) < 1e-9);
  battery.run_to(1000s, 0);
  CHECK(battery.charge() == 1000);
  CHECK(battery.lowest() == 100);
}

TEST_CASE("a demand starts when it fits both its hours and the reserve") {
  const BatteryPlan plan{.capacity = 100, .reserve = 20, .generator = 3, .idle = 1};
  const Windows hours({{10s, 40s}}, 100s);
  Battery battery(plan);
  battery.run_to(8s, 12);
  CHECK(battery.earliest_start({5s, 10}, 1000s) == 28s);
  CHECK(battery.earliest_start({5s, 16, &hours}, 1000s) == 110s);
  CHECK(battery.earliest_start({5s, 19}, 1000s) == never);
}

TEST_CASE("a storage has room again when a piece's last byte is sent") {
  FiberEngine engine;
  const auto link = engine.make_link({100, 1, Windows({{10s, 11s}}, std::nullopt), 60s});
  engine.run_alone([&] {
    Storage storage(*link, 0, 250);
    CHECK(!storage.wait_for_room(251));
    storage.store(100, 100);
    storage.store(100, 100);
    CHECK(storage.has_room(50));
    CHECK(!storage.has_room(51));
    CHECK(storage.wait_for_room(150));
    CHECK(engine.now() == 11s);
    CHECK(!storage.wait_for_room(151));
    CHECK(engine.now() == 60s);
  });
}

TEST_CASE("each checkpoint is passed once, in order") {
  std::vector<int> marks{30, 10, 20, 10};
  put_in_order(marks);
  Checkpoints<int> checkpoints(marks);
  std::vector<int> passed;
  for (const int reached : {5, 20, 20, 29}) {
    checkpoints.pass(reached, [&](int mark) { passed.push_back(mark); });
  }
  CHECK(passed == std::vector{10, 20});
  CHECK(checkpoints.next_or(0) == 30);
}

TEST_CASE("an unknown metric is an error that suggests a known one") {
  CHECK_THROWS_WITH(measure_of<TransectRecord>("rsme"), says("rmse"));
}

}  // namespace
}  // namespace sortie
