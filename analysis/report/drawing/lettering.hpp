// Users' text as one line of a figure: how wide it is, and how it is cut to fit.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sortie {

/// In pixels, for a wide 12-pixel sans-serif face.
double text_width(std::string_view text);

/// Printable, and with "…" for its middle if it is wider than `width`. Printable text is valid
/// UTF-8 that XML accepts, with spaces for line breaks and other control characters.
std::string fitted(std::string_view text, double width);

/// The letters that this machine can draw. For any other, gnuplot's PDF terminal paints a blot over
/// the whole figure.
class Fonts {
 public:
  /// Printable, and with U+FFFD for each letter that no font has.
  std::string drawable(std::string_view text);
  std::size_t letters_replaced() const { return letters_replaced_; }

 private:
  void list_letters();

  std::vector<bool> has_letter_;  ///< Empty until a rare letter is met.
  std::size_t letters_replaced_ = 0;
};

}  // namespace sortie
