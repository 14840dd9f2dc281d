// The prime-order group Ristretto255, on libsodium.
#pragma once

#include <array>

#include "core/bytes.h"
#include "core/random.h"

namespace reprise::ot::ristretto {

using Point = std::array<uint8_t, 32>;
using Scalar = std::array<uint8_t, 32>;
using Uniform = std::array<uint8_t, 64>;

Scalar random_scalar(Prg& prg);

// Nobody knows its logarithm.
Point hash_to_point(Bytes message);
Point times_generator(const Scalar& scalar);
// Without a branch. The choice is 0 or 1.
Point select(uint8_t choice, Point if_zero, const Point& if_one);

// Only a peer can supply bytes that are no point, or the identity to multiply: a protocol fault.
Point multiply(const Scalar& scalar, const Point& point);
Point add(const Point& a, const Point& b);
Point subtract(const Point& a, const Point& b);

}  // namespace reprise::ot::ristretto
