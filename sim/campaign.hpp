// A policy at work outside simulation. It is asked what to measure next, and told what was found.
#pragma once

#include <string>
#include <vector>

#include "sim/config/value.hpp"

namespace sortie {

/// Picks and readings are tables of named fields, like the rows of a file.
class Campaign {
 public:
  virtual ~Campaign() = default;

  /// The next pick; nothing once the policy or a budget is done. An earlier pick that has no
  /// reading yet is learnt as the one that is expected. Where the policy must see a site to decide
  /// on it, `cue` is what it sees, and nothing is returned for a site to pass.
  virtual Value ask(const Value& cue) = 0;
  /// Of a pick, or of anywhere else. One with no values is a pick that is pending, and returns
  /// false. Throws an InputError, having changed nothing, if it makes no sense.
  virtual bool tell(const Value& reading) = 0;
  /// Whether `ask` has found that there will be no more picks.
  virtual bool is_over() const = 0;

  /// In order. One called "route" is a list of [x, y].
  virtual std::vector<std::string> pick_fields() const = 0;
  virtual std::vector<std::string> reading_fields() const = 0;
  /// What it has assumed, a line each.
  virtual std::vector<std::string> notes() const { return {}; }
  /// Of x and y, as well-known text; empty if it is not known.
  virtual std::string coordinate_system() const { return {}; }
  /// For the world's figure of a plan: the ground, and as `earlier` the x, y, x, y, … of all that
  /// it has been told of.
  virtual Value preview() const { return {}; }
};

}  // namespace sortie
