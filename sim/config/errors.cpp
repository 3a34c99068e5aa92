#include "sim/config/errors.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

#include <fmt/format.h>

namespace sortie {
namespace {

constexpr std::size_t longest_list = 30;

bool same_letter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// Levenshtein distance, blind to letter case.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = diagonal + (same_letter(letter, to[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string listed(std::span<const std::string> names, std::string_view conjunction) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i == longest_list) return fmt::format("{} {} {} more", text, conjunction, names.size() - i);
    if (i > 0) text += i + 1 == names.size() ? fmt::format(" {} ", conjunction) : ", ";
    text += names[i];
  }
  return text;
}

std::string suggestion(std::string_view found, std::span<const std::string> allowed) {
  if (allowed.empty()) return "None is allowed here.";
  std::string question;
  found = found.substr(0, 100);
  std::size_t nearest = std::max<std::size_t>(2, found.size() / 3) + 1;
  for (const std::string& name : allowed) {
    if (const std::size_t distance = edit_distance(found, name); distance < nearest) {
      nearest = distance;
      question = fmt::format("Did you mean `{}`? ", name);
    }
  }
  return fmt::format("{}Allowed: {}.", question, listed(allowed));
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", digits, noun)
                        : fmt::format("{} {}", digits, plural);
}

}  // namespace sortie
