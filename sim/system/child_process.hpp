// Another program, spoken to through its standard input and output. No shell is involved.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace sortie {

/// Writes all of `bytes` to a socket. Returns false if the other end has gone.
bool send_all(int socket, std::string_view bytes);

/// "exited with status 3", "was killed by signal 11 (Segmentation fault)"; empty for success.
std::string describe_exit(int wait_status);

class ChildProcess {
 public:
  /// Where the child's standard error goes.
  enum class Errors { with_ours, with_output };

  /// Looks `arguments[0]` up on PATH unless it holds a slash. Throws std::system_error if it cannot
  /// be started. The child has its own process group, so Ctrl-C reaches only us.
  explicit ChildProcess(std::vector<std::string> arguments, Errors errors = Errors::with_ours);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills the child and whatever it started, unless `wait` has been called.
  ~ChildProcess();

  /// Returns false if the child has gone.
  bool write(std::string_view text) const { return send_all(socket_, text); }

  /// Empty at the end of its output. Throws `Interrupted` if the thread is stopped meanwhile.
  std::optional<std::string> read_line();

  /// Closes the child's input and waits for it. Returns `describe_exit`.
  std::string wait();

 private:
  pid_t id_ = 0;
  int socket_ = -1;
  std::string unread_;
};

}  // namespace sortie
