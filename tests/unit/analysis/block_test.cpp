#include "analysis/store/block.hpp"

#include <bit>
#include <stdexcept>

#include "sim/random.hpp"
#include "sim/results.hpp"
#include "tests/support/catch.hpp"

namespace sortie {
namespace {

TEST_CASE("a block gives back every bit, and is never larger than its values") {
  const std::size_t rows = GENERATE(1, 2, 3, 9, 50, 256, 300, 4096);
  const std::vector<std::size_t> kinds_by_column{1, 2, 5, 254, 255, 256, 257, 100'000};
  const std::size_t width = kinds_by_column.size();
  RandomStream random({1, 0}, Purpose("block"));
  std::vector<double> values;
  for (std::size_t i = 0; i < rows * width; ++i) {
    const std::size_t kind = random.index_below(kinds_by_column[i % width]);
    values.push_back(kind == 1 ? -0.0 : kind == 2 ? missing : kind / 7.0);
  }
  const std::string bytes = encode_block(values, width);
  CHECK(bytes.size() <= width + values.size() * sizeof(double));
  const Block block(bytes, {}, rows, width, false);
  std::size_t changed = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    changed += std::bit_cast<std::uint64_t>(block.at(i / width, i % width)) !=
               std::bit_cast<std::uint64_t>(values[i]);
  }
  CHECK(changed == 0);
}

TEST_CASE("a column of few values takes a byte a row, and one that makes no sense is refused") {
  std::vector<double> values(1000);
  values[500] = 1;
  std::string bytes = encode_block(values, 1);
  CHECK(bytes.size() == 2 + 2 * sizeof(double) + 1000);
  CHECK_THROWS_AS(Block(bytes, {}, 1001, 1, false), std::out_of_range);
  bytes.back() = 2;
  CHECK_THROWS_AS(Block(bytes, {}, 1000, 1, false), std::out_of_range);
}

}  // namespace
}  // namespace sortie
