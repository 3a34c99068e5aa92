#include "sim/system/installation.hpp"

#include <algorithm>

#include <dlfcn.h>

namespace sortie {

namespace fs = std::filesystem;

fs::path library_folder() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&library_folder), &library);
  return fs::canonical(library.dli_fname).parent_path();
}

fs::path worker_program() { return library_folder() / "sortie-worker"; }

std::vector<fs::path> example_scenarios() {
  std::vector<fs::path> files;
  for (const char* group : {"scenarios/examples", "scenarios/paper"}) {
    std::error_code absent;
    for (const fs::path& file : fs::directory_iterator(library_folder() / group, absent)) {
      if (file.extension() == ".toml") files.push_back(fs::canonical(file));
    }
  }
  std::ranges::sort(files);
  return files;
}

fs::path find_scenario(const fs::path& source) {
  if (fs::is_regular_file(source)) return source;
  for (const fs::path& example : example_scenarios()) {
    if (example.stem() == source) return example;
  }
  return source;
}

}  // namespace sortie
