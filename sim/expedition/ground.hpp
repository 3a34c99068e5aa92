// One trial's terrain as rovers meet it: how fast each cell is, the ways across, and where they
// start. It works out only what is asked for, and keeps what the next trial has alike. One thread
// owns it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/expedition/plan.hpp"
#include "sim/expedition/policy.hpp"

namespace sortie {

class Ground {
 public:
  /// The plan must outlive it.
  explicit Ground(const ExpeditionPlan& plan) : plan_(plan), known_(*this) {}
  Ground(const Ground&) = delete;
  Ground& operator=(const Ground&) = delete;

  /// Call it before anything else.
  void move_to(Trial trial);

  Trial trial() const { return trial_; }
  const Terrain& terrain() const { return *terrain_; }
  const Sites& sites() const { return sites_; }
  /// All that a policy may see of it.
  const KnownMap& known() const { return known_; }
  Memo& memo() { return memo_; }

  /// `label` is the site's.
  const Going& going(std::uint32_t site, std::uint32_t label) const {
    const Going& of_class = plan_.driving.on_class(label);
    return bands_.empty() ? of_class : *slower(&of_class, &slope_going(site));
  }
  /// Whether a straight leg may be impossible: some ground is closed, or there are no diagonals.
  bool has_obstacles() const { return has_obstacles_; }
  bool can_measure(const Instrument& instrument, std::uint32_t site, std::uint32_t label) const;

  std::span<const Rock> rocks();
  /// Its place among the kinds. Requires `rocks` to have been asked for.
  std::size_t rock_kind(std::uint32_t rock) const { return rock_kinds_[rock]; }
  /// For a test of what a policy can see: it changes a kind until the next trial.
  void set_rock_kind(std::uint32_t rock, std::size_t kind) { rock_kinds_[rock] = kind; }

  /// With the speeds of classes, whether or not they are known.
  const Router& true_router();
  /// By rover. A start is moved onto the largest stretch of open ground, unless the scenario
  /// gives it and the obstacles are fixed.
  std::span<const Position> starts();
  /// On the largest stretch of open ground. Requires that drives are not straight.
  std::uint32_t nearest_open_site(Position at) { return nearest_open_site(known_router(), at); }
  /// Throws an InputError unless every rover can reach the finish, and in time if it must.
  void require_way_to_finish();
  /// Whether closed ground lies alike in every trial.
  bool has_fixed_obstacles() const;

 private:
  class Known final : public KnownMap {
   public:
    explicit Known(Ground& ground) : ground_(ground) {}

    const Sites& sites() const override { return ground_.sites_; }
    std::span<const MapLayer> layers() const override { return ground_.plan_.layers; }
    std::span<const std::string> classes() const override { return ground_.plan_.map->classes; }
    std::span<const double> values(std::size_t layer) const override;
    std::span<const double> elevation() const override;
    std::span<const std::uint16_t> class_ids() const override;
    std::span<const Rock> rocks() const override { return ground_.rocks(); }
    bool can_measure(std::size_t instrument, std::uint32_t site) const override;
    const Router& router() const override { return ground_.known_router(); }
    Position locate(Position written) const override;
    bool is_fixed() const override;

   private:
    Ground& ground_;
  };

  static const Going* slower(const Going* a, const Going* b) {
    return a->speed <= b->speed ? a : b;
  }
  const Going& slope_going(std::uint32_t site) const { return goings_[bands_[site]]; }

  void read_slopes();
  bool classes_differ_in_speed() const;
  bool closes_classes() const;
  std::span<const std::uint16_t> labels();
  const Router& known_router();
  void make_router(std::optional<Router>& router, bool knows_speeds);
  std::vector<Position> scatter_rocks();
  void set_finish(Router& router);
  std::uint32_t nearest_open_site(const Router& router, Position at) const;

  const ExpeditionPlan& plan_;
  Known known_;
  Trial trial_;
  std::unique_ptr<Terrain> terrain_;
  Sites sites_;
  std::vector<Going> goings_;  ///< Of each band of slope, of closed ground, and of each class.
  std::vector<std::uint8_t> bands_;  ///< By site; empty without an elevation.
  bool has_obstacles_ = false;
  std::vector<std::uint16_t> labels_;
  std::optional<Router> known_router_;
  std::optional<Router> true_router_;
  std::vector<Position> starts_;
  std::vector<Rock> rocks_;
  std::vector<std::uint8_t> rock_kinds_;
  Memo memo_;
};

}  // namespace sortie
