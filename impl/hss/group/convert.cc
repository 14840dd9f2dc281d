#include "hss/group/convert.h"

#include <optional>

#include "hss/kernels/scan.h"

namespace reprise::hss {

Converted Converter::convert(const Integer& element, Range payload, uint64_t modulus) const {
  const int64_t zone = payload.width();
  // Starting 3M steps in lets a server look back without an inversion. The rest of the head start
  // puts server 0 between 0 and M steps ahead.
  const int64_t start = 3 * zone + std::max<int64_t>(server == 0 ? -payload.low : payload.low, 0);

  std::optional<int64_t> passed;
  for (int64_t previous = start - 3 * zone - 1;;) {
    const auto point =
        static_cast<int64_t>(find_pattern(*group, element, pattern, previous + 1, isa));
    const bool distinguished = point - previous >= 2 * zone;
    previous = point;
    if (!distinguished || point < start - zone) continue;
    if (point < start) {
      passed = point;
      continue;
    }
    // The nearer server has the larger exponent, hence the sign.
    if (server == 1) return {-point, point < start + zone};
    const bool harmless = !passed || (modulus != 0 && (point - *passed) % modulus == 0);
    return {-point, !harmless};
  }
}

}  // namespace reprise::hss
