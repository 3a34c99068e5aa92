#include "sim/system/shell_word.hpp"

#include <algorithm>
#include <cctype>

#include <boost/algorithm/string/replace.hpp>

namespace sortie {

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) != 0 || c == '/' || c == '.' || c == '_' || c == '-');
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  return "'" + boost::replace_all_copy(std::string(text), "'", R"('\'')") + "'";
}

}  // namespace sortie
