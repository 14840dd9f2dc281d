// What the libFuzzer targets share. A parser may refuse its input with an Error; anything else that
// it throws, and any crash, hang or huge allocation, is a finding.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "core/bytes.h"
#include "core/error.h"

namespace reprise::fuzz {

// Each target defines this.
void parse(Bytes input);

template <class Parser>
void attempt(Parser parser) {
  try {
    parser();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
}

// A file in memory with this content, until the next call.
inline std::filesystem::path file_of(Bytes content) {
  static const int kFile = memfd_create("input", 0);
  if (ftruncate(kFile, 0) != 0 ||
      (!content.empty() && pwrite(kFile, content.data(), content.size(), 0) < 0)) {
    std::abort();
  }
  return fmt::format("/proc/self/fd/{}", kFile);
}

}  // namespace reprise::fuzz
