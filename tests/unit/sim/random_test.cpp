#include "sim/random.hpp"

#include "tests/support/catch.hpp"

namespace sortie {

// The known answer that Salmon et al. publish for Philox 4x32-10 with a counter and key of zero.
TEST_CASE("a stream whose key is zero starts with the generator's known answer") {
  const Purpose purpose("any");
  constexpr std::uint64_t inverse_of_the_seeds_factor = 0xf1de83e19937733d;
  RandomStream::Block block{};
  RandomStream({-purpose.hash() * inverse_of_the_seeds_factor, 0}, purpose).fill(0, {&block, 1});
  CHECK(std::array{block[0], block[8], block[16], block[24]} ==
        std::array<std::uint32_t, 4>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
}

}  // namespace sortie
