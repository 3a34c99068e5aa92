// The `minerals` environment: a generated raster, so that studies need no download.
#include <fmt/format.h>

#include "environments/formats/at_key.hpp"
#include "environments/formats/raster_limits.hpp"
#include "environments/raster/raster_summary.hpp"
#include "environments/raster/rock.hpp"
#include "sim/input_files.hpp"

namespace sortie {
namespace {

class Minerals : public RasterEnvironment {
 public:
  struct Options {
    RockSize size{180, 170, 9};
    std::uint64_t seed = 1;
    bool new_each_trial = false;
    std::optional<Ticks> file_dwell;

    void declare(Declarations& options) {
      options.add("width", size.width, "Pixels in a row.")
          .between(1, most_raster_values)
          .in_units("pixels");
      options.add("height", size.height, "Rows of pixels.")
          .between(1, most_raster_values)
          .in_units("pixels");
      options.add("channels", size.channels, "Elements measured at each pixel.")
          .between(1, most_raster_channels);
      options.add("seed", seed, "Chooses the rock, whatever the study's seed.");
      options.add("new_each_trial", new_each_trial,
                  "Generate another rock for each trial, from this seed and the study's.");
      options
          .add("file_dwell", file_dwell,
               "Take the counts as those expected in this time, so that long dwells are noisy.")
          .above(0);
    }

    void check(const Section& table) const {
      at_key(table, [&] {
        check_raster_size("width, height and channels", size.width * size.height, size.channels);
      });
    }
  };

  Minerals(const Options& options, const Section& /*table*/, InputFiles& files)
      : options_(options) {
    if (options.new_each_trial) return;
    const RockSize size = options.size;
    fixed_ = files.load_once<Raster>(
        fmt::format("minerals {} {} {} {} {}", size.width, size.height, size.channels, options.seed,
                    options.file_dwell.value_or(Ticks(0)).count()),
        [&] { return generate({options.seed, 0}); });
  }

  std::shared_ptr<const Raster> draw(Trial trial) const override {
    if (fixed_) return fixed_;
    const std::uint64_t study = RandomStream({trial.seed, 0}, Purpose("minerals/study"))();
    return std::make_shared<const Raster>(generate({options_.seed + study, trial.index}));
  }

  std::size_t most_points() const override { return options_.size.width * options_.size.height; }
  bool is_fixed() const override { return !options_.new_each_trial; }

  std::vector<std::string> describe() const override {
    const auto raster = draw({});
    const std::string heading = fmt::format(
        "a generated rock of {} × {} pixels, {}", options_.size.width, options_.size.height,
        fixed_ ? "the same in every trial" : "new in each trial, such as:");
    return with_count_ranges({heading, dimensions(*raster)}, *raster);
  }

 private:
  Raster generate(Trial trial) const {
    Raster raster = generate_rock(options_.size, trial);
    raster.file_dwell = options_.file_dwell;
    return raster;
  }

  Options options_;
  std::shared_ptr<const Raster> fixed_;
};

const RegisterEnvironment<Minerals> registered(
    {"minerals", "A generated raster with patchy phases, rare grains and mixed pixels."});

}  // namespace
}  // namespace sortie
