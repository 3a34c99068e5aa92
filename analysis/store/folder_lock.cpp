#include "analysis/store/folder_lock.hpp"

#include <array>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <random>

#include <fmt/format.h>
#include <unistd.h>

#include "sim/config/errors.hpp"
#include "sim/system/interruption.hpp"

namespace sortie {
namespace {

namespace fs = std::filesystem;

constexpr const char* office_name = ".writing";
constexpr const char* pulse_name = "pulse";
constexpr std::chrono::milliseconds pulse_period{200};
constexpr int pulses_until_given_up = 15;

std::string host_suffix() {
  std::array<char, 128> name{};
  gethostname(name.data(), name.size() - 1);
  return fmt::format("@{}", name.data());
}

/// Such as "4711-9f3a61c2@node7".
std::string new_desk_name() {
  return fmt::format("{}-{:x}{}", getpid(), std::random_device()(), host_suffix());
}

bool has_ended_here(const std::string& desk_name) {
  const auto process = static_cast<pid_t>(std::strtol(desk_name.c_str(), nullptr, 10));
  return desk_name.ends_with(host_suffix()) && kill(process, 0) != 0 && errno == ESRCH;
}

// Opened anew each time, since that is when a network file system renews its cache.
std::uint64_t read_pulse(const fs::path& desk) {
  std::uint64_t count = 0;
  std::ifstream(desk / pulse_name) >> count;
  return count;
}

void keep_pulse(const std::stop_token& stop, const fs::path& desk) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any timer;
  std::uint64_t count = 0;
  while (!timer.wait_for(lock, stop, pulse_period, [&] { return stop.stop_requested(); })) {
    std::ofstream(desk / pulse_name) << ++count;
  }
}

bool is_at_work(const fs::path& desk) {
  const std::uint64_t before = read_pulse(desk);
  for (int pulse = 0; pulse < pulses_until_given_up; ++pulse) {
    if (has_ended_here(desk.filename()) || !fs::exists(desk)) return false;
    if (read_pulse(desk) > before) return true;
    throw_if_interrupted();
    std::this_thread::sleep_for(pulse_period);
  }
  return false;
}

/// A folder can be renamed only onto one that is empty, so just one comer moves in.
void move_in(const fs::path& new_desk, const fs::path& office) {
  std::error_code error;
  for (int attempt = 0; attempt < 5; ++attempt) {
    fs::rename(new_desk.parent_path(), office, error);
    if (!error) return;
    std::error_code gone;
    for (const fs::directory_entry& desk : fs::directory_iterator(office, gone)) {
      if (is_at_work(desk)) {
        throw InputError("another run is writing to " + office.parent_path().string());
      }
      // Moved first, as a network file system cannot empty a folder whose files are still open.
      const fs::path cleared = new_desk / desk.path().filename();
      fs::rename(desk, cleared, gone);
      fs::remove_all(cleared, gone);
    }
    fs::remove(office, gone);
  }
  throw std::system_error(error, "cannot take " + office.string());
}

}  // namespace

FolderLock::FolderLock(fs::path folder)
    : folder_(std::move(folder)), desk_(folder_ / office_name / new_desk_name()) {
  const fs::path furnished = folder_ / fmt::format("{}-{}", office_name, desk_.filename().string());
  std::error_code error;
  fs::create_directories(furnished / desk_.filename(), error);
  try {
    if (error)
      throw InputError(fmt::format("cannot write to {}: {}", folder_.string(), error.message()));
    move_in(furnished / desk_.filename(), desk_.parent_path());
  } catch (...) {
    fs::remove_all(furnished, error);
    throw;
  }
  pulse_ = std::jthread(keep_pulse, desk_);
}

FolderLock::~FolderLock() {
  pulse_ = {};
  std::error_code taken_over;
  fs::remove_all(desk_, taken_over);
  fs::remove(desk_.parent_path(), taken_over);
}

void FolderLock::check_held() const {
  if (fs::exists(desk_)) return;
  throw std::runtime_error(fmt::format(
      "another run took over {} while this one was paused, and has its stored missions. Run this "
      "one again when that has ended.",
      folder_.string()));
}

}  // namespace sortie
