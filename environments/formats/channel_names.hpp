// What the name of a column or file says about its values: an element's counts, a concentration,
// or something that must never become a channel.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sortie {

/// A column, file or window that might become a channel.
struct Source {
  enum class Unit { unstated, counts, concentration };

  std::string written;       ///< As in the file.
  std::string label;         ///< Shorter, such as "Si" for "Si K series".
  std::string element = {};  ///< The symbol or oxide in the name, folded; empty if there is none.
  Unit unit = Unit::unstated;
  std::string objection = {};  ///< Why it is no channel, such as "coordinates"; or empty.
  char axis = 0;               ///< 'x' or 'y' for such a coordinate, which "Y" may not be.
  std::string file_name = {};  ///< With its extension, if it is a file.
  std::string pattern = {};    ///< The rest of the name, which "Si_sig" and "Fe_sig" share.

  const std::string& full_name() const { return file_name.empty() ? written : file_name; }
};

Source classify_column(std::string_view heading);

/// The names come without extensions. They are judged together, since a word that most of them
/// share, such as the K of "Si K series", names no element.
std::vector<Source> classify_files(const std::vector<std::string>& names);

/// Whether a file's title says that its values are concentrations.
bool titles_a_concentration(std::string_view title);

/// A place in the periodic table, for a source's `element` or its first atom.
std::size_t periodic_rank(std::string_view element);

}  // namespace sortie
