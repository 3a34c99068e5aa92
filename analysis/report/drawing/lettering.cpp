#include "analysis/report/drawing/lettering.hpp"

#include <array>
#include <span>
#include <sstream>

#include <utf8proc.h>

#include "sim/system/child_process.hpp"

namespace sortie {
namespace {

using Letter = utf8proc_int32_t;

std::vector<Letter> printable_letters(std::string_view text) {
  std::vector<Letter> letters;
  while (!text.empty()) {
    Letter letter = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         std::ssize(text), &letter);
    text.remove_prefix(length > 0 ? length : 1);
    const utf8proc_category_t category = utf8proc_category(letter);
    if (length <= 0 || (letter & 0xfffe) == 0xfffe) {
      letter = U'\ufffd';
    } else if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
               category == UTF8PROC_CATEGORY_ZP) {
      letter = ' ';
    }
    letters.push_back(letter);
  }
  return letters;
}

std::string encoded(std::span<const Letter> letters) {
  std::string text;
  for (const Letter letter : letters) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(letter, bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
  }
  return text;
}

double letter_width(Letter letter) {
  if (letter > 0x7f) return 4 + 4.2 * utf8proc_charwidth(letter);
  const auto is_among = [&](std::string_view set) {
    return set.find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (is_among(" .,:;'|!iljftr()[]-I")) return 4.3;
  if (is_among("mwMW@%&#<>=+")) return 11;
  return letter >= 'A' && letter <= 'Z' ? 8.6 : 7.5;
}

}  // namespace

double text_width(std::string_view text) {
  double width = 0;
  for (const Letter letter : printable_letters(text)) width += letter_width(letter);
  return width;
}

std::string fitted(std::string_view text, double width) {
  const std::vector<Letter> letters = printable_letters(text);
  if (text_width(text) <= width) return encoded(letters);
  std::size_t head = 0;
  std::size_t tail = 0;
  for (double used = 12; head + tail < letters.size(); ++(head <= tail ? head : tail)) {
    used += letter_width(letters[head <= tail ? head : letters.size() - 1 - tail]);
    if (used > width) break;
  }
  return encoded(std::span(letters).first(head)) + "…" + encoded(std::span(letters).last(tail));
}

std::string Fonts::drawable(std::string_view text) {
  std::vector<Letter> letters = printable_letters(text);
  for (Letter& letter : letters) {
    const bool is_common = letter <= 0xff || letter == U'−' || letter == U'…';
    if (is_common || utf8proc_category(letter) == UTF8PROC_CATEGORY_CF) continue;
    if (has_letter_.empty()) list_letters();
    if (has_letter_.at(letter)) continue;
    letter = has_letter_[U'\ufffd'] ? U'\ufffd' : U'?';
    ++letters_replaced_;
  }
  return encoded(letters);
}

/// gnuplot finds its fonts through Fontconfig, which lists their letters as "20-7e a0 …".
void Fonts::list_letters() {
  has_letter_.resize(0x110000);
  ChildProcess fonts({"fc-list", "--format", "%{charset}\n"});
  while (const auto line = fonts.read_line()) {
    std::istringstream ranges(*line);
    for (std::size_t first = 0, last = 0; ranges >> std::hex >> first;) {
      last = first;
      if (ranges.peek() == '-') ranges.ignore() >> last;
      while (first <= last && first < has_letter_.size()) has_letter_[first++] = true;
    }
  }
}

}  // namespace sortie
