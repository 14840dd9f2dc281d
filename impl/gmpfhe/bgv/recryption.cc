#include "gmpfhe/bgv/recryption.h"

#include <algorithm>
#include <cmath>

namespace reprise::gmpfhe::bgv {
namespace {

// Modulo 256, a coefficient is 128 times its bit plus an error, which must stay below 64. Rounding
// gives it a deviation of at most sqrt(2^3 * 65 / 12) = 6.6, and this capacity keeps the old
// noise's part below 4. That leaves about nine deviations.
constexpr double kBitsToRecrypt = 6;
constexpr size_t kMostAxes = 3;
constexpr int64_t kBabySteps = 4;

// On a prime's axis the transform is circulant, so each diagonal is one value in every slot.
template <class Diagonal>
LinearMap circulant(const Slots& slots, size_t axis, int64_t plain_modulus, Diagonal diagonal) {
  const Dimension& dimension = slots.dimensions()[axis];
  const auto moving = [&](int64_t by) { return slots.ring().power(dimension.generator, by); };
  LinearMap map;
  for (int64_t k = 0; k < static_cast<int64_t>(dimension.size); ++k) {
    map.add({slots.uniform_constant(diagonal(k), plain_modulus), moving(k % kBabySteps),
             moving(k - k % kBabySteps)});
  }
  return map;
}

// The diagonal of a matrix on the leading dimension that takes from `offset` further along. That
// dimension need not wrap, so the diagonals do not either.
template <class Entry>
Constant leading_diagonal(const Slots& slots, int64_t offset, int64_t plain_modulus, Entry entry) {
  std::vector<Slot> column(slots.dimensions()[0].size);
  for (size_t to = 0; to < column.size(); ++to) {
    if (const size_t from = to + offset; from < column.size()) column[to] = entry(to, from);
  }
  return slots.leading_constant(column, plain_modulus);
}

}  // namespace

Recryption::Recryption(const Slots& slots) : slots_(&slots) {
  const Cyclotomic& ring = slots.ring();
  const auto is_prime = [](const Axis& axis) { return axis.prime == axis.modulus; };
  if (ring.axes().size() > kMostAxes ||
      !std::all_of(ring.axes().begin(), ring.axes().end(), is_prime) || !slots.is_product()) {
    fail(Fault::kUsage,
         "recryption needs an m of up to three different primes, modulo one of which 2 has the "
         "same order as modulo m; {} is not one",
         ring.m());
  }
  for (size_t axis = 1; axis < ring.axes().size(); ++axis) {
    to_coefficients_.push_back(circulant(slots, axis, kPlainModulus,
                                         [&](size_t k) { return slots.backward(axis, 0, k); }));
    to_values_.push_back(
        circulant(slots, axis, 2, [&](size_t k) { return slots.forward(axis, k, 0); }));
  }

  // Coordinate z of ciphertext n holds the leading axis's coefficient n * size + z.
  const Dimension& leading = slots.dimensions()[0];
  const auto size = static_cast<int64_t>(leading.size);
  for (size_t n = 0; n < ring.order_of_two(); ++n) {
    for (int64_t offset = 1 - size; offset < size; ++offset) {
      const Automorphism moving = ring.power(leading.generator, offset);
      const auto backward = [&](size_t to, size_t from) {
        return slots.backward(0, n * size + to, from);
      };
      const auto forward = [&](size_t to, size_t from) {
        return slots.forward(0, n * size + from, to);
      };
      unpack_.add({.constant = leading_diagonal(slots, offset, kPlainModulus, backward),
                   .baby = moving,
                   .output = n});
      repack_.add(
          {.constant = leading_diagonal(slots, offset, 2, forward), .giant = moving, .input = n});
    }
  }
}

Ciphertext Recryption::shrink(Evaluator& evaluator, const Ciphertext& ciphertext) {
  if (evaluator.chain().parameters().plain_modulus != kPlainModulus ||
      ciphertext.plain_modulus != 2) {
    fail(Fault::kUsage, "recryption takes plaintexts modulo 2, and keys for plaintexts modulo {}",
         kPlainModulus);
  }
  Ciphertext small = evaluator.smallest(evaluator.under_recryption_secret(ciphertext));
  if (small.capacity() < kBitsToRecrypt) {
    throw TooNoisy("too few levels: a ciphertext is too noisy to be recrypted");
  }
  return small;
}

void Recryption::require_recryptable(Evaluator& evaluator, const Ciphertext& ciphertext) {
  shrink(evaluator, ciphertext.outline());
}

// Halving modulo q moves the plaintext from the lowest bit to q / 2, where scaling keeps it. Adding
// a quarter of the modulus makes the top bit round rather than truncate.
Ciphertext Recryption::decrypt_under_encryption(Evaluator& evaluator,
                                                const Ciphertext& small) const {
  const Chain& chain = evaluator.chain();
  const auto scaled = [&](size_t part, int64_t offset) {
    // The bound does not depend on the ciphertext, so that a rehearsal is exact.
    Constant constant{{}, kPlainModulus, NoiseModel(chain).uniform_constant(kPlainModulus)};
    if (small.is_outline()) return constant;
    Polynomial halved = small.parts[part];
    halved.divide(2);
    const Limb coefficients = halved.coefficients(0);
    for (const double coefficient : coefficients.first(chain.degree())) {
      const double rounded = std::round(coefficient * kPlainModulus / chain.prime(0).as_double());
      constant.coefficients.push_back(
          std::remainder(rounded + static_cast<double>(offset), kPlainModulus));
    }
    constant.norm = std::max(constant.norm, slots_->ring().canonical_norm(constant.coefficients));
    return constant;
  };
  std::optional<Ciphertext> phase;
  evaluator.add_product(phase, evaluator.recryption_secret(small.is_outline()), scaled(1, 0));
  evaluator.add_constant(*phase, scaled(0, kPlainModulus / 4));
  return std::move(*phase);
}

Ciphertext Recryption::recrypt(Evaluator& evaluator, const Ciphertext& ciphertext) const {
  // Steps 1 and 2: u = c0 + c1 Enc(s) = 128 m + error, modulo 256
  Ciphertext packed = decrypt_under_encryption(evaluator, shrink(evaluator, ciphertext));
  // Steps 3 and 4: u's coefficients go into slots, and each becomes its top bit.
  for (const LinearMap& map : to_coefficients_) packed = map.apply(evaluator, packed);

  std::vector<Ciphertext> bits;
  unpack_.apply(evaluator, {&packed, 1}, slots_->field().degree(), [&](Ciphertext part) {
    bits.push_back(
        evaluator.settled(extract_top_bit(evaluator, trace(evaluator, std::move(part)))));
  });

  // With one modulus for all, the products need no scaling.
  PrimeSet primes = 0;
  for (const Ciphertext& each : bits) primes |= each.primes;
  for (Ciphertext& each : bits) each = evaluator.switched(each, primes);
  // Step 5
  packed = std::move(repack_.apply(evaluator, bits, 1)[0]);
  for (const LinearMap& map : to_values_) packed = map.apply(evaluator, packed);
  return packed;
}

// If x is a bit modulo 2^j, then x^2 is that bit modulo 2^(j + 1). So squaring lifts each digit far
// enough to be taken off the next.
Ciphertext extract_top_bit(Evaluator& evaluator, const Ciphertext& integers) {
  std::vector<Ciphertext> digits = {integers};
  while (digits.back().plain_modulus > 2) {
    Ciphertext rest = integers;
    for (Ciphertext& digit : digits) {
      digit = evaluator.multiply(digit, digit);
      evaluator.add(rest, digit, -1);
      evaluator.halve(rest);
    }
    digits.push_back(std::move(rest));
  }
  return std::move(digits.back());
}

}  // namespace reprise::gmpfhe::bgv
