#include "environments/formats/data_file.hpp"

#include <fstream>

#include <fmt/format.h>
#include <iconv.h>

#include "environments/formats/cell_text.hpp"
#include "environments/formats/matrix.hpp"
#include "sim/config/errors.hpp"

namespace sortie {
namespace {

std::string to_utf8(std::string bytes, const std::string& encoding, const DataFile& file) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    file.fail(
        fmt::format("no `encoding` is called {}. Try \"cp1252\" or \"utf-16\"", shown(encoding)));
  }
  std::string text(4 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  if (unread > 0) {
    file.fail(
        fmt::format("is not {} text at byte {}. Check `encoding`", encoding, in - bytes.data()));
  }
  text.resize(text.size() - room);
  return text;
}

Decoded decode_text(const DataFile& file) {
  const FileOptions& options = file.options;
  std::string bytes = file.files.read(file.path);
  if (options.sheet || options.dataset || !options.channel_axis.is_null()) {
    file.fail("is plain text, so it has no `sheet`, `dataset` or `channel_axis`");
  }
  if (options.encoding) bytes = to_utf8(std::move(bytes), *options.encoding, file);
  return DelimitedText(file.path, std::move(bytes), options.decimal.value_or(""));
}

}  // namespace

void FileOptions::declare_for_tables(Declarations& options) {
  options.add("decimal", decimal, "The decimal mark, for a file whose numbers leave it in doubt.")
      .one_of({".", ","});
  options.add("encoding", encoding, R"(Of text that is not UTF-8, such as "cp1252" or "utf-16".)");
  options.add("sheet", sheet, "The sheet to read, where a workbook has several.");
}

void FileOptions::declare(Declarations& options) {
  declare_for_tables(options);
  options.add("dataset", dataset,
              "The array or group to read from HDF5 or netCDF, or a part's number, where there are "
              "several.");
  options.add(
      "channel_axis", channel_axis,
      R"(The axis of an array that holds the channels: 0, 1, 2, "first", "last" or "none".)");
}

Decoded DataFile::decode() const {
  if (path.native().starts_with("/vsi"))
    fail("is one of GDAL's virtual paths. Give a plain local file");
  const std::string head = head_of(path);
  Decoded (*decoder)(const DataFile&) = decode_text;
  Format::Evidence best = Format::none;
  for (const Entry* entry : Registry::instance().all(Role::format)) {
    const Format::Evidence evidence =
        head.empty() ? best : entry->as<Format>().recognise(path, head);
    if (evidence <= best) continue;
    best = evidence;
    decoder = entry->as<Format>().decode;
  }
  return decoder(*this);
}

DelimitedText DataFile::rows() const {
  Decoded data = decode();
  if (const auto* grid = std::get_if<std::unique_ptr<GridFile>>(&data))
    fail("is " + (*grid)->description + ", but a table is needed here");
  return std::get<DelimitedText>(std::move(data));
}

std::unique_ptr<GridFile> as_grid(Decoded data) {
  if (auto* text = std::get_if<DelimitedText>(&data)) return read_matrix(std::move(*text));
  return std::get<std::unique_ptr<GridFile>>(std::move(data));
}

void DataFile::fail(std::string_view problem) const {
  throw InputError(fmt::format("{}: {}", path.string(), problem));
}

std::string head_of(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return {};
  std::string head(4096, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  return head;
}

std::string extension_of(const std::filesystem::path& path) {
  return folded(path.extension().string());
}

}  // namespace sortie
