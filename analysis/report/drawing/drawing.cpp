#include "analysis/report/drawing/drawing.hpp"

#include <cerrno>
#include <deque>
#include <system_error>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "analysis/report/drawing/gnuplot_script.hpp"
#include "sim/input_files.hpp"
#include "sim/system/child_process.hpp"

namespace sortie {
namespace {

constexpr std::size_t most_at_once = 4;

/// A file in memory, which child processes inherit. However the program ends, nothing is left.
class ScratchFile {
 public:
  ScratchFile() : descriptor_(memfd_create("sortie", 0)) {
    if (descriptor_ < 0) fail();
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { close(descriptor_); }

  std::string path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

  void write(std::string_view text) const {
    if (::write(descriptor_, text.data(), text.size()) != std::ssize(text)) fail();
  }

 private:
  [[noreturn]] static void fail() {
    throw std::system_error(errno, std::generic_category(), "cannot write a scratch file");
  }

  int descriptor_;
};

/// Without gnuplot's own tooltips and empty groups, and with square pixels in pictures.
std::string tidied(const std::string& svg) {
  std::string tidy;
  for (std::size_t start = 0; start < svg.size();) {
    const std::size_t end = std::min(svg.find('\n', start), svg.size() - 1) + 1;
    std::string line = boost::trim_copy(svg.substr(start, end - start));
    start = end;
    if (const std::size_t title = line.find("<title>"); title != std::string::npos) {
      line.erase(title);
    }
    const std::size_t last_line = tidy.rfind('\n', tidy.size() - 2) + 1;
    if (line == "</g>" && tidy.compare(last_line, 7, "<g fill") == 0 &&
        tidy.find('<', last_line + 1) == std::string::npos) {
      tidy.erase(last_line);
    } else if (!line.empty()) {
      boost::replace_first(
          line, "<image ",
          "<image image-rendering='optimizeSpeed' style='image-rendering:pixelated' ");
      (tidy += line) += '\n';
    }
  }
  return tidy;
}

/// One run of gnuplot, on one figure.
class Sitting {
 public:
  Sitting(const Figure& figure, Fonts& fonts)
      : gnuplot_({"gnuplot", "--default-settings", write_script(figure, fonts)},
                 ChildProcess::Errors::with_output) {}

  Drawing finish() {
    std::string complaint;
    bool has_error = false;
    while (const auto line = gnuplot_.read_line()) {
      // An error names the script's line, and may be followed by warnings and by echoes of the
      // script.
      const std::string text = boost::trim_copy(*line);
      const bool is_error = text.contains("\" line ") && !boost::icontains(text, "warning:");
      if (is_error || (!has_error && !text.empty())) complaint = text;
      has_error |= is_error;
    }
    std::string ending = gnuplot_.wait();
    std::string pdf = read_file(pdf_.path());
    if (ending.empty() && pdf.empty()) ending = "drew nothing";
    if (!ending.empty()) {
      return {"", "",
              fmt::format("gnuplot {}{}{}", ending, complaint.empty() ? "" : ": ", complaint)};
    }
    return {tidied(read_file(svg_.path())), std::move(pdf), ""};
  }

 private:
  std::string write_script(const Figure& figure, Fonts& fonts) const {
    script_.write(gnuplot_script(figure, FigureFormat::svg, fonts, svg_.path()) +
                  gnuplot_script(figure, FigureFormat::pdf, fonts, pdf_.path()));
    return script_.path();
  }

  ScratchFile script_;
  ScratchFile svg_;
  ScratchFile pdf_;
  ChildProcess gnuplot_;
};

}  // namespace

std::vector<Drawing> draw(std::span<const Figure> figures, Fonts& fonts) {
  std::vector<Drawing> drawings;
  try {
    std::deque<Sitting> sittings;
    while (drawings.size() < figures.size()) {
      const std::size_t next = drawings.size() + sittings.size();
      if (next < figures.size() && sittings.size() < most_at_once) {
        sittings.emplace_back(figures[next], fonts);
        continue;
      }
      drawings.push_back(sittings.front().finish());
      sittings.pop_front();
    }
  } catch (const std::system_error& error) {
    drawings.resize(figures.size(), {"", "", error.what()});
  }
  return drawings;
}

}  // namespace sortie
