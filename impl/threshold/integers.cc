#include "threshold/integers.h"

#include <cmath>

#include "threshold/fields.h"

namespace reprise::threshold {
namespace {

// A comparison leaks 2^-64, so that millions of them stay below 2^-40.
constexpr size_t kMaskBits = 64;

// The Ring-LWE prime, less one, is kTopDigit * 2^kLowBits.
constexpr size_t kLowBits = 51;
constexpr size_t kTopBits = 5;
constexpr uint64_t kTopDigit = LweField::kPrime >> kLowBits;

std::vector<uint64_t> plus(std::vector<uint64_t> words, uint64_t addend) {
  for (uint64_t& word : words) word += addend;
  return words;
}

// (minuend - mask) mod 2^width, for public minuends.
template <class F>
Shares<F> difference(ShamirMpc<F>& mpc, std::vector<uint64_t> minuends, const SharedBits<F>& mask,
                     size_t width) {
  const uint64_t modulus = uint64_t{1} << width;
  for (uint64_t& word : minuends) word %= modulus;
  const SharedBits<F> low(mask.data(), mask.data() + width);
  const Shares<F> borrows = F::of(1) - SharedIntegers<F>::is_below(mpc, low, plus(minuends, 1));
  return elements_of<F>(minuends) - value_of(low) + F::of(modulus) * borrows;
}

}  // namespace

// With u = a xor b = a + b - 2ab:  sum = u xor carry,  and the next carry is ab + u * carry.
template <class F>
SharedBits<F> SharedIntegers<F>::add(ShamirMpc<F>& mpc, const SharedBits<F>& a,
                                     const SharedBits<F>& b) {
  std::vector<Products<F>> gates;
  gates.reserve(a.size());
  for (size_t i = 0; i < a.size(); ++i) gates.push_back(a[i] * b[i]);
  const SharedBits<F> both = mpc.multiply_all(gates);

  SharedBits<F> sum;
  Shares<F> carry(a.front().size());
  for (size_t i = 0; i < a.size(); ++i) {
    const Shares<F> just_one = a[i] + b[i] - both[i] - both[i];
    const Shares<F> passed_on = i == 0 ? carry : mpc.multiply(just_one * carry);
    sum.push_back(just_one + carry - passed_on - passed_on);
    carry = both[i] + passed_on;
  }
  sum.push_back(carry);
  return sum;
}

// A tree over runs of bits, each known to be below the bound's run, equal to it, or neither.
template <class F>
Shares<F> SharedIntegers<F>::is_below(ShamirMpc<F>& mpc, const SharedBits<F>& bits,
                                      std::span<const uint64_t> bounds) {
  const F one = F::of(1);
  SharedBits<F> below(bits.size(), Shares<F>(bounds.size()));
  SharedBits<F> equal = bits;
  for (size_t i = 0; i < bits.size(); ++i) {
    for (size_t lane = 0; lane < bounds.size(); ++lane) {
      ((bounds[lane] >> i & 1) != 0 ? below : equal)[i][lane] = one - bits[i][lane];
    }
  }
  while (below.size() > 1) {
    const size_t pairs = below.size() / 2;
    std::vector<Products<F>> gates;
    gates.reserve(2 * pairs);
    // below = below_high + equal_high * below_low,  equal = equal_high * equal_low
    for (size_t i = 0; i < pairs; ++i) gates.push_back(equal[2 * i + 1] * below[2 * i]);
    // Nothing asks whether the lowest run is equal.
    for (size_t i = 1; i < pairs; ++i) gates.push_back(equal[2 * i + 1] * equal[2 * i]);
    SharedBits<F> products = mpc.multiply_all(gates);
    for (size_t i = 0; i < pairs; ++i) {
      below[i] = std::move(products[i]) + below[2 * i + 1];
      if (i > 0) equal[i] = std::move(products[pairs + i - 1]);
    }
    for (SharedBits<F>* runs : {&below, &equal}) {
      runs->erase(runs->begin() + static_cast<ptrdiff_t>(pairs),
                  runs->begin() + static_cast<ptrdiff_t>(2 * pairs));
    }
  }
  for (size_t lane = 0; lane < bounds.size(); ++lane) {
    if (bounds[lane] >> bits.size() != 0) below[0][lane] = one;
  }
  return below[0];
}

template <class F>
Shares<F> SharedIntegers<F>::is_less(ShamirMpc<F>& mpc, const Shares<F>& a, const Shares<F>& b,
                                     size_t width) {
  if constexpr (std::is_same_v<F, LweField>) {
    // Nishide and Ohta: twice a negative number wraps around the odd prime.
    return remainder(mpc, F::of(2) * (a - b), 1);
  } else {
    // Catrina and de Hoogh: a - b differs from its remainder by 2^width just if it is negative.
    const F modulus = F::of(uint64_t{1} << width);
    const SharedBits<F> mask = mpc.random_bits(width + 1 + kMaskBits, a.size());
    const Values<F> masked = mpc.open(a - b + modulus + value_of(mask));
    return modulus.inverse() * (difference(mpc, low_words(masked), mask, width) - (a - b));
  }
}

SharedBits<LweField> random_below_prime(ShamirMpc<LweField>& mpc, size_t lanes) {
  // Only the top digit needs rejection. So many are drawn that a second pass has a chance below
  // 2^-40, and traffic does not vary.
  const size_t draws = 2 * lanes + 10 * static_cast<size_t>(std::sqrt(lanes)) + 30;
  SharedBits<LweField> bits = mpc.random_bits(kLowBits, lanes);
  bits.resize(kLowBits + kTopBits);
  while (bits.back().size() < lanes) {
    const SharedBits<LweField> digits = mpc.random_bits(kTopBits, draws);
    const std::vector<uint64_t> fits = low_words(mpc.open(
        SharedIntegers<LweField>::is_below(mpc, digits, std::vector<uint64_t>(draws, kTopDigit))));
    for (size_t draw = 0; draw < draws && bits.back().size() < lanes; ++draw) {
      if (fits[draw] == 0) continue;
      for (size_t i = 0; i < kTopBits; ++i) bits[kLowBits + i].push_back(digits[i][draw]);
    }
  }
  return bits;
}

// Opens c = x + r mod p. Then x = c - r if r <= c, and c + p - r otherwise.
Shares<LweField> remainder(ShamirMpc<LweField>& mpc, const Shares<LweField>& shares, size_t width) {
  const SharedBits<LweField> mask = random_below_prime(mpc, shares.size());
  const std::vector<uint64_t> masked = low_words(mpc.open(shares + value_of(mask)));
  // The integer is masked - mask, or masked + p - mask if the sum wrapped around.
  const Shares<LweField> unwrapped = SharedIntegers<LweField>::is_below(mpc, mask, plus(masked, 1));
  const Shares<LweField> if_not = difference(mpc, masked, mask, width);
  const Shares<LweField> if_so = difference(mpc, plus(masked, LweField::kPrime), mask, width);
  return if_so + mpc.multiply(unwrapped * (if_not - if_so));
}

template struct SharedIntegers<LweField>;
template struct SharedIntegers<BaseField>;
template struct SharedIntegers<ScalarField>;

}  // namespace reprise::threshold
