// CSV that reads back exactly, and whose text stays text in a spreadsheet.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "sim/config/value.hpp"

namespace sortie {

/// Takes rows cell by cell. Front ends implement it for their own kind of table.
class RowSink {
 public:
  virtual ~RowSink() = default;
  /// A missing number is an empty cell.
  virtual void number(double value) = 0;
  virtual void text(std::string_view value) = 0;
  virtual void end_row() = 0;

  /// A number as a number; anything else as its label.
  void value(const Value& value);

  /// Many rows begin alike. This sets the cells that each later `start_row` writes.
  virtual void set_row_start(const Value::List& cells) { row_start_ = cells; }
  virtual void start_row();

 private:
  Value::List row_start_;
};

/// Hands its text over in large pieces, so that memory stays bounded. Call `flush` at the end.
class CsvWriter final : public RowSink {
 public:
  explicit CsvWriter(std::function<void(std::string_view)> write) : write_(std::move(write)) {}

  void number(double value) override;
  void text(std::string_view value) override;
  void end_row() override;
  void set_row_start(const Value::List& cells) override;
  void start_row() override { buffer_ += row_start_text_; }
  void flush();

 private:
  std::function<void(std::string_view)> write_;
  std::string buffer_;
  std::string row_start_text_;
};

}  // namespace sortie
