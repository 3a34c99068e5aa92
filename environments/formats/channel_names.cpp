#include "environments/formats/channel_names.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "environments/formats/cell_text.hpp"

namespace sortie {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view elements =
    " h he li be b c n o f ne na mg al si p s cl ar k ca sc ti v cr mn fe co ni cu zn ga ge as se"
    " br kr rb sr y zr nb mo tc ru rh pd ag cd in sn sb te i xe cs ba la ce pr nd pm sm eu gd tb"
    " dy ho er tm yb lu hf ta w re os ir pt au hg tl pb bi po th u ";
constexpr std::string_view element_names =
    " sodium=na magnesium=mg aluminium=al aluminum=al silicon=si phosphorus=p sulfur=s sulphur=s"
    " chlorine=cl potassium=k calcium=ca titanium=ti vanadium=v chromium=cr manganese=mn iron=fe"
    " cobalt=co nickel=ni copper=cu zinc=zn arsenic=as bromine=br rubidium=rb strontium=sr"
    " yttrium=y zirconium=zr barium=ba lead=pb oxygen=o carbon=c ";
/// Emission lines, detectors and ways to count, which may stand beside any element.
constexpr std::string_view plain_words =
    " k l m ka kb la lb ma kα kβ lα lβ mα alpha beta series line a b det detector net area peak roi"
    " raw t tot total ";
constexpr std::string_view error_words =
    " err error errors sigma sd std stdev stddev stderr unc uncert uncertainty var variance lod"
    " rsd rms resid residual snr fwhm ";
constexpr std::string_view housekeeping_words =
    " id ids pmc index idx point pt spot sample no nr num number name label class phase cluster row"
    " col column frame time timestamp date datetime sclk rtt livetime realtime deadtime live dwell"
    " duration exposure temp temperature chisq chi iter res events triggers xperchan offset"
    " gain geom mcc detector filename file note notes comment comments flag quality mask unnamed"
    " scan sol voltage current distance standoff focus ratio bg background icr ocr video readme"
    " seq sequence elapsed counter uid fid objectid utc clock pressure humidity hk ";
constexpr std::string_view stray_file_words =
    " notes readme log copy old backup bak mask ratio bg background spectrum ";
constexpr std::string_view x_words =
    " x xpos posx xcoord xposition xloc xmm xum samx col column easting lon longitude ";
constexpr std::string_view y_words =
    " y ypos posy ycoord yposition yloc ymm yum samy row northing lat latitude ";
constexpr std::string_view other_axis_words = " z zpos j depth height elevation altitude ";
/// These may stand beside an axis, as in "Stage X (mm)".
constexpr std::string_view position_words =
    " pos position coord coordinate stage motor beam index pixel pixels px km m cm mm um μm nm"
    " micron microns deg loc location scan sample spot map image pixl centre center centroid ";
constexpr std::string_view count_words = " int count counts cts cps intensity ";
constexpr std::string_view concentration_words =
    " wt wtpct wtpc pct percent percentage ppm ppb kg conc concentration fraction mass"
    " weight ug μg ng ";

bool is_among(std::string_view list, std::string_view word) {
  return word.size() < 20 && list.find(' ' + std::string(word) + " ") != std::string_view::npos;
}

bool any_among(std::string_view list, const Words& words) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(list, word); });
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }

/// The runs of letters and digits, as written. If `is_fine`, "LiveTime2" is three words.
Words split(std::string_view name, bool is_fine = false) {
  Words words;
  char previous = 0;
  for (const char letter : name) {
    const bool is_word =
        is_digit(letter) || is_upper(letter) || is_lower(letter) || (letter & 0x80);
    const bool is_seam =
        (is_lower(previous) && is_upper(letter)) || is_digit(previous) != is_digit(letter);
    if (is_word && (previous == 0 || (is_fine && is_seam))) words.emplace_back();
    if (is_word) words.back() += letter;
    previous = is_word ? letter : '\0';
  }
  return words;
}

Words folded_words(std::string_view name, bool is_fine = false) {
  Words words = split(name, is_fine);
  for (std::string& word : words) word = folded(word);
  return words;
}

/// Such as "sio2", "feo", "feot", "caco3" or "p2o5".
bool is_oxide(std::string_view word) {
  if (word == "feot" || word == "so3") return true;
  const std::string_view letters = trimmed(word, "2345");
  for (const std::string_view anion : {"o", "co", "so"}) {
    if (!letters.ends_with(anion) || !word.starts_with(letters)) continue;
    const std::string_view cation = trimmed(letters.substr(0, letters.size() - anion.size()), "23");
    const bool is_telling =
        cation.size() == 2 || (word.size() > 2 && std::ranges::any_of(word, is_digit));
    if (is_telling && is_among(elements, cation)) return true;
  }
  return false;
}

/// The symbol or oxide that a folded word is, without an emission line as in "feka"; or nothing.
std::string element_in(std::string_view word) {
  if (is_among(elements, word) || is_oxide(word)) return std::string(word);
  if (is_among(" pk sk kk vk ", word)) return std::string(word.substr(0, 1));
  if (const std::size_t at = element_names.find(' ' + std::string(word) + "="); at != word.npos) {
    const std::string_view rest = element_names.substr(at + word.size() + 2);
    return std::string(rest.substr(0, rest.find(' ')));
  }
  for (const std::string_view line : {"ka", "kb", "la", "lb", "ka1", "la1", "kα", "lα", "k"}) {
    const std::string_view symbol =
        word.substr(0, word.size() - std::min(line.size(), word.size()));
    if (word.ends_with(line) && symbol.size() + line.size() > 2 && is_among(elements, symbol)) {
      return std::string(symbol);
    }
  }
  return {};
}

bool names_an_error(std::string_view name) {
  const std::string whole = folded(name);
  return any_among(error_words, folded_words(name, true)) || whole.ends_with("err") ||
         whole.ends_with("_se") || whole.find("±") != whole.npos ||
         whole.find("+/-") != whole.npos || whole.find("σ") != whole.npos;
}

bool names_a_concentration(std::string_view text) {
  return text.find('%') != text.npos || text.find("mg/g") != text.npos ||
         any_among(concentration_words, folded_words(text, true));
}

Source::Unit unit_of(std::string_view name, std::string_view element) {
  if (names_a_concentration(name)) return Source::Unit::concentration;
  if (any_among(count_words, folded_words(name, true))) return Source::Unit::counts;
  return is_oxide(element) ? Source::Unit::concentration : Source::Unit::unstated;
}

/// What a name says beyond its element, line, unit and numbers: the "sig" of "Fe_Ka_sig".
std::string pattern_of(std::string_view name, const std::string& element) {
  // These mark a ratio or a sum.
  std::string pattern = name.find_first_of("/#+") == name.npos ? "" : "/";
  bool has_met_element = element.empty();
  for (const std::string& whole : split(name)) {
    const bool is_element = !has_met_element && element_in(folded(whole)) == element;
    for (const std::string& word : is_element ? Words{element} : folded_words(whole, true)) {
      const bool is_plain = is_among(plain_words, word) || is_among(count_words, word) ||
                            is_among(concentration_words, word);
      if (!has_met_element && word == element) {
        has_met_element = true;
      } else if (!is_digit(word[0]) && (element.empty() || !is_plain)) {
        pattern += " " + word;
      }
    }
  }
  return pattern;
}

/// The element of "PbM" or "roi_K", which only its capitals tell.
std::string element_by_capitals(std::string_view heading) {
  const Words words = split(heading, true);
  if (words.size() < 2) return {};
  if (words.size() == 2 && is_among(" L M Ma ", words[1])) return element_in(folded(words[0]));
  for (const std::string& word : split(heading)) {
    if (word.size() == 1 && is_among(elements, folded(word)) && is_upper(word[0]))
      return folded(word);
  }
  return {};
}

/// 'x', 'y', 'z' for another coordinate, or 0.
char axis_of(std::string_view heading) {
  Words words = folded_words(heading, true);
  std::erase_if(words, [](const std::string& word) { return is_among(position_words, word); });
  if (words.size() != 1) return 0;
  if (is_among(x_words, words[0])) return 'x';
  if (is_among(y_words, words[0])) return 'y';
  return is_among(other_axis_words, words[0]) || heading == "i" ? 'z' : 0;
}

std::string without_unit(std::string_view heading) {
  const std::string lower = folded(heading);
  for (const std::string_view unit : {"_int", "_wt%", "_%", " (counts)", " (wt%)"}) {
    if (lower.ends_with(unit) && lower.size() == heading.size() && lower != unit) {
      return std::string(heading.substr(0, heading.size() - unit.size()));
    }
  }
  return std::string(heading);
}

}  // namespace

// A bare "%" or "mass" may well be about the dead time or the sample.
bool titles_a_concentration(std::string_view title) {
  const std::string text = folded(title);
  return any_among(" wt wtpct weight ppm ppb concentration concentrations ", folded_words(title)) ||
         std::ranges::any_of(std::array{"mass%", "mass %", "mass per", "mass frac", "g/g", "g/cm"},
                             [&](const char* unit) { return text.find(unit) != text.npos; });
}

std::size_t periodic_rank(std::string_view element) {
  const std::string_view symbol =
      element.substr(0, is_among(elements, element.substr(0, 2)) ? 2 : 1);
  return elements.find(' ' + std::string(symbol) + " ");
}

Source classify_column(std::string_view heading) {
  Source source{std::string(heading), without_unit(heading)};
  const Words words = folded_words(heading);
  for (std::size_t i = 0; i < words.size() && source.element.empty(); ++i) {
    // Past the first word, a lone letter or "in" is more likely a unit or plain English.
    const bool is_doubtful = i > 0 && (words[i].size() < 2 || is_among(" in as ", words[i]));
    if (!is_doubtful) source.element = element_in(words[i]);
  }
  source.unit = unit_of(heading, source.element);

  Words fine = folded_words(heading, true);
  if (source.element == "pt") std::erase(fine, "pt");
  const bool is_tally = (source.element.empty() && any_among(" total sum pixel t ", fine)) ||
                        is_among(" evstart ev/ch ", folded(heading));
  if (const char axis = axis_of(heading)) {
    source.axis = axis == 'z' ? '\0' : axis;
    source.objection = "coordinates";
  } else if (names_an_error(heading)) {
    source.objection = "errors";
  } else if (words.empty() || is_tally || heading == "n" ||
             (any_among(housekeeping_words, fine) && element_in(words[0]) != folded(heading))) {
    source.objection = "ids and housekeeping";
  } else if (source.element.empty()) {
    source.element = element_by_capitals(heading);
  }
  source.pattern = pattern_of(heading, source.element);
  return source;
}

std::vector<Source> classify_files(const std::vector<std::string>& names) {
  std::map<std::string, std::size_t> files_with;
  for (const std::string& name : names) {
    const Words words = folded_words(name);
    for (const std::string& word : std::set(words.begin(), words.end())) ++files_with[word];
  }
  const auto is_shared = [&](const std::string& word) {
    return files_with[word] > 1 && files_with[word] * 3 > names.size() * 2;
  };

  std::vector<Source> sources;
  for (const std::string& name : names) {
    Source& source = sources.emplace_back(Source{name, name});
    std::tuple<bool, bool, bool> best;
    std::string telling_words;
    for (const std::string& word : split(name)) {
      const std::string key = folded(word);
      if (!is_shared(key)) telling_words += word + " ";
      const std::string element = element_in(key);
      const std::tuple score(!is_shared(key), is_upper(word[0]), element.size() > 1);
      if (element.empty() || (!source.element.empty() && score <= best)) continue;
      best = score;
      source.element = element;
      const bool is_spelt = is_utf8(word) && word.size() == key.size();
      source.label = is_spelt
                         ? word.substr(0, key.starts_with(element) ? element.size() : word.npos)
                         : element;
    }
    source.pattern = pattern_of(telling_words, source.element);
    source.unit = unit_of(name, source.element);
    if (names_an_error(telling_words)) {
      source.objection = "errors";
    } else if (any_among(stray_file_words, folded_words(telling_words))) {
      source.objection = "notes and copies";
    } else if (source.element.empty()) {
      source.objection = classify_column(telling_words.empty() ? name : telling_words).objection;
    }
  }
  return sources;
}

}  // namespace sortie
