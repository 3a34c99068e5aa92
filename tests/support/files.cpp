#include "tests/support/files.hpp"

#include <cstdlib>
#include <sstream>
#include <stdexcept>

#include "sim/input_files.hpp"

namespace sortie::test {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "sortie-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() { fs::remove_all(path_); }

fs::path Scratch::write(const std::string& name, std::string_view bytes) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  write_file(file, bytes);
  return file;
}

fs::path source_dir() { return SORTIE_SOURCE_DIR; }

std::vector<ReferenceRow> reference(const std::string& name) {
  std::istringstream lines(read_file(source_dir() / "tests/reference" / name));
  std::vector<std::string> header;
  std::vector<ReferenceRow> rows;
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    std::vector<std::string> cells;
    std::istringstream stream(line + ",");
    for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
    if (header.empty()) {
      header = cells;
      continue;
    }
    ReferenceRow& row = rows.emplace_back();
    for (std::size_t i = 0; i < header.size(); ++i) row.cells[header[i]] = cells.at(i);
  }
  return rows;
}

}  // namespace sortie::test
