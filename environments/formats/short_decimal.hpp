// Reads a number such as "119.000" or "3808" eight bytes at a time, with no loop over its digits.
// Nearly every cell of an element map is that short, and a general parser spends most of its time
// mispredicting where each one ends.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace sortie {

struct ShortDecimal {
  double value = 0;
  unsigned length = 0;  ///< In bytes, at most 8. It is 0 if the text opens with no digit.
  unsigned decimals = 0;
};

/// The digits, with at most one decimal mark, that open the 8 bytes at `text`. The value is the
/// nearest double, being one division of two exact numbers.
inline ShortDecimal read_short_decimal(const char* text, char decimal_mark) {
  static_assert(std::endian::native == std::endian::little);
  static constexpr std::array<double, 8> powers_of_ten{1, 10, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
  constexpr std::uint64_t each_byte = 0x0101010101010101;

  std::uint64_t digits = 0;
  std::memcpy(&digits, text, sizeof digits);
  digits ^= '0' * each_byte;
  // The top bit of each byte that is above 9.
  const std::uint64_t others = ((digits + 0x76 * each_byte) | digits) & 0x80 * each_byte;
  const unsigned whole = std::countr_zero(others) / 8;
  if (whole == 0) return {};

  ShortDecimal number{0, whole, 0};
  if (whole < 8 && text[whole] == decimal_mark) {
    number.length = std::countr_zero(others & (others - 1)) / 8;
    number.decimals = number.length - whole - 1;
    const std::uint64_t before_mark = (std::uint64_t{1} << 8 * whole) - 1;
    digits = (digits & before_mark) | (digits >> 8 & ~before_mark);
  }

  // Pad with leading zeros, then join neighbours: into pairs, into fours, into one.
  digits <<= 64 - 8 * (whole + number.decimals);
  digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
  const auto joined = static_cast<std::uint32_t>(digits * 10000 + (digits >> 32));
  number.value = joined / powers_of_ten[number.decimals];
  return number;
}

}  // namespace sortie
