// What the name of a column, file or band says of its values. Only X-ray rasters guess from names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sortie {

/// The objection to a file that is no measurement at all.
constexpr const char* stray_objection = "notes, copies and backgrounds";

/// A column, file, band or window that might become a channel.
struct Source {
  enum Kind { column, file, band };
  enum Unit { unstated, counts, rate, concentration };
  enum Role { values, x, y, depth, id };

  /// In place of an objection, once it has been given a use.
  static constexpr const char* used = "used";

  std::string written;       ///< As in the file.
  std::string label;         ///< Shorter, such as "Si" for "Si K series".
  std::string element = {};  ///< The symbol or oxide in the name, folded; empty if there is none.
  Unit unit = unstated;
  Role role = values;
  std::string objection = {};  ///< Why it is no channel, such as "errors"; or empty.
  std::string pattern = {};    ///< The rest of the name, which "Si_sig" and "Fe_sig" share.
  std::string file_name = {};  ///< With its extension, if it is a file.

  const std::string& full_name() const { return file_name.empty() ? written : file_name; }
};

/// In the names of files and bands, a word that most of them share, such as the K of "Si K series",
/// says nothing.
std::vector<Source> classify(const std::vector<std::string>& names, Source::Kind kind);

/// In a title, a bare "%" or "mass" may well be about the dead time or the sample.
Source::Unit unit_named_in(std::string_view text, bool is_title = false);

/// A place in the periodic table, for a source's `element` or its first atom.
std::size_t periodic_rank(std::string_view element);

}  // namespace sortie
