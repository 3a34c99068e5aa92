// A scratch folder of data files, and environments configured from the registry to read them.
#pragma once

#include <memory>
#include <string>

#include "sim/config/value_text.hpp"
#include "sim/input_files.hpp"
#include "sim/raster/raster.hpp"
#include "tests/support/files.hpp"

namespace sortie::test {

struct EnvironmentFiles : Scratch {
  /// `options` are the fields of a JSON object. Each call is a new study.
  template <class World = RasterEnvironment>
  std::shared_ptr<const World> open(const std::string& type, const std::string& options) const {
    InputFiles files(path());
    return open<World>(type, options, files);
  }

  template <class World = RasterEnvironment>
  static std::shared_ptr<const World> open(const std::string& type, const std::string& options,
                                           InputFiles& files) {
    const Value table = from_json("{" + options + "}");
    Value resolved;
    const Entry* entry = Registry::instance().find(Role::environment, type);
    return std::dynamic_pointer_cast<const World>(
        entry->configure(Section(table, "environment"), files, resolved));
  }

  std::shared_ptr<const RasterEnvironment> scan(const std::string& file,
                                                const std::string& options = "") const {
    return open("raster", R"("file": ")" + file + (options.empty() ? "\"" : "\", ") + options);
  }

  /// Saves the bytes as data.csv and reads them as a raster.
  std::shared_ptr<const RasterEnvironment> table(std::string_view bytes,
                                                 const std::string& options = "") const {
    write("data.csv", bytes);
    return scan("data.csv", options);
  }
};

/// What `sortie check` would say.
template <class World>
std::string description(const std::shared_ptr<const World>& environment) {
  std::string text;
  for (const std::string& line : environment->describe()) text += line + "\n";
  return text;
}

}  // namespace sortie::test
