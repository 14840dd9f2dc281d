// Convert* (Section 4.3): from elements with h0 = h1 * g^z to integers with z0 - z1 = z.
//
// Both servers walk to the next distinguished point, and fail if one lies between them. A point is
// distinguished if the pattern starts there, and at none of the 2M - 1 points before it, where M is
// the width of the payload's range. So both raise a flag exactly when they fail, and that has
// probability at most (z - low) / 2^(d+1).
#pragma once

#include "hss/group/group.h"
#include "hss/group/range.h"

namespace reprise::hss {

struct Converted {
  int64_t share;
  bool flagged;
};

struct Converter {
  const Group* group;
  size_t server;
  size_t pattern;  // d
  Isa isa;

  // If the result only matters modulo `modulus`, a failure by a multiple of it raises no flag
  // (Section 4.5.1). Otherwise that is 0.
  Converted convert(const Integer& element, Range payload, uint64_t modulus = 0) const;

  // The first place, `from` or later, at which the pattern starts.
  int64_t next_point(const Integer& element, int64_t from) const;
};

// The baseline of Section 4.3, from Boyle, Gilboa and Ishai, "Group-Based Secure Computation:
// Optimizing Rounds, Communication, and Computation". Every place at which 0^d starts is
// distinguished, so both servers may raise a flag although their shares are right.
struct EarlierConverter {
  Converter improved;

  // The payload's range starts at 0.
  Converted convert(const Integer& element, Range payload) const;
  int64_t next_point(const Integer& element, int64_t from) const;
};

// Both walks start this many steps in, which lets a server look back without an inversion.
inline int64_t head_start(Range payload) { return 3 * payload.width(); }

}  // namespace reprise::hss
