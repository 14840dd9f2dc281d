#include "math/modulus.h"

#include <gmpxx.h>

#include "core/error.h"

namespace reprise::math {

// Baillie and Wagstaff's test, which no composite below 2^64 passes.
bool is_prime(uint64_t number) {
  return mpz_probab_prime_p(mpz_class(number).get_mpz_t(), 24) != 0;
}

Modulus::Element Modulus::power(Element base, uint64_t public_exponent) const {
  Element result = 1;
  for (; public_exponent != 0; public_exponent >>= 1, base = multiply(base, base)) {
    if ((public_exponent & 1) != 0) result = multiply(result, base);
  }
  return result;
}

Modulus::Element Modulus::root_of_unity(uint64_t order) const {
  if (order == 0 || (q_ - 1) % order != 0 || !is_prime(q_)) {
    fail(Fault::kUsage, "a root of unity of order {0} needs a prime that is 1 modulo {0}, not {1}",
         order, q_);
  }
  for (uint64_t base = 2;; ++base) {
    const Element root = power(base, (q_ - 1) / order);
    bool is_primitive = true;
    for (uint64_t factor = 2, rest = order; rest > 1; ++factor) {
      if (rest % factor == 0) is_primitive &= power(root, order / factor) != 1;
      while (rest % factor == 0) rest /= factor;
    }
    if (is_primitive) return root;
  }
}

}  // namespace reprise::math
