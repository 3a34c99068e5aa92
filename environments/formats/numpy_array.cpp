// NumPy's .npy file: a magic string, a version, a header's length, the header as a Python
// dictionary, and then the values.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <fstream>
#include <utility>

#include <fmt/format.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/data_file.hpp"

namespace sortie {
namespace {

static_assert(std::endian::native == std::endian::little);

using Converter = void (*)(const char* bytes, std::span<double> numbers);

template <class Stored>
void convert(const char* bytes, std::span<double> numbers) {
  for (double& number : numbers) {
    Stored stored{};
    std::memcpy(&stored, std::exchange(bytes, bytes + sizeof stored), sizeof stored);
    number = static_cast<double>(stored);
  }
}

const std::map<std::string_view, Converter> converters{
    {"b1", convert<std::uint8_t>},  {"u1", convert<std::uint8_t>},  {"u2", convert<std::uint16_t>},
    {"u4", convert<std::uint32_t>}, {"u8", convert<std::uint64_t>}, {"i1", convert<std::int8_t>},
    {"i2", convert<std::int16_t>},  {"i4", convert<std::int32_t>},  {"i8", convert<std::int64_t>},
    {"f4", convert<float>},         {"f8", convert<double>}};

class NumpyArray final : public GridFile {
 public:
  explicit NumpyArray(const DataFile& file) : file_(file), stream_(file.path, std::ios::binary) {
    description = "a NumPy array";
    const std::string head = head_of(file.path);
    const std::size_t start = head.size() > 6 && head[6] == 1 ? 10 : 12;
    std::uint32_t length = 0;
    if (head.size() >= start) std::memcpy(&length, &head[8], start - 8);
    if (start + length > head.size()) file.fail("is cut short in its header");
    header_ = head.substr(start, length);
    start_ = start + length;

    read_type();
    const std::vector<Axis> shape = read_shape();
    const bool is_image = shape.size() == 2 && file.wants_image;
    arrange(shape, is_image ? std::nullopt : std::optional(shape.size() - 1), file);
    if (field("'fortran_order'", ',') == "True") std::ranges::reverse(axes_);
    settle(file);
    if (std::filesystem::file_size(file.path) < start_ + cells() * bands.size() * value_bytes_) {
      file.fail("is cut short");
    }
    file.files.record_file(file.path);
  }

 private:
  /// What follows the key in the header, up to `end`.
  std::string_view field(std::string_view key, char end) const {
    const std::size_t at = header_.find(key);
    if (at == header_.npos) file_.fail(fmt::format("its header lacks {}", key));
    const std::string_view rest = std::string_view(header_).substr(at + key.size());
    return trimmed(rest.substr(0, rest.find(end)), ":(' ");
  }

  void read_type() {
    const std::string_view type = field("'descr'", ',');
    const auto found = converters.find(trimmed(type, "<>|="));
    if (found == converters.end()) {
      file_.fail(fmt::format(
          "has the type {}, expected integers, float32 or float64. Save array.astype(float)",
          shown(type)));
    }
    convert_ = found->second;
    value_bytes_ = found->first[1] - '0';
    is_big_endian_ = type[0] == '>';
  }

  std::vector<Axis> read_shape() const {
    const std::string_view text = field("'shape'", ')');
    std::vector<Axis> shape;
    for (std::string_view rest = text; !rest.empty();) {
      std::uint32_t size = 0;
      const char* stop = std::from_chars(rest.data(), rest.data() + rest.size(), size).ptr;
      shape.push_back({size});
      if (size == 0) break;
      rest = trimmed(rest.substr(stop - rest.data()), "L, ");
    }
    if (shape.size() >= 2 && shape.size() <= 3 && shape.back().size > 0) return shape;
    file_.fail(
        fmt::format("has the shape {}, expected (points, channels) or (height, width, "
                    "channels), none of them 0 or past the limit of 2^28 values",
                    shown(fmt::format("({})", text))));
  }

  void read_slab(Index first, Index count, double* values) override {
    const std::size_t cut = count[2] < axes_[2].size ? 2 : count[1] < axes_[1].size ? 1 : 0;
    const Index stride{axes_[1].size * axes_[2].size, axes_[2].size, 1};
    const std::size_t run = count[cut] * stride[cut];
    bytes_.resize(run * value_bytes_);
    for (std::size_t i = 0; i < count[0] * count[1] * count[2] / run; ++i) {
      stream_.seekg(start_ + (i * axes_[cut].size + first[cut]) * stride[cut] * value_bytes_);
      if (!stream_.read(bytes_.data(), std::ssize(bytes_))) file_.fail("is cut short");
      for (auto at = bytes_.begin(); is_big_endian_ && at != bytes_.end(); at += value_bytes_) {
        std::reverse(at, at + value_bytes_);
      }
      convert_(bytes_.data(), {values + i * run, run});
    }
  }

  DataFile file_;
  std::ifstream stream_;
  std::string header_;
  std::size_t start_ = 0;
  std::size_t value_bytes_ = 0;
  bool is_big_endian_ = false;
  Converter convert_ = nullptr;
  std::vector<char> bytes_;
};

const RegisterFormat registered(
    "npy", {[](const std::filesystem::path& /*path*/, std::string_view head) {
              return head.starts_with("\x93NUMPY") ? Format::by_content : Format::none;
            },
            [](const DataFile& file) -> Decoded { return std::make_unique<NumpyArray>(file); }});

}  // namespace
}  // namespace sortie
