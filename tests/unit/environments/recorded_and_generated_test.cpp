#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "sim/transect/environment.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/environment_files.hpp"

namespace sortie::test {
namespace {

using Counts = std::vector<double>;
using Labels = std::vector<unsigned>;

struct Surveys : EnvironmentFiles {
  std::shared_ptr<const TransectEnvironment> survey(const std::string& bytes,
                                                    const std::string& options = "") const {
    write("log.csv", bytes);
    return open<TransectEnvironment>("survey", R"("file": "log.csv")" + options);
  }
};

Labels walk(Transect& transect, Trial trial, std::size_t stride, std::size_t most = 1000) {
  Labels labels;
  while (labels.size() < most) {
    const std::span<const Site> sites = transect.deal({trial, 0, labels.size(), stride});
    if (sites.empty()) break;
    for (const Site site : sites) labels.push_back(site.label);
  }
  return labels;
}

TEST_CASE_METHOD(Surveys, "A survey reads the same however it was saved") {
  const std::string saved =
      GENERATE("class,outcome\nGrès,1\nshale,0\nGrès,0\n",
               "\xEF\xBB\xBFSite log, "
               "June\r\n\r\nX;Outcome;Class\r\n1,5;YES;Grès\r\n;;\r\n2;no;shale\r\n3;No; GRÈS \r\n",
               "class\toutcome\tnotes\nGrès\tTRUE\ta, b\nshale\tfalse\t\nGre\u0300s.\t0.0\t\n");
  CAPTURE(saved);
  const auto world = survey(saved, R"(, "order": "file")");
  CHECK(world->classes == std::vector<std::string>{"Grès", "shale"});
  CHECK(world->regimes.at(0).success == Counts{0.5, 0});
  CHECK(walk(*world->open(), {}, 2) == Labels{0, 1, 0});
}

TEST_CASE_METHOD(Surveys, "A bad survey is refused with its key, file and line") {
  CHECK_THROWS_WITH(survey("rock,outcome\na,1\n"),
                    says("class_column") && says("log.csv:1") && says("rock or outcome"));
  CHECK_THROWS_WITH(survey("class,outcome\na,1\nb,maybe\n"), says("log.csv:3: column outcome"));
  CHECK_THROWS_WITH(survey("class,outcome\n,1\n"), says("no row has both"));
  CHECK_THROWS_WITH(survey("class,outcome\nGr\xE8s,1\n"), says("UTF-8"));
  CHECK_THROWS_WITH(survey("class,Class,outcome\na,b,1\n"), says("two columns"));
  CHECK_THROWS_WITH(open("survey", R"("file": "none.csv")"), says("environment.file: cannot read"));
}

TEST_CASE_METHOD(Surveys, "A shuffle depends on the trial alone, and favours no order") {
  const auto world = survey("class,outcome\na,1\nb,1\nc,1\nd,1\n", R"(, "order": "shuffle")");
  const auto reused = world->open();
  std::map<Labels, int> orders;
  for (std::uint32_t trial = 0; trial < 2400; ++trial) {
    walk(*reused, {7, trial}, 1, trial % 3);
    const Labels order = walk(*reused, {1, trial}, 1);
    if (trial < 20) CHECK(order == walk(*world->open(), {1, trial}, 256));
    ++orders[order];
  }
  CHECK(orders.size() == 24);
  for (const auto& [order, times] : orders) CHECK(times == Approx(100).margin(40));
}

/// A serpentine scan, 0.125 apart, whose one channel is 1 + column + 10 × row.
std::string serpentine(int columns, int rows) {
  std::string text = "x,y,Fe\n";
  for (int row = 0; row < rows; ++row) {
    for (int step = 0; step < columns; ++step) {
      const int column = row % 2 == 0 ? step : columns - 1 - step;
      text += fmt::format("{},{},{}\n", column * 0.125, row * 0.125, 1 + column + 10 * row);
    }
  }
  return text;
}

TEST_CASE_METHOD(EnvironmentFiles, "A crop includes both ends and keeps the scan order") {
  const std::string crop = R"("crop": {"x": [0.125, 0.25], "y": [0, 0.125]})";
  CHECK(table(serpentine(5, 4), crop)->draw({})->counts == Counts{2, 3, 13, 12});
  CHECK_THROWS_WITH(table(serpentine(5, 4), R"("crop": {"x": [7, 8]})"),
                    says("environment.crop: holds no point; the raster has x from 0 to 0.5"));
  CHECK_THROWS_WITH(table("Fe\n1\n", crop), says("needs positions"));
}

TEST_CASE_METHOD(EnvironmentFiles, "Binning sums complete blocks, and their dwells") {
  const auto binned = table(serpentine(5, 4), R"("bin": 2, "file_dwell": 2)");
  CHECK(binned->draw({})->counts == Counts{26, 34, 106, 114});
  CHECK(binned->draw({})->positions.at(1).x == 0.3125);
  CHECK(binned->draw({})->file_dwell == to_ticks(8));
  CHECK_THAT(description(binned), says("left out 4 points: in no complete block"));
  CHECK_THROWS_WITH(table(serpentine(5, 4), R"("bin": 5)"), says("no block of 5 × 5"));

  const std::string jittered = "x,y,Fe\n0.01,0,1\n1,0.02,2\n0,1.01,3\n0.98,1,4\n";
  CHECK(table(jittered, R"("bin": 2)")->draw({})->counts == Counts{10});
  const std::string scattered = "x,y,Fe\n0,0.33,1\n0.71,0.02,2\n0.29,1,3\n1,0.61,4\n0.513,0.4,1\n";
  CHECK_THROWS_WITH(table(scattered, R"("bin": 2)"), says("regular grid"));
}

TEST_CASE_METHOD(EnvironmentFiles, "Random windows reach every place and depend on the trial") {
  const auto world = table(serpentine(5, 4), R"("random_window": [0.375, 0.25])");
  CHECK(world->most_points() == 6);
  CHECK_FALSE(world->is_fixed());
  std::set<Counts> windows;
  for (std::uint32_t trial = 0; trial < 100; ++trial)
    windows.insert(world->draw({1, trial})->counts);
  CHECK(windows.size() == 9);
  CHECK(windows.contains({15, 14, 13, 23, 24, 25}));
  CHECK(world->draw({1, 5})->counts == world->draw({1, 5})->counts);
  CHECK_THROWS_WITH(table(serpentine(5, 4), R"("random_window": [1, 0.25])"), says("is larger"));
  CHECK_THROWS_WITH(table("x,y,Si\n0,0,1\n1,0,1\n2,0,1\n1e9,0,1\n", R"("random_window": [1, 1])"),
                    says("is too small"));
}

TEST_CASE_METHOD(EnvironmentFiles, "Windows over scattered points stay within the stated size") {
  RandomStream random({}, Purpose("scatter"));
  std::string text = "x,y,Fe\n";
  for (int point = 0; point < 500; ++point) {
    text += fmt::format("{},", random.uniform());
    text += fmt::format("{},1\n", random.uniform());
  }
  const auto world = table(text, R"("random_window": [0.3, 0.5])");
  for (std::uint32_t trial = 0; trial < 50; ++trial) {
    const auto window = world->draw({1, trial});
    const auto [left, right] = std::ranges::minmax(window->positions, {}, &Position::x);
    CHECK(right.x - left.x <= 0.3);
    CHECK(window->points() <= world->most_points());
    CHECK(window->points() * 2 >= world->most_points());
  }
}

TEST_CASE_METHOD(EnvironmentFiles, "A study reads its file once, whatever parts of it are swept") {
  InputFiles study(path());
  const auto file = write("data.csv", serpentine(4, 4));
  const auto first = open("raster", R"("file": "data.csv")", study);
  std::filesystem::remove(file);
  CHECK(open("raster", R"("file": "data.csv")", study)->draw({}) == first->draw({}));
  CHECK(open("raster", R"("file": "data.csv", "bin": 2)", study)->most_points() == 4);
  CHECK(study.checksums().contains("data.csv"));
}

TEST_CASE_METHOD(EnvironmentFiles,
                 "The default rock is the same in every trial and every release") {
  const auto world = open("minerals", "");
  const auto rock = world->draw({1, 0});
  CHECK(rock == world->draw({2, 9}));
  CHECK(rock->points() == 180 * 170);
  CHECK(checksum({reinterpret_cast<const char*>(rock->counts.data()), rock->counts.size() * 8}) ==
        "21c86ac8073dd7047e6a186f5de4ea59");
}

TEST_CASE_METHOD(EnvironmentFiles, "A rock may be of any size, and new in each trial") {
  const auto world =
      open("minerals", R"("width": 1, "height": 3, "channels": 30, "new_each_trial": true)");
  CHECK(world->draw({1, 0})->counts.size() == 90);
  CHECK(world->draw({1, 0})->counts == world->draw({1, 0})->counts);
  CHECK(world->draw({1, 0})->counts != world->draw({1, 1})->counts);
  CHECK(world->draw({1, 0})->counts != world->draw({2, 0})->counts);
  CHECK_THROWS_WITH(open("minerals", R"("width": 100000, "height": 100000)"),
                    says("past the limit"));
}

}  // namespace
}  // namespace sortie::test
