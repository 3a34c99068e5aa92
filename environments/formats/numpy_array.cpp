#include "environments/formats/numpy_array.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "environments/formats/binary_numbers.hpp"
#include "environments/formats/cell_text.hpp"
#include "environments/formats/channel_choice.hpp"
#include "environments/formats/raster_limits.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The format is a magic string, a version, a header's length, the header as a Python dictionary,
/// and then the values.
class NumpyFile {
 public:
  NumpyFile(std::string_view bytes, const ScanRequest& request) : request_(request) {
    const std::size_t start = bytes.size() > 6 && bytes[6] == 1 ? 10 : 12;
    double length = HUGE_VAL;
    if (bytes.size() >= start) find_decoder('u', start - 8)(&bytes[8], {&length, 1});
    if (start + length > bytes.size()) fail("is cut short in its header");
    header_ = bytes.substr(start, static_cast<std::size_t>(length));
    values_ = bytes.substr(start + header_.size());
    read_type();
    read_shape();
  }

  std::size_t points() const { return shape.size() == 3 ? shape[0] * shape[1] : shape[0]; }

  void read_point(std::size_t point, std::span<double> row) const {
    decode_(&values_[point * row.size() * value_bytes_], row);
  }

  void check_length() const {
    if (values_.size() / value_bytes_ / shape.back() < points()) fail("is cut short");
  }

  [[noreturn]] void fail(std::string_view problem) const { request_.fail(problem); }

  std::vector<std::size_t> shape;

 private:
  /// What follows the key in the header, up to `end`.
  std::string_view field(std::string_view key, char end) const {
    const std::size_t at = header_.find(key);
    if (at == header_.npos) fail(fmt::format("its header lacks {}", key));
    const std::string_view rest = header_.substr(at + key.size());
    return trimmed(rest.substr(0, rest.find(end)), ":(' ");
  }

  void read_type() {
    const std::string_view type = field("'descr'", ',');
    if (type.size() == 3 && (type[0] == '<' || type[0] == '|')) {
      value_bytes_ = type[2] - '0';
      decode_ = find_decoder(type[1], value_bytes_);
    }
    if (decode_ == nullptr) {
      fail(
          fmt::format("has the type {}, expected little-endian integers, float32 or float64. "
                      "Save array.astype(float)",
                      shown(type)));
    }
    if (field("'fortran_order'", ',') != "False") {
      fail("is in Fortran order. Save numpy.ascontiguousarray(array)");
    }
  }

  void read_shape() {
    const std::string_view text = field("'shape'", ')');
    for (std::string_view rest = text; !rest.empty();) {
      std::uint32_t size = 0;
      const char* stop = std::from_chars(rest.data(), rest.data() + rest.size(), size).ptr;
      shape.push_back(size);
      if (size == 0) break;
      rest = trimmed(rest.substr(stop - rest.data()), ", ");
    }
    if (shape.size() < 2 || shape.size() > 3 || shape.back() == 0) {
      fail(
          fmt::format("has the shape {}, expected (points, channels) or (height, width, "
                      "channels), none of them 0 or past the limit of 2^28 values",
                      shown(fmt::format("({})", text))));
    }
  }

  const ScanRequest& request_;
  std::string_view header_;
  std::string_view values_;
  std::size_t value_bytes_ = 0;
  Decoder decode_ = nullptr;
};

std::vector<Source> name_columns(const NumpyFile& file, const std::vector<std::string>& names) {
  const std::size_t columns = file.shape.back();
  if (!names.empty() && names.size() != columns) {
    file.fail(fmt::format("has {}, but `channel_names` has {}", counted(columns, "channel"),
                          counted(names.size(), "name")));
  }
  std::vector<Source> sources;
  for (std::size_t column = 0; column < columns; ++column) {
    const std::string name = names.empty() ? fmt::format("channel_{}", column + 1) : names[column];
    Source& source = sources.emplace_back(Source{name, name});
    const Source named = classify_column(name);
    source.unit = named.unit;
    if (name != "Y") source.objection = named.objection;  // "Y" is yttrium here.
    if (name == "x" || name == "y") source.objection = "positions";
  }
  return sources;
}

}  // namespace

bool is_numpy_array(std::string_view bytes) { return bytes.starts_with("\x93NUMPY"); }

LoadedScan read_numpy_array(std::string_view bytes, const ScanRequest& request) {
  const NumpyFile file(bytes, request);
  const std::vector<std::string>& names = request.channel_names;
  const std::size_t x = std::ranges::find(names, "x") - names.begin();
  const std::size_t y = std::ranges::find(names, "y") - names.begin();
  const bool has_positions = file.shape.size() == 2 && x < names.size() && y < names.size();
  check_raster_size(request.file.string(), file.points(),
                    file.shape.back() - (has_positions ? 2 : 0));
  file.check_length();

  LoadedScan scan{LoadedScan::Format::array, "a NumPy array"};
  const ChannelChoice choice = choose_channels(name_columns(file, names), request, scan);
  scan.reserve(file.points() * choice.chosen.size());
  std::vector<double> row(file.shape.back());
  for (std::size_t point = 0; point < file.points(); ++point) {
    file.read_point(point, row);
    for (const std::size_t column : choice.chosen) {
      if (!accept_count(row[column])) {
        file.fail(fmt::format("point {}, column {} (from 0): found {}, expected {}", point, column,
                              row[column], count_rule));
      }
      scan.raster.counts.push_back(row[column]);
    }
    scan.has_other_counts.push_back(
        std::ranges::any_of(choice.passed_over, [&](std::size_t other) { return row[other] > 0; }));
    if (has_positions) scan.raster.positions.push_back({row[x], row[y]});
  }
  if (file.shape.size() == 3) scan.arrange_in_rows(file.shape[1]);
  return scan;
}

}  // namespace sortie
