// A file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/files/descriptor.h"
#include "core/secrets.h"

namespace reprise {

class OutputFile {
 public:
  enum class Access { kShared, kOwnerOnly };

  // Refuses a path that cannot be written. Nothing there changes before commit().
  explicit OutputFile(const std::filesystem::path& path, Access access = Access::kShared);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view data);
  void save_draft();  // after this, commit() needs no room on the disk
  void commit();

 private:
  void flush();
  [[noreturn]] void fail_to_write() const;

  std::string shown_path_;
  std::filesystem::path path_;
  std::filesystem::path draft_path_;
  bool draft_has_name_ = false;
  Descriptor draft_;
  Secrets<char> pending_;
};

}  // namespace reprise
