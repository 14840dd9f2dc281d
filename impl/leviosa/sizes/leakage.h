// What an imperfect OLE gives away, in the paper's model: for each share, whether it lies in a set
// that holds at most a fraction epsilon of the field. For a Reed-Solomon code in which any tau
// shares are uniform, those bits are within
//
//   mu = (p - 1) / 2 * p^-tau * (1 + 2 epsilon p)^n
//
// of the bits of uniform shares. That Ring-LWE leaks no more than this is the paper's conjecture.
#pragma once

#include <cstddef>

namespace reprise::leviosa {

struct Leakage {
  double prime;
  size_t length;
  double epsilon_bits;  // -log2 of epsilon
};

double log2_distance_bound(const Leakage& leakage, size_t slack);

// The least tau at which mu is at most 2^-security_bits. It may exceed the length.
size_t slack_against(const Leakage& leakage, double security_bits);

// The largest distance over all sets of one element, so for epsilon = 1 / p, by enumerating the
// code on the points 0, 1, ... It takes about length * prime^length steps.
double exact_distance(size_t prime, size_t length, size_t slack);

}  // namespace reprise::leviosa
