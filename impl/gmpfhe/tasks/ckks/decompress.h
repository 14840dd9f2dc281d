// Decompression with a bound on the result. Data that is damaged, truncated or longer than `limit`
// is refused under `name`.
#pragma once

#include <string>
#include <vector>

#include "core/bytes.h"

namespace reprise::gmpfhe::ckks {

// Takes the zlib format and gzip.
std::vector<uint8_t> decompress_zlib(Bytes data, size_t limit, const std::string& name);
std::vector<uint8_t> decompress_zstd(Bytes data, size_t limit, const std::string& name);

}  // namespace reprise::gmpfhe::ckks
