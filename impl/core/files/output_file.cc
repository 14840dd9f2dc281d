#include "core/files/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>

#include "core/error.h"
#include "core/hex.h"
#include "core/random.h"

namespace reprise {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& path, Access access) : shown_path_(path.string()) {
  std::error_code error;
  const fs::file_status existing = fs::status(path, error);
  if (fs::exists(existing) && !fs::is_regular_file(existing)) {
    fail(Fault::kUsage, "cannot write {}: it is {}", shown_path_,
         fs::is_directory(existing) ? "a folder" : "not a regular file");
  }
  path_ = fs::weakly_canonical(fs::absolute(path), error);  // write through a symbolic link
  if (error) fail(Fault::kUsage, "cannot write {}: {}", shown_path_, error.message());
  draft_path_ = path_.parent_path() / (".reprise-" + to_hex(random_seed()));

  mode_t mode = fs::exists(existing) ? static_cast<mode_t>(existing.permissions()) : 0666;
  if (access == Access::kOwnerOnly) mode = 0600;
  // A draft without a name leaves nothing behind a kill. Not every file system has them.
  draft_ = Descriptor(open(path_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
  if (!draft_) {
    draft_ = Descriptor(open(draft_path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
    if (!draft_) fail(Fault::kUsage, "cannot write {}: {}", shown_path_, last_system_error());
    draft_has_name_ = true;
  }
}

OutputFile::~OutputFile() {
  if (draft_has_name_) unlink(draft_path_.c_str());
}

void OutputFile::write(std::string_view data) {
  pending_.insert(pending_.end(), data.begin(), data.end());
  if (pending_.size() >= kMiB) flush();
}

void OutputFile::save_draft() {
  flush();
  if (fsync(draft_.get()) != 0) fail_to_write();
}

void OutputFile::commit() {
  save_draft();
  if (!draft_has_name_) {
    const std::string draft = fmt::format("/proc/self/fd/{}", draft_.get());
    if (linkat(AT_FDCWD, draft.c_str(), AT_FDCWD, draft_path_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail_to_write();
    }
    draft_has_name_ = true;
  }
  if (std::rename(draft_path_.c_str(), path_.c_str()) != 0) fail_to_write();
  draft_has_name_ = false;
}

void OutputFile::flush() {
  for (std::string_view left(pending_.data(), pending_.size()); !left.empty();) {
    const ssize_t written = ::write(draft_.get(), left.data(), left.size());
    if (written < 0) fail_to_write();
    left.remove_prefix(static_cast<size_t>(written));
  }
  std::fill(pending_.begin(), pending_.end(), 0);
  pending_.clear();
}

void OutputFile::fail_to_write() const {
  fail(Fault::kSystem, "cannot write {}: {}", shown_path_, last_system_error());
}

}  // namespace reprise
