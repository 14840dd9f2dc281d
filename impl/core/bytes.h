// Views of memory as bytes. Messages hold integers as they lie in memory: little-endian.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <string_view>

namespace reprise {

static_assert(std::endian::native == std::endian::little);

using Bytes = std::span<const uint8_t>;
using MutableBytes = std::span<uint8_t>;

template <class Range>
Bytes bytes_of(const Range& range) {
  return {reinterpret_cast<const uint8_t*>(std::data(range)),
          std::size(range) * sizeof(*std::data(range))};
}

template <class Range>
MutableBytes mutable_bytes_of(Range&& range) {
  return {reinterpret_cast<uint8_t*>(std::data(range)),
          std::size(range) * sizeof(*std::data(range))};
}

inline std::string_view text_of(Bytes bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

constexpr size_t divide_up(size_t count, size_t unit) { return (count + unit - 1) / unit; }

constexpr size_t kKiB = size_t{1} << 10;
constexpr size_t kMiB = size_t{1} << 20;

}  // namespace reprise
