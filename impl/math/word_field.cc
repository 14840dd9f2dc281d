#include "math/word_field.h"

#include "core/error.h"

namespace reprise::math {

WordField WordField::checked(uint64_t prime) {
  if (prime == 2 || prime >> 63 != 0 || !is_prime(prime)) {
    fail(Fault::kUsage, "{} is not an odd prime below 2^63", prime);
  }
  return WordField(prime);
}

WordField::Element WordField::power(Element base, uint64_t public_exponent) const {
  Element result = from_integer(1);
  for (; public_exponent != 0; public_exponent >>= 1) {
    if ((public_exponent & 1) != 0) result = multiply(result, base);
    base = multiply(base, base);
  }
  return result;
}

}  // namespace reprise::math
