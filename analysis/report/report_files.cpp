#include "analysis/report/report_files.hpp"

#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "analysis/tables/export.hpp"
#include "sim/input_files.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

/// A line for each file in figures/ that Sortie wrote, as `xxh128sum` would print it.
constexpr const char* manifest_name = ".checksums";
constexpr const char* summary_name = "summary.csv";

/// A page ends with the checksum of all that comes before.
std::string page_seal(std::string_view page) {
  return fmt::format("<!-- {} -->\n", checksum(page));
}

bool is_our_page(const fs::path& path) {
  if (!fs::is_regular_file(path)) return false;
  const std::string page = read_file(path);
  return page.ends_with(page_seal(std::string_view(page).substr(0, page.rfind("<!--"))));
}

/// A table has no room for a seal, so it is known by its header.
bool is_our_summary(const fs::path& path) {
  std::string header;
  if (fs::is_regular_file(path)) std::getline(std::ifstream(path), header);
  return header.ends_with("policy,metric,trials,mean,ci_low,ci_high");
}

void withdraw_figures(const fs::path& folder) {
  if (!fs::is_regular_file(folder / manifest_name)) return;
  std::istringstream manifest(read_file(folder / manifest_name));
  for (std::string sum, name; manifest >> sum >> name;) {
    const fs::path path = folder / fs::path(name).filename();
    if (fs::is_regular_file(path) && checksum(read_file(path)) == sum) fs::remove(path);
  }
  fs::remove(folder / manifest_name);
}

void make_way(const fs::path& path, std::vector<std::string>& messages) {
  const auto is_taken = [](const fs::path& name) { return fs::exists(fs::symlink_status(name)); };
  if (!is_taken(path)) return;
  fs::path kept = path;
  for (int copy = 1; is_taken(kept); ++copy) {
    kept.replace_filename(
        fmt::format("{}.kept-{}{}", path.stem().string(), copy, path.extension().string()));
  }
  fs::rename(path, kept);
  messages.push_back(fmt::format("{} was not as Sortie left it, so it is now {}", path.string(),
                                 kept.filename().string()));
}

void withdraw_page_and_figures(const fs::path& folder) {
  const fs::path page = folder / "report.html";
  if (is_our_page(page)) fs::remove(page);
  withdraw_figures(folder / "figures");
}

}  // namespace

void withdraw_report(const fs::path& folder) {
  if (is_our_summary(folder / summary_name)) fs::remove(folder / summary_name);
  withdraw_page_and_figures(folder);
}

std::vector<std::string> publish_report(const fs::path& folder, const std::string& page,
                                        const std::map<std::string, std::string>& figures) {
  withdraw_page_and_figures(folder);
  std::vector<std::string> messages;
  const fs::path gallery = folder / "figures";
  if (!fs::is_directory(gallery)) make_way(gallery, messages);
  fs::create_directory(gallery);
  std::string manifest;
  for (const auto& [name, bytes] : figures) {
    make_way(gallery / name, messages);
    manifest += fmt::format("{}  {}\n", checksum(bytes), name);
  }
  write_file(gallery / manifest_name, manifest);
  for (const auto& [name, bytes] : figures) write_file(gallery / name, bytes);
  make_way(folder / "report.html", messages);
  write_file(folder / "report.html", page + page_seal(page));
  return messages;
}

std::vector<std::string> write_summary(const Store& store) {
  const fs::path path = store.folder() / summary_name;
  std::vector<std::string> messages;
  if (!is_our_summary(path)) make_way(path, messages);
  FileDraft file(path);
  CsvWriter csv([&](std::string_view text) { file.append(text); });
  export_table(store, "summary", csv);
  csv.flush();
  file.finish();
  return messages;
}

}  // namespace sortie
