// The search for the pattern 1 0^d (Sections 4.3 and 6.1).
//
// The stream of h is the binary expansion of h / p. Doubling h drops the stream's first bit, so
// whether the pattern starts at position i depends on the element h * 2^i alone.
#pragma once

#include "hss/group/group.h"

namespace reprise::hss {

constexpr size_t kLongestPattern = 32;

// The first position, `from` or later, at which the pattern with d zeros starts.
uint64_t find_pattern(const Group& group, const Integer& element, size_t d, uint64_t from, Isa isa);

// The same, one doubling at a time.
uint64_t find_pattern_plain(const Group& group, const Integer& element, size_t d, uint64_t from);

}  // namespace reprise::hss
