// The `survey` environment: it replays a field log, one row per encounter.
#include <algorithm>

#include <fmt/format.h>

#include "environments/formats/at_key.hpp"
#include "environments/site_columns.hpp"
#include "sim/config/value_text.hpp"
#include "sim/transect/environment.hpp"

namespace sortie {
namespace {

struct Log {
  struct Tally {
    std::size_t rows = 0;
    std::size_t successes = 0;
  };

  std::vector<Site> sites;
  std::vector<std::string> classes;
  std::vector<Tally> tallies;  ///< By class.
  std::vector<std::string> notes;
};

std::span<const Site> part(std::span<const Site> sites, const Transect::Stretch& stretch) {
  sites = sites.subspan(std::min(stretch.first, sites.size()));
  return sites.first(std::min(stretch.wanted, sites.size()));
}

class InFileOrder : public Transect {
 public:
  explicit InFileOrder(std::span<const Site> sites) : sites_(sites) {}
  std::span<const Site> deal(const Stretch& stretch) override { return part(sites_, stretch); }

 private:
  std::span<const Site> sites_;
};

/// Fisher–Yates, carried only as far as a mission goes, and undone when the trial changes.
class Shuffled : public Transect {
 public:
  explicit Shuffled(std::vector<Site> sites) : sites_(std::move(sites)) {}

  std::span<const Site> deal(const Stretch& stretch) override {
    if (stretch.trial != trial_) {
      for (; !swaps_.empty(); swaps_.pop_back()) {
        std::swap(sites_[swaps_.size() - 1], sites_[swaps_.back()]);
      }
      trial_ = stretch.trial;
      random_ = RandomStream(trial_, order);
    }
    const std::size_t end = std::min(stretch.first + stretch.wanted, sites_.size());
    for (std::size_t place = swaps_.size(); place < end; ++place) {
      swaps_.push_back(place + random_.index_below(sites_.size() - place));
      std::swap(sites_[place], sites_[swaps_.back()]);
    }
    return part(sites_, stretch);
  }

 private:
  static constexpr Purpose order{"survey/order"};

  std::vector<Site> sites_;
  std::vector<std::size_t> swaps_;  ///< Where each place's site came from.
  Trial trial_;
  RandomStream random_{trial_, order};
};

class Survey : public TransectEnvironment {
 public:
  struct Options : SiteOptions {
    std::string file;
    std::string order = "shuffle";

    void declare(Declarations& options) {
      options.add("file", file, "A table with one row per encounter.").required();
      declare_columns(options);
      declare_for_tables(options);
      options
          .add("order", order,
               "Meet the rows in a new order in each trial, or as written, which is one mission.")
          .one_of({"shuffle", "file"});
    }
  };

  Survey(const Options& options, const Section& table, InputFiles& files) : options_(options) {
    log_ = files.load_once<Log>("survey " + to_json(table.value()),
                                [&] { return load(table, files); });
    classes = log_->classes;
    std::vector<double>& rates = regimes.emplace_back().success;
    for (const Log::Tally& tally : log_->tallies)
      rates.push_back(1.0 * tally.successes / tally.rows);
    is_recorded = true;
    is_one_mission = options.order == "file";
    notes = {fmt::format("{}: {} in {}, {}", options.file, counted(log_->sites.size(), "row"),
                         counted(classes.size(), "class", "classes"),
                         is_one_mission ? "met in the file's order" : "shuffled per trial")};
    notes.insert(notes.end(), log_->notes.begin(), log_->notes.end());
  }

  std::unique_ptr<Transect> open() const override {
    if (is_one_mission) return std::make_unique<InFileOrder>(log_->sites);
    return std::make_unique<Shuffled>(log_->sites);
  }

  std::vector<std::string> describe() const override {
    constexpr std::size_t most_listed = 30;
    std::vector<std::string> lines = notes;
    for (std::size_t i = 0; i < std::min(classes.size(), most_listed); ++i) {
      lines.push_back(fmt::format("{}: {}, success rate {:.3f}", classes[i],
                                  counted(log_->tallies[i].rows, "row"), regimes[0].success[i]));
    }
    if (classes.size() > most_listed) {
      lines.push_back(fmt::format("and {} more", classes.size() - most_listed));
    }
    return lines;
  }

 private:
  Log load(const Section& section, InputFiles& files) const {
    Table table = at_key(section["file"], [&] {
      return Table(DataFile{files.locate(options_.file), options_, files}.rows(),
                   {options_.class_column, options_.outcome_column});
    });
    SiteRows rows(table, options_, section, true);
    Log log;
    at_key(section["file"], [&] {
      while (rows.next()) {
        log.sites.push_back({rows.label, rows.success});
        log.tallies.resize(rows.classes.names().size());
        ++log.tallies[rows.label].rows;
        log.tallies[rows.label].successes += rows.success;
      }
    });
    log.classes = rows.classes.names();
    log.notes = rows.notes();
    return log;
  }

  Options options_;
  std::shared_ptr<const Log> log_;
};

const RegisterEnvironment<Survey> registered(
    {"survey", "Replays a field log. Each class's true rate is its frequency of success there."});

}  // namespace
}  // namespace sortie
