// Turns the words of a condition into symbols that an expression parser can read. Channel names may
// hold signs and spaces ("FeO-T", "Si K"), so they are matched against the raster's, longest first.
// Any name may also stand in backticks.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sortie {

struct ConditionWords {
  std::string expression;             ///< With variables for channels, and &&, || and ! for words.
  std::vector<std::size_t> channels;  ///< The channel that each variable stands for.
};

inline std::string variable_name(std::size_t variable) { return 'v' + std::to_string(variable); }

/// Throws an InputError for a word or sign that means nothing.
ConditionWords read_condition_words(std::string_view text, std::span<const std::string> channels,
                                    std::span<const std::string> functions);

}  // namespace sortie
