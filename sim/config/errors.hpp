// The failures that front ends tell apart, and the wording that error messages share.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sortie {

/// The user's scenario, data or command is at fault. The message names the cause and the cure.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The user asked the work to stop.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// "a, b or c", with `conjunction` before the last. A long list is cut short.
std::string listed(std::span<const std::string> names, std::string_view conjunction = "or");

/// "Did you mean `b`? Allowed: a, b or c." The question is left out when nothing is near `found`.
std::string suggestion(std::string_view found, std::span<const std::string> allowed);

/// "1 trial", "12,000 trials". Give `plural` where adding an s is wrong.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

}  // namespace sortie
