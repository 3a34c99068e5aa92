// From a path to a table or a grid. A format knows nothing of counts or classes: environments say
// what the values mean. Formats register themselves, and each recognises its own files.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "environments/formats/delimited_text.hpp"
#include "environments/formats/grid_file.hpp"
#include "sim/config/registry.hpp"
#include "sim/input_files.hpp"

namespace sortie {

/// The keys of every environment that reads a file.
struct FileOptions {
  std::optional<std::string> decimal;
  std::optional<std::string> encoding;
  std::optional<std::string> sheet;
  std::optional<std::string> dataset;
  Value channel_axis;

  void declare_for_tables(Declarations& options);
  void declare(Declarations& options);
};

/// Rows of cells, as a workbook's sheet also gives, or a grid.
using Decoded = std::variant<DelimitedText, std::unique_ptr<GridFile>>;

/// Rows are read as a matrix.
std::unique_ptr<GridFile> as_grid(Decoded data);

struct DataFile {
  std::filesystem::path path;
  const FileOptions& options;
  InputFiles& files;
  /// An array with two axes is then one image, and not a list of points.
  bool wants_image = false;

  Decoded decode() const;
  /// Fails for a grid.
  DelimitedText rows() const;
  std::unique_ptr<GridFile> grid() const { return as_grid(decode()); }

  /// Throws an InputError that reads "file: problem".
  [[noreturn]] void fail(std::string_view problem) const;
};

struct Format {
  /// The surest evidence counts. A file that no format claims is text.
  enum Evidence { none, by_name, by_neighbour, by_content };

  /// `head` is the file's first few thousand bytes.
  Evidence (*recognise)(const std::filesystem::path& path, std::string_view head);
  Decoded (*decode)(const DataFile& file);
};

struct RegisterFormat {
  RegisterFormat(const std::string& name, Format format) {
    Registry::instance().add(Entry::holding(Role::format, "", {name, ""}, format));
  }
};

/// Empty if it cannot be read.
std::string head_of(const std::filesystem::path& path);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

}  // namespace sortie
