// The cyclic convolution of two n by n tables, modulo 2^32:
//
//   out[w][z] = sum of weights[j][i] table[w - i][z - j]
//
// The compiler vectorises one loop for each tier, so its plain twin is that loop on the portable
// tier.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "simd/vector.h"

namespace reprise::hss {

// `doubled` has each row of the table twice.
inline std::vector<uint32_t> convolve(std::span<const int64_t> weights,
                                      std::span<const uint32_t> doubled, size_t n, Isa isa) {
  std::vector<uint32_t> out(n * n);
  simd::dispatch(isa, [&]<class>() {
    for (size_t w = 0; w < n; ++w) {
      uint32_t* sums = &out[w * n];
      for (size_t i = 0; i < n; ++i) {
        const uint32_t* row = &doubled[(w + n - i) % n * 2 * n];
        for (size_t j = 0; j < n; ++j) {
          const auto weight = static_cast<uint32_t>(weights[j * n + i]);
          for (size_t z = 0; z < n; ++z) sums[z] += weight * row[n - j + z];
        }
      }
    }
  });
  return out;
}

}  // namespace reprise::hss
