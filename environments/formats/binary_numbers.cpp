#include "environments/formats/binary_numbers.hpp"

#include <cstdint>
#include <cstring>

namespace sortie {
namespace {

template <class Stored>
void decode(const char* bytes, std::span<double> numbers) {
  for (double& number : numbers) {
    Stored stored{};
    std::memcpy(&stored, bytes, sizeof stored);
    number = static_cast<double>(stored);
    bytes += sizeof stored;
  }
}

template <class... Stored>
Decoder of_size(std::size_t bytes) {
  Decoder found = nullptr;
  ((found = sizeof(Stored) == bytes ? decode<Stored> : found), ...);
  return found;
}

}  // namespace

Decoder find_decoder(char kind, std::size_t bytes) {
  if (kind == 'u') return of_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(bytes);
  if (kind == 'i') return of_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(bytes);
  return kind == 'f' ? of_size<float, double>(bytes) : nullptr;
}

}  // namespace sortie
