// Gathers an exported table column by column, which is how pandas holds one.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/tables/csv.hpp"

namespace sortie {

class Columns final : public RowSink {
 public:
  /// A cell is a number, or the place of its text in `labels`.
  struct Cells {
    std::string name;
    std::vector<double> values = {};
    std::vector<std::uint8_t> is_text = {};
    std::vector<std::string> labels = {};
    std::unordered_map<std::string, std::size_t> places = {};
  };

  void number(double value) override { add(value, false); }

  void text(std::string_view value) override {
    if (is_header_) return all_.push_back({std::string(value)});
    Cells& cells = all_[column_];
    const auto [found, is_new] = cells.places.try_emplace(std::string(value), cells.labels.size());
    if (is_new) cells.labels.emplace_back(value);
    add(static_cast<double>(found->second), true);
  }

  void end_row() override {
    is_header_ = false;
    column_ = 0;
  }

  std::vector<Cells>& all() { return all_; }

 private:
  void add(double value, bool is_text) {
    Cells& cells = all_[column_++];
    cells.values.push_back(value);
    cells.is_text.push_back(is_text ? 1 : 0);
  }

  std::vector<Cells> all_;
  std::size_t column_ = 0;
  bool is_header_ = true;
};

}  // namespace sortie
