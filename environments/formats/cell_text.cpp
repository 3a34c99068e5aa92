#include "environments/formats/cell_text.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <utf8proc.h>

namespace sortie {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
}

std::optional<std::string> fold_unicode(std::string_view text) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                     UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  if (size < 0) return std::nullopt;
  return std::string(reinterpret_cast<const char*>(mapped), size);
}

/// Whether the digits before the decimal mark are grouped as in 12,345,678.
bool is_grouped(std::string_view whole, std::string_view group_marks) {
  if (whole.starts_with('-')) whole.remove_prefix(1);
  if (whole.size() % 4 == 0 || whole.starts_with('0')) return false;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const std::string_view allowed = (whole.size() - i) % 4 == 0 ? group_marks : "0123456789";
    if (!allowed.contains(whole[i])) return false;
  }
  return true;
}

std::optional<double> read_with(char decimal_mark, std::string_view group_marks, std::string text) {
  const std::string_view whole = std::string_view(text).substr(0, text.find(decimal_mark));
  if (text.find_first_of(group_marks) < whole.size() && is_grouped(whole, group_marks)) {
    const auto end = text.begin() + std::ssize(whole);
    const auto is_mark = [&](char letter) { return group_marks.find(letter) != whole.npos; };
    text.erase(std::remove_if(text.begin(), end, is_mark), end);
  }
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars_advanced(
      text.data(), end, number,
      fast_float::parse_options(fast_float::chars_format::general, decimal_mark));
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

}  // namespace

bool is_utf8(std::string_view text) { return is_ascii(text) || fold_unicode(text); }

std::string folded(std::string_view text) {
  if (!is_ascii(text)) return std::string(trimmed(fold_unicode(text).value_or(std::string(text))));
  std::string lower(trimmed(text));
  for (char& letter : lower) letter += letter >= 'A' && letter <= 'Z' ? 'a' - 'A' : 0;
  return lower;
}

std::string shown(std::string_view text) {
  constexpr std::size_t longest = 60;
  if (text.empty()) return "an empty cell";
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "…" : "");
}

bool is_among(std::string_view list, std::string_view word) {
  return word.size() < 20 && list.find(' ' + std::string(word) + ' ') != std::string_view::npos &&
         !word.contains(' ');
}

NumberReadings read_number(std::string_view cell) {
  std::string text = folded(cell);
  if (text.empty() || is_among(" na n/a #n/a null ", text)) return {NAN, NAN};
  if (text[0] == '<' || is_among(" bdl b.d.l. b.d. nd n.d. ", text))
    return {below_detection, below_detection};
  if (text.ends_with('%')) text = trimmed(text, "% ");
  if (text.starts_with('+')) text.erase(0, 1);
  if (constexpr std::string_view minus = "−"; text.starts_with(minus)) {
    text.replace(0, minus.size(), "-");
  }
  return {read_with('.', ", '", text), read_with(',', ". '", text)};
}

}  // namespace sortie
