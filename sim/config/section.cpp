#include "sim/config/section.hpp"

#include <fmt/format.h>

#include "sim/config/errors.hpp"
#include "sim/config/value_text.hpp"

namespace sortie {

Section::Section(const Value& value, std::string path, const Origin& fallback)
    : value_(&value),
      path_(std::move(path)),
      origin_(value.origin.file ? value.origin : fallback) {}

Section Section::operator[](std::string_view key) const {
  return {(*value_)[key], path_.empty() ? std::string(key) : path_ + "." + std::string(key),
          origin_};
}

Section Section::item(std::size_t index) const {
  return {value_->list().at(index), path_ + "." + std::to_string(index), origin_};
}

void Section::fail(std::string_view problem) const {
  throw InputError(
      fmt::format("{}{}{}{}", origin_.prefix(), path_, path_.empty() ? "" : ": ", problem));
}

void Section::expected(std::string_view allowed) const {
  if (value_->is_null()) fail(fmt::format("is missing; give {}", allowed));
  std::string found = to_inline_toml(*value_);
  if (found.size() > 80) found = found.substr(0, found.find_last_of(" ,", 80)).substr(0, 80) + "…";
  fail(fmt::format("found {}, expected {}", found, allowed));
}

}  // namespace sortie
