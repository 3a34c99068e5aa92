// Preloaded, this makes the disk behave as a cluster's may. CLUSTER_DISK says how:
//
//   no-locks      every lock fails as not implemented
//   local-locks   every lock is granted, as if each process ran on a node of its own
//   full, quota   no file can grow past 600 kB
#include <cerrno>
#include <cstdarg>
#include <cstdlib>
#include <string_view>

#include <linux/fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace {

bool is_mode(std::string_view mode) {
  const char* chosen = std::getenv("CLUSTER_DISK");
  return chosen != nullptr && chosen == mode;
}

int fail_with(int cause) {
  errno = cause;
  return -1;
}

int take_lock() { return is_mode("no-locks") ? fail_with(ENOSYS) : 0; }

}  // namespace

extern "C" {

int flock(int /*file*/, int /*operation*/) { return take_lock(); }

int fcntl64(int file, int command, ...) {
  std::va_list rest;
  va_start(rest, command);
  void* const argument = va_arg(rest, void*);
  va_end(rest);
  if (command == F_GETLK) static_cast<struct flock*>(argument)->l_type = F_UNLCK;
  if (command == F_GETLK || command == F_SETLK || command == F_SETLKW) return take_lock();
  return static_cast<int>(syscall(SYS_fcntl, file, command, argument));
}

[[gnu::alias("fcntl64")]] int fcntl(int file, int command, ...);

ssize_t pwrite64(int file, const void* bytes, size_t count, off64_t offset) {
  if (offset + count > 600'000 && is_mode("full")) return fail_with(ENOSPC);
  if (offset + count > 600'000 && is_mode("quota")) return fail_with(EDQUOT);
  return syscall(SYS_pwrite64, file, bytes, count, offset);
}

}  // extern "C"
