#include "hss/group/convert.h"

#include <optional>

#include "hss/kernels/scan.h"

namespace reprise::hss {

Converted Converter::convert(const Integer& element, Range payload, uint64_t modulus) const {
  const int64_t zone = payload.width();
  // The second term puts server 0 between 0 and M steps ahead.
  const int64_t start =
      head_start(payload) + std::max<int64_t>(server == 0 ? -payload.low : payload.low, 0);

  std::optional<int64_t> passed;
  for (int64_t previous = start - head_start(payload) - 1;;) {
    const int64_t point = next_point(element, previous + 1);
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

int64_t Converter::next_point(const Integer& element, int64_t from) const {
  return static_cast<int64_t>(find_pattern(*group, element, pattern, from, isa));
}

// Section 3.2: server 1 flags a point among its first M steps, and server 0 among the M before.
Converted EarlierConverter::convert(const Integer& element, Range payload) const {
  const int64_t start = head_start(payload);
  const int64_t point = next_point(element, start);
  if (improved.server == 1) return {-point, point < start + payload.width()};
  return {-point, next_point(element, start - payload.width()) < start};
}

// Zeros that do not start at `from` come after a one.
int64_t EarlierConverter::next_point(const Integer& element, int64_t from) const {
  const Group& group = *improved.group;
  const Integer here = group.multiply(element, group.generator_to(from));
  const bool starts_with_zeros = (here << improved.pattern) < group.prime();
  return starts_with_zeros ? from : improved.next_point(element, from) + 1;
}

}  // namespace reprise::hss
