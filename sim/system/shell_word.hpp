// Quoting for the commands that messages and reports tell users to run.
#pragma once

#include <string>
#include <string_view>

namespace sortie {

/// One word of a shell command.
std::string shell_word(std::string_view text);

}  // namespace sortie
