// The sole right to write to a results folder. File locks are missing on some cluster file systems,
// and on others each node sees only its own. Renaming is atomic on all of them, so this uses
// nothing else.
//
// The holder has a desk: a folder of its own inside `.writing`. A holder that shows no sign of life
// loses its desk to the next comer. It may only have been paused, so it must change the folder's
// files only by renaming them from or to its desk, which fails once the desk is gone.
#pragma once

#include <filesystem>
#include <thread>

namespace sortie {

class FolderLock {
 public:
  /// Makes the folder if need be. Throws an InputError if another writer is at work in it.
  explicit FolderLock(std::filesystem::path folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

  const std::filesystem::path& folder() const { return folder_; }
  const std::filesystem::path& desk() const { return desk_; }

  /// Throws if another writer has taken over. If not, any who does will see all written so far.
  void check_held() const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path desk_;
  std::jthread pulse_;
};

}  // namespace sortie
