#include "sim/raster/condition_words.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "sim/config/errors.hpp"

namespace sortie {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> keywords{
    {{"and", "&&"}, {"or", "||"}, {"not", "!"}}};
constexpr std::array<std::string_view, 17> signs{"&&", "||", ">=", "<=", "==", "!=", ">", "<", "!",
                                                 "+",  "-",  "*",  "/",  "^",  "(",  ")", ","};

bool is_letter(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte > 127; }

class WordReader {
 public:
  WordReader(std::string_view text, std::span<const std::string> channels,
             std::span<const std::string> functions)
      : rest_(text), channels_(channels), functions_(functions) {}

  ConditionWords read() {
    for (skip_spaces(); !rest_.empty(); skip_spaces()) {
      if (!(read_quoted() || read_number() || read_keyword() || read_function() || read_channel() ||
            read_short_name() || read_sign())) {
        refuse();
      }
    }
    return std::move(words_);
  }

 private:
  void skip_spaces() {
    while (!rest_.empty() && std::isspace(static_cast<unsigned char>(rest_[0])) != 0) {
      rest_.remove_prefix(1);
    }
  }

  std::string_view word() const {
    return {rest_.begin(), std::find_if_not(rest_.begin(), rest_.end(), is_letter)};
  }

  bool emit(std::string_view symbol, std::size_t length) {
    words_.expression.append(" ").append(symbol);
    rest_.remove_prefix(length);
    return true;
  }

  bool emit_channel(std::size_t channel, std::size_t length) {
    words_.channels.push_back(channel);
    return emit(variable_name(words_.channels.size() - 1), length);
  }

  bool read_quoted() {
    if (rest_[0] != '`') return false;
    const std::size_t end = rest_.find('`', 1);
    if (end == std::string_view::npos) throw InputError("a backtick is not closed");
    const std::string_view name = rest_.substr(1, end - 1);
    const auto found = std::find(channels_.begin(), channels_.end(), name);
    if (found == channels_.end()) refuse_channel(name);
    return emit_channel(found - channels_.begin(), end + 1);
  }

  bool read_number() {
    if (std::isdigit(static_cast<unsigned char>(rest_[0])) == 0 && rest_[0] != '.') return false;
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    const std::size_t length = end - rest_.data();
    if (error == std::errc::result_out_of_range) throw InputError("a number is out of range");
    return error == std::errc() && !splits_a_word(length) && emit(rest_.substr(0, length), length);
  }

  bool read_keyword() {
    for (const auto& [keyword, symbol] : keywords) {
      if (boost::iequals(word(), keyword)) return emit(symbol, keyword.size());
    }
    return false;
  }

  // The parser allows no space between a function and its bracket.
  bool read_function() {
    const std::string name(word());
    const std::size_t next = rest_.find_first_not_of(' ', name.size());
    if (name.empty() || next == std::string_view::npos || rest_[next] != '(') return false;
    if (std::find(functions_.begin(), functions_.end(), name) != functions_.end()) {
      return emit(name + "(", next + 1);
    }
    if (read_channel()) return true;
    throw InputError(fmt::format("`{}` is no function. {}", name, suggestion(name, functions_)));
  }

  bool read_channel() {
    std::size_t longest = 0;
    std::size_t channel = 0;
    for (std::size_t c = 0; c < channels_.size(); ++c) {
      const std::string& name = channels_[c];
      if (name.size() > longest && rest_.starts_with(name) && !splits_a_word(name.size())) {
        longest = name.size();
        channel = c;
      }
    }
    return longest > 0 && emit_channel(channel, longest);
  }

  /// "Si" for the only channel that starts so, such as "SI" or "Si Ka". "Fe-K" is left alone, as it
  /// could be a line or a difference.
  bool read_short_name() {
    const std::string_view name = word();
    if (name.empty() || rest_.substr(name.size()).starts_with('-')) return false;
    const auto is_meant = [&](const std::string& channel) {
      return boost::iequals(channel.substr(0, channel.find_first_of(" _-([")), name);
    };
    if (std::ranges::count_if(channels_, is_meant) != 1) return false;
    return emit_channel(std::ranges::find_if(channels_, is_meant) - channels_.begin(), name.size());
  }

  bool splits_a_word(std::size_t length) const {
    return length < rest_.size() && is_letter(rest_[length - 1]) && is_letter(rest_[length]);
  }

  bool read_sign() {
    for (const std::string_view sign : signs) {
      if (rest_.starts_with(sign)) return emit(sign, sign.size());
    }
    return false;
  }

  [[noreturn]] void refuse() const {
    if (!word().empty()) refuse_channel(word());
    if (rest_[0] == '=') throw InputError("a lone `=` compares nothing; write ==, >= or <=");
    throw InputError(fmt::format("`{}` has no meaning in a condition", rest_[0]));
  }

  [[noreturn]] void refuse_channel(std::string_view name) const {
    throw InputError(fmt::format("`{}` is no channel. {}", name, suggestion(name, channels_)));
  }

  std::string_view rest_;
  std::span<const std::string> channels_;
  std::span<const std::string> functions_;
  ConditionWords words_;
};

}  // namespace

ConditionWords read_condition_words(std::string_view text, std::span<const std::string> channels,
                                    std::span<const std::string> functions) {
  return WordReader(text, channels, functions).read();
}

}  // namespace sortie
