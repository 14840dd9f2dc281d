#include "math/wide_products.h"

#include <gmp.h>

#include <algorithm>
#include <array>

#include "simd/lanes.h"

namespace reprise::math {
namespace {

using Factors = ProductKernel::Factors;

constexpr size_t kMostWords = 48;

void multiply_plain(PseudoMersenne prime, Factors factors, uint64_t* out) {
  const auto words = static_cast<mp_size_t>(prime.words());
  std::array<uint64_t, kMostWords> result;
  std::array<uint64_t, 2 * kMostWords> wide;
  std::copy_n(factors[0], words, result.data());
  for (const uint64_t* factor : factors.subspan(1)) {
    mpn_mul_n(wide.data(), result.data(), factor, words);
    if (words == 1) {
      result[0] = mpn_mod_1(wide.data(), 2, (uint64_t{1} << prime.bits) - prime.gamma);
      continue;
    }
    const uint64_t carry = mpn_addmul_1(wide.data(), &wide[words], words, prime.gamma);
    if (mpn_add_1(result.data(), wide.data(), words, carry * prime.gamma) != 0) {
      mpn_add_1(result.data(), result.data(), words, prime.gamma);
    }
  }
  std::copy_n(result.data(), words, out);
}

#ifdef __x86_64__

// Tables outgrow the caches, so each product fetches the next factor, a few lines at a time.
struct Upcoming {
  const uint64_t* block;
  size_t words;

  void fetch_some() {
    for (size_t line = 0; line < 8 && words > 0; ++line) __builtin_prefetch(block + (words -= 8));
  }
};

// The 2N column sums of a times b. Each pass keeps Pass limbs of `a` in registers, and slides a
// window of sums along b.
template <class Unit, size_t N, size_t Pass, class V>
void schoolbook(const V* a, const V* b, V* sums, Upcoming& upcoming) {
  static_assert(N % Pass == 0);
#pragma GCC unroll 64
  for (size_t i = 0; i < N; ++i) sums[i] = V{};
#pragma GCC unroll 1
  for (size_t pass = 0; pass < N / Pass; ++pass, a += Pass, sums += Pass) {
    upcoming.fetch_some();
    asm volatile("" : "+r"(b));  // or GCC hoists all of b out of the passes, and spills
    V held[Pass];
    V window[Pass + 1] = {};
#pragma GCC unroll 16
    for (size_t t = 0; t < Pass; ++t) held[t] = a[t];
#pragma GCC unroll 64
    for (size_t j = 0; j < N; ++j) {
      const V limb = b[j];
#pragma GCC unroll 16
      for (size_t t = 0; t < Pass; ++t) Unit::add_product(window[t], window[t + 1], held[t], limb);
      sums[j] += window[0];
#pragma GCC unroll 16
      for (size_t t = 0; t < Pass; ++t) window[t] = window[t + 1];
      window[Pass] = V{};
    }
#pragma GCC unroll 16
    for (size_t t = 0; t < Pass; ++t) sums[N + t] = window[t];
  }
}

// A unit says how wide a limb is, to a multiple of how many a number is padded, and how to
// multiply.
struct Avx2Unit {
  using V = simd::Lanes<uint64_t, 4>;
  static constexpr size_t kRadix = 28;  // 110 products fit in a lane
  static constexpr size_t kPiece = 14;

  [[gnu::target("avx2")]] static void add_product(V& low, V& /*high*/, const V& a, const V& b) {
    V product = a;
    simd::instructions::multiply_halves(product, b);
    low += product;
    asm("" : "+x"(low));  // or GCC regroups the sums, and spills
  }

  // Karatsuba. A limb grows by a bit at each level, and the multiplier has four to spare.
  template <size_t N>
  [[gnu::noinline, REPRISE_FLATTEN, gnu::target("avx2")]] static void multiply(const V* a,
                                                                               const V* b, V* sums,
                                                                               Upcoming& upcoming) {
    if constexpr (N == kPiece) {
      schoolbook<Avx2Unit, N, N / 2>(a, b, sums, upcoming);
    } else {
      constexpr size_t kHalf = N / 2;
      V a_folded[kHalf];
      V b_folded[kHalf];
      V middle[N];
#pragma GCC unroll 7
      for (size_t i = 0; i < kHalf; ++i) {
        a_folded[i] = a[i] + a[kHalf + i];
        b_folded[i] = b[i] + b[kHalf + i];
      }
      multiply<kHalf>(a, b, sums, upcoming);
      multiply<kHalf>(a + kHalf, b + kHalf, sums + N, upcoming);
      multiply<kHalf>(a_folded, b_folded, middle, upcoming);
#pragma GCC unroll 7
      for (size_t i = 0; i < kHalf; ++i) {
        const V overlap = sums[kHalf + i] - sums[N + i];
        sums[kHalf + i] = middle[i] - sums[i] + overlap;
        sums[N + i] = middle[kHalf + i] - sums[N + kHalf + i] - overlap;
      }
    }
  }
};

struct IfmaUnit {
  using V = simd::Lanes<uint64_t, 8>;
  static constexpr size_t kRadix = 52;
  static constexpr size_t kPiece = 10;

  [[gnu::target("avx512f,avx512ifma")]] static void add_product(V& low, V& high, const V& a,
                                                                const V& b) {
    simd::instructions::add_product_52(low, high, a, b);
  }

  template <size_t N>
  static void multiply(const V* a, const V* b, V* sums, Upcoming& upcoming) {
    schoolbook<IfmaUnit, N, kPiece>(a, b, sums, upcoming);
  }
};

// Between calls, every limb is below 2^kRadix and the number is below 2^(Bits + 1).
template <class Unit, size_t Bits>
class Residues {
  using V = typename Unit::V;
  static constexpr size_t kLanes = sizeof(V) / 8;
  static constexpr size_t kWords = Bits / 64;
  static constexpr size_t kRadix = Unit::kRadix;
  static constexpr size_t kLimbs = divide_up(Bits, kRadix);
  static constexpr size_t kPadded = divide_up(kLimbs, Unit::kPiece) * Unit::kPiece;
  static constexpr size_t kTopBits = Bits - (kLimbs - 1) * kRadix;
  static constexpr uint64_t kMask = (uint64_t{1} << kRadix) - 1;
  static constexpr uint64_t kTopMask = (uint64_t{1} << kTopBits) - 1;
  static_assert(kTopBits < kRadix);

 public:
  static void product(uint64_t gamma, Factors factors, uint64_t* out) {
    const V gammas = V{} + gamma;
    Residues result;
    Residues factor;
    for (size_t i = 0; i < factors.size(); ++i) {
      (i == 0 ? result : factor).unpack(factors[i]);
      if (i > 0) result.multiply(factor, gammas, factors[std::min(i + 1, factors.size() - 1)]);
    }
    // A number from 2^Bits up is barely so, and one more fold brings it below.
    result.fold(gammas);
    result.pack(out);
  }

 private:
  void unpack(const uint64_t* block) {
    const auto word = [&](size_t w) { return simd::Vector<sizeof(V)>::load(block + w * kLanes); };
#pragma GCC unroll 128
    for (size_t i = 0; i < kLimbs; ++i) {
      const size_t w = i * kRadix / 64;
      const size_t shift = i * kRadix % 64;
      V limb = word(w).words >> shift;
      if (shift + kRadix > 64 && w + 1 < kWords) limb |= word(w + 1).words << (64 - shift);
      limbs_[i] = limb & kMask;
    }
    for (size_t i = kLimbs; i < kPadded; ++i) limbs_[i] = V{};
  }

  void pack(uint64_t* block) const {
#pragma GCC unroll 48
    for (size_t w = 0; w < kWords; ++w) {
      size_t i = w * 64 / kRadix;
      V word = limbs_[i] >> (w * 64 - i * kRadix);
      while (++i * kRadix < (w + 1) * 64) word |= limbs_[i] << (i * kRadix - w * 64);
      simd::Vector<sizeof(V)>(word).store(block + w * kLanes);
    }
  }

  void multiply(const Residues& other, const V& gamma, const uint64_t* next_block) {
    Upcoming upcoming{next_block, kWords * kLanes};
    V wide[2 * kPadded];
    Unit::template multiply<kPadded>(limbs_, other.limbs_, wide, upcoming);
    reduce(wide, gamma);
  }

  // 2^Bits = gamma. The low limbs keep their carries until the fold.
  void reduce(const V* wide, const V& gamma) {
    V carry = wide[kLimbs - 1] >> kRadix;
    V below = wide[kLimbs - 1] & kMask;
    V high{};
#pragma GCC unroll 10
    for (size_t i = 0; i < kLimbs; ++i) {
      const V sum = wide[kLimbs + i] + carry;
      carry = sum >> kRadix;
      const V excess = (below >> kTopBits | sum << (kRadix - kTopBits)) & kMask;
      below = sum & kMask;
      V low = high + (i + 1 < kLimbs ? wide[i] : wide[i] & kTopMask);
      high = V{};
      Unit::add_product(low, high, excess, gamma);
      limbs_[i] = low;
    }
    limbs_[kLimbs - 1] += (high << kRadix) + (limbs_[kLimbs - 2] >> kRadix);
    limbs_[kLimbs - 2] &= kMask;
    fold(gamma);
  }

  void fold(const V& gamma) {
    V carry = simd::multiply_halves<V>(limbs_[kLimbs - 1] >> kTopBits, gamma);
    limbs_[kLimbs - 1] &= kTopMask;
#pragma GCC unroll 10
    for (size_t i = 0; i < kLimbs; ++i) {
      const V sum = limbs_[i] + carry;
      limbs_[i] = sum & kMask;
      carry = sum >> kRadix;
    }
  }

  V limbs_[kPadded];
};

template <size_t Bits>
[[REPRISE_FLATTEN, gnu::target("avx2")]] void multiply_avx2(PseudoMersenne prime, Factors factors,
                                                            uint64_t* out) {
  Residues<Avx2Unit, Bits>::product(prime.gamma, factors, out);
}

template <size_t Bits>
[[REPRISE_FLATTEN, gnu::target("avx512f,avx512ifma")]] void multiply_ifma(PseudoMersenne prime,
                                                                          Factors factors,
                                                                          uint64_t* out) {
  Residues<IfmaUnit, Bits>::product(prime.gamma, factors, out);
}

#endif

}  // namespace

ProductKernel plain_product_kernel() { return {1, 1, multiply_plain}; }

ProductKernel product_kernel([[maybe_unused]] PseudoMersenne prime, [[maybe_unused]] Isa isa) {
#ifdef __x86_64__
  if (prime.words() > 1 && isa != Isa::kPortable) {
    const bool small = prime.bits == 1536;
    if (isa == Isa::kAvx512 && __builtin_cpu_supports("avx512ifma")) {
      return {8, 3, small ? multiply_ifma<1536> : multiply_ifma<3072>};
    }
    return {4, 3, small ? multiply_avx2<1536> : multiply_avx2<3072>};
  }
#endif
  return plain_product_kernel();
}

}  // namespace reprise::math
