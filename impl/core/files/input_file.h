// A whole file, read with a bound on its size.
#pragma once

#include <filesystem>

#include "core/buffer.h"
#include "core/bytes.h"

namespace reprise {

// Refuses, by name, a file that is missing, is not a regular file or has more than `limit` bytes.
Buffer<uint8_t> read_whole_file(const std::filesystem::path& path, size_t limit);

}  // namespace reprise
