#include "environments/raster/scans/channel_names.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "environments/formats/cell_text.hpp"

namespace sortie {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view symbols =
    " li be b c n o f ne na mg al si p s cl ar k ca sc ti v cr mn fe co ni cu zn ga ge as se br"
    " kr rb sr y zr nb mo tc ru rh pd ag cd in sn sb te i xe cs ba la ce pr nd pm sm eu gd tb dy"
    " ho er tm yb lu hf ta w re os ir pt au hg tl pb bi po th u ";
constexpr std::string_view element_names =
    " sodium=na magnesium=mg aluminium=al aluminum=al silicon=si phosphorus=p sulfur=s sulphur=s"
    " chlorine=cl potassium=k calcium=ca titanium=ti vanadium=v chromium=cr manganese=mn iron=fe"
    " cobalt=co nickel=ni copper=cu zinc=zn arsenic=as bromine=br rubidium=rb strontium=sr"
    " yttrium=y zirconium=zr barium=ba lead=pb oxygen=o carbon=c nitrogen=n fluorine=f"
    " scandium=sc gallium=ga germanium=ge selenium=se niobium=nb molybdenum=mo palladium=pd"
    " silver=ag cadmium=cd tin=sn antimony=sb iodine=i caesium=cs cesium=cs lanthanum=la"
    " cerium=ce neodymium=nd tungsten=w platinum=pt gold=au mercury=hg thallium=tl bismuth=bi"
    " thorium=th uranium=u ";
/// Emission lines, detectors and ways to count, which may stand beside any element.
constexpr std::string_view plain_words =
    " k l m ka kb la lb ma kα kβ lα lβ mα alpha beta series line a b det detector net area peak"
    " roi raw t tot total ";
constexpr std::string_view error_words =
    " err error errors sigma sd std stdev stddev stderr unc uncert uncertainty var variance lod"
    " rsd rms resid residual snr fwhm ";
constexpr std::string_view stray_words =
    " notes readme log copy old backup bak mask ratio bg background ";
constexpr std::string_view housekeeping_words =
    " id ids pmc index idx point spot sample no nr num number name label class phase cluster row"
    " col column frame time timestamp date datetime sclk rtt livetime realtime deadtime live"
    " dwell duration exposure temp temperature chisq chi iter res events triggers xperchan"
    " offset gain geom mcc detector filename file note comment comments flag quality unnamed"
    " scan sol voltage current distance standoff focus icr ocr video seq sequence elapsed"
    " counter uid fid objectid utc clock pressure humidity hk total sum pixel t"
    " spectrum unit units z zpos height elevation altitude ";
constexpr std::string_view loose_unit_words =
    " wtpc pct percent percentage kg conc fraction mass ug μg ng ";
constexpr std::string_view id_words = " id pmc point spot reading analysis ";
constexpr std::string_view x_words =
    " x xpos posx xcoord xposition xloc xmm xum samx col column easting lon longitude h i ";
constexpr std::string_view y_words =
    " y ypos posy ycoord yposition yloc ymm yum samy row northing lat latitude v j ";
/// These may stand beside an axis, as in "Stage X (mm)".
constexpr std::string_view position_words =
    " pos position coord coordinate stage motor beam index pixel pixels px km m cm mm um μm nm"
    " core micron microns deg loc location scan sample spot map image pixl centre center"
    " centroid ";

bool any_among(std::string_view list, const Words& words) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(list, word); });
}

bool holds_any(std::string_view text, std::initializer_list<const char*> parts) {
  return std::ranges::any_of(parts, [&](const char* part) { return text.contains(part); });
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
    if (is_telling && is_among(symbols, cation)) return true;
  }
  return false;
}

/// The symbol or oxide that a word is, perhaps with a line or an isotope as in "FeKa1" or "Pt195".
std::string element_in(std::string_view written) {
  std::string word = folded(written);
  if (is_oxide(word)) return word;
  word = trimmed(word, "0123456789");
  if (word.size() == 1 && written.size() == 2) return {};  // "S1" is no isotope.
  if (const std::size_t at = element_names.find(' ' + word + '='); at != word.npos) {
    return std::string(trimmed(element_names.substr(at + word.size() + 2, 2)));
  }
  const bool has_late_capital = written.size() > 2 && is_lower(written[1]) && is_upper(written[2]);
  for (const std::size_t length : {2, 1}) {
    const std::string symbol = word.substr(0, length);
    const std::string line = word.substr(symbol.size());
    const bool is_line =
        is_among(" k ka kb la lb kα lα ", line) || (has_late_capital && is_among(" l m ma ", line));
    if (is_among(symbols, symbol) && (line.empty() || is_line)) return word == "ok" ? "" : symbol;
  }
  return {};
}

/// Of several, a capital and two letters tell. Later on, "in" or a small letter is plain English.
void find_element(const Words& words, Source::Kind kind, Source& source) {
  std::pair<bool, bool> best;
  for (const std::string& word : words) {
    const std::string element = element_in(word);
    const std::pair score(is_upper(word[0]), element.size() > 1);
    const bool is_doubtful = &word != words.data() && kind != Source::file &&
                             (is_among(" in as ", word) || score == std::pair(false, false));
    if (element.empty() || is_doubtful || (!source.element.empty() && score <= best)) continue;
    best = score;
    source.element = element;
    if (kind == Source::file && is_utf8(word))
      source.label = word.substr(0, folded(word).starts_with(element) ? element.size() : word.npos);
  }
}

/// What a name says beyond its element, line, unit and numbers: the "sig" of "Fe_Ka_sig".
std::string pattern_of(const Words& words, const std::string& element) {
  std::string pattern;
  bool has_met_element = false;
  for (const std::string& whole : words) {
    if (element_in(whole) == element && !std::exchange(has_met_element, true)) continue;
    for (const std::string& word : folded_words(whole, true)) {
      const bool is_plain = is_among(plain_words, word) || unit_named_in(word) != Source::unstated;
      if (!is_digit(word[0]) && !is_plain) pattern += " " + word;
    }
  }
  return pattern;
}

Source::Role role_of(Words words) {
  if (words.size() == 2 && is_among(" id no nr number ", words[1])) words.pop_back();
  if (words.size() == 1 && is_among(id_words, words[0])) return Source::id;
  const bool is_position = any_among(" pos position ", words);
  std::erase_if(words, [](const std::string& word) { return is_among(position_words, word); });
  if (words == Words{"depth"} || (words.empty() && is_position)) return Source::depth;
  if (words.size() == 1 && is_among(x_words, words[0])) return Source::x;
  return words.size() == 1 && is_among(y_words, words[0]) ? Source::y : Source::values;
}

/// `name` has the words that say something.
const char* objection_to(const std::string& name, const Source& source) {
  const std::string whole = folded(name) + " ";
  const Words fine = folded_words(name, true);
  // A lone "Y" or "V" is an element, unless it turns out to pair with an x.
  if (name.size() == 1 && !source.element.empty()) return "";
  if (source.role != Source::values && source.role != Source::id) return "coordinates";
  if (any_among(error_words, fine) || holds_any(whole, {"err ", "_se ", "±", "+/-", "σ"}))
    return "errors";
  if (any_among(stray_words, fine)) return stray_objection;
  const bool is_element = source.element.size() > 1 ||
                          (!fine.empty() && source.element == fine[0] && is_upper(name[0]));
  const bool is_tally =
      fine.empty() || source.role == Source::id || any_among(housekeeping_words, fine);
  return is_tally && !is_element ? "ids and housekeeping" : "";
}

std::string without_unit(const std::string& heading) {
  for (const std::string_view unit : {"_int", "_wt%", "_%", " (counts)", " (wt%)"}) {
    const std::size_t at = heading.size() - std::min(heading.size() - 1, unit.size());
    if (!heading.empty() && folded(heading.substr(at)) == trimmed(unit))
      return heading.substr(0, at);
  }
  return heading;
}

}  // namespace

Source::Unit unit_named_in(std::string_view text, bool is_title) {
  const Words words = folded_words(text, true);
  const std::string whole = folded(text);
  if (any_among(" wt wtpct weight ppm ppb concentration concentrations reflectance ", words) ||
      holds_any(whole, {"mass%", "mass %", "mass per", "mass frac", "at%", "g/g", "g/cm"}) ||
      (!is_title && (whole.contains('%') || any_among(loose_unit_words, words)))) {
    return Source::concentration;
  }
  if (any_among(is_title ? " cps " : " cps kcps rate ", words) ||
      holds_any(whole, {"ts/s", "ts per s", "(c/s"}))
    return Source::rate;
  return any_among(" int count counts cts intensity ", words) ? Source::counts : Source::unstated;
}

std::size_t periodic_rank(std::string_view element) {
  const std::size_t length = is_among(symbols, element.substr(0, 2)) ? 2 : 1;
  return symbols.find(fmt::format(" {} ", element.substr(0, length)));
}

std::vector<Source> classify(const std::vector<std::string>& names, Source::Kind kind) {
  std::map<std::string, std::size_t> names_with;
  for (const std::string& name : kind == Source::column ? Words() : names) {
    const Words words = folded_words(name);
    for (const std::string& word : std::set(words.begin(), words.end())) ++names_with[word];
  }
  const auto is_shared = [&](const std::string& word) {
    return names_with[folded(word)] > std::max<std::size_t>(1, names.size() * 2 / 3);
  };

  std::vector<Source> sources;
  for (const std::string& name : names) {
    Source& source =
        sources.emplace_back(Source{name, kind == Source::file ? name : without_unit(name)});
    Words words = split(name);
    std::string telling = name;
    if (!std::ranges::all_of(words, is_shared) && std::erase_if(words, is_shared) > 0) {
      telling = fmt::to_string(fmt::join(words, " "));
    }
    find_element(words, kind, source);
    if (source.element.empty() && kind == Source::file) find_element(split(name), kind, source);
    source.unit = unit_named_in(name);
    source.pattern = pattern_of(words, source.element);
    // These mark a ratio or a sum, unless they are part of a unit.
    if (name.find_first_of(source.unit > Source::counts ? "#+*" : "/#+*") != name.npos)
      source.pattern += "/";
    if (source.unit == Source::unstated && is_oxide(source.element))
      source.unit = Source::concentration;
    source.role = role_of(folded_words(telling, true));
    source.objection = objection_to(telling, source);
  }
  return sources;
}

}  // namespace sortie
