#include "ot/ristretto.h"

#include <sodium.h>

#include "core/error.h"
#include "core/random.h"

namespace reprise::ot::ristretto {
namespace {

void check(int status) {
  if (status != 0) fail(Fault::kProtocol, "a peer sent an invalid Ristretto point");
}

}  // namespace

Scalar random_scalar(Prg& prg) {
  Uniform wide;
  prg.fill(wide);
  Scalar scalar;
  crypto_core_ristretto255_scalar_reduce(scalar.data(), wide.data());
  sodium_memzero(wide.data(), wide.size());
  return scalar;
}

Point hash_to_point(Bytes message) {
  Uniform digest;
  crypto_hash_sha512(digest.data(), message.data(), message.size());
  Point point;
  crypto_core_ristretto255_from_hash(point.data(), digest.data());
  return point;
}

Point times_generator(const Scalar& scalar) {
  Point product;
  check(crypto_scalarmult_ristretto255_base(product.data(), scalar.data()));
  return product;
}

Point multiply(const Scalar& scalar, const Point& point) {
  Point product;
  check(crypto_scalarmult_ristretto255(product.data(), scalar.data(), point.data()));
  return product;
}

Point select(uint8_t choice, Point if_zero, const Point& if_one) {
  const auto mask = static_cast<uint8_t>(-choice);
  for (size_t i = 0; i < if_zero.size(); ++i) if_zero[i] ^= mask & (if_zero[i] ^ if_one[i]);
  return if_zero;
}

Point add(const Point& a, const Point& b) {
  Point sum;
  check(crypto_core_ristretto255_add(sum.data(), a.data(), b.data()));
  return sum;
}

Point subtract(const Point& a, const Point& b) {
  Point difference;
  check(crypto_core_ristretto255_sub(difference.data(), a.data(), b.data()));
  return difference;
}

}  // namespace reprise::ot::ristretto
