// Numbers as TIFF and NumPy files store them, in this machine's byte order.
#pragma once

#include <cstddef>
#include <span>

namespace sortie {

/// Reads as many values as `numbers` holds.
using Decoder = void (*)(const char* bytes, std::span<double> numbers);

/// `kind` is 'u', 'i' or 'f', as NumPy has it. Null if there is no such type.
Decoder find_decoder(char kind, std::size_t bytes);

}  // namespace sortie
