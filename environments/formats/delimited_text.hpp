// The one reader of delimited text. It finds the separator, skips empty rows, undoes quoting and
// reads numbers with either decimal mark. Every complaint names the file and the line.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sortie {

/// A cursor over a file's rows, at first before them all. A copy shares the text, and moves alone.
class DelimitedText {
 public:
  /// `decimal` is "." or "," to settle what "1.234" means, or empty to learn it from the file.
  /// A `separator` of 0 is learnt from the file too.
  DelimitedText(std::string name, std::string bytes, std::string_view decimal = {},
                char separator = 0);

  /// Moves to the next row that is not empty; false if there is none.
  bool next();
  /// At least as many as `next` has yet to give. It costs a quick pass over the text.
  std::size_t most_rows_left() const;

  const std::string& name() const { return name_; }
  std::size_t bytes() const { return text_->size(); }
  /// Where the row starts, from 1.
  std::size_t line() const { return line_; }
  /// Whether the row starts with "# ".
  bool is_comment() const { return row_.starts_with("# "); }

  /// Without quotes or surrounding spaces. They are valid until `next`.
  std::span<const std::string_view> cells();
  /// The number of cells up to the last that holds something.
  std::size_t filled_cells();

  /// NaN for a missing value, and nothing for text.
  std::optional<double> try_number(std::size_t column);
  /// Of the numbers read so far.
  bool has_percent_signs() const { return has_percent_signs_; }
  /// The fast way through a row of nothing but plain, finite numbers; false for any other row. It
  /// gives one number per cell, with NaN for the empty cell after a last separator.
  bool plain_numbers(std::vector<double>& numbers);
  /// Every cell, by the fast way where it can. Text and infinities fail.
  void numbers(std::vector<double>& numbers);

  /// Throws an InputError that reads "file:line: problem".
  [[noreturn]] void fail(std::string_view problem) const;
  /// Fails because the row has another number of cells than `model`, which has `expected`.
  [[noreturn]] void fail_as_ragged(std::size_t expected, std::string_view model);

 private:
  enum class Mark { unknown, point, comma };

  std::string_view take_line();
  std::string_view without_blanks(std::string_view line) const;
  void unquote();
  const char* read_plain(const char* first, const char* last, double& number) const;
  Mark decimal_mark_in_use() const;
  bool has_decimal_commas() const { return decimal_mark_ == Mark::comma && separator_ != ','; }
  bool is_mark_settled() const { return decimal_mark_ == Mark::point || has_decimal_commas(); }

  std::string name_;
  std::shared_ptr<const std::string> text_;
  std::string_view unread_;
  char separator_;
  Mark decimal_mark_ = Mark::unknown;
  bool has_percent_signs_ = false;
  std::size_t lines_taken_ = 0;
  std::size_t line_ = 0;
  std::string_view row_;
  std::shared_ptr<const std::vector<std::string>> unquoted_;  ///< Set if the row has quotes.
  std::vector<std::string_view> cells_;                       ///< Empty until asked for.
};

}  // namespace sortie
