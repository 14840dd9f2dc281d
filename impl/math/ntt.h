// The number-theoretic transform of a size n that is a power of two: from the coefficients of a
// polynomial modulo x^n - s^n to its values on the coset s<w>, where w has order n.
//
//   const auto ntt = Ntt<uint64_t>::negacyclic(Modulus(prime), 4096, isa);
//   ntt.forward(a);     // a[i] becomes a(ntt.point(i)), so products are now word by word
//   ntt.inverse(a);
//
// With s = 1 it is cyclic, modulo x^n - 1, and with s^2 = w negacyclic, modulo x^n + 1. Point i is
// s w^reversed(i), where reversed() mirrors the log2(n) bits of i. Words go in and come out below
// the prime, and nothing branches on one. Both directions are linear, so they work alike on
// integers, on Montgomery's form and on shares. Threads may share a transform.
#pragma once

#include <optional>

#include "math/kernels/butterflies.h"
#include "math/modulus.h"

namespace reprise::math {

// Word is uint64_t, or uint32_t for a prime below 2^30.
template <class Word>
class Ntt {
 public:
  // Each refuses a size that is no power of two, and a modulus without a root of that order.
  static Ntt on_coset(const Modulus& prime, size_t size, uint64_t shift, Isa isa);
  static Ntt cyclic(const Modulus& prime, size_t size, Isa isa) {
    return on_coset(prime, size, 1, isa);
  }
  // `psi` has order 2 * size. By default it is prime.root_of_unity(2 * size).
  static Ntt negacyclic(const Modulus& prime, size_t size, Isa isa,
                        std::optional<uint64_t> psi = {});

  // The same transform by the textbook's loops, which also serve where no kernel does.
  Ntt plain_twin() const { return {prime_, size_, shift_, root_, std::nullopt}; }

  const Modulus& prime() const { return prime_; }
  size_t size() const { return size_; }
  uint64_t point(size_t index) const;

  void forward(std::span<Word> words) const;
  void inverse(std::span<Word> words) const;

 private:
  Ntt(const Modulus& prime, size_t size, uint64_t shift, uint64_t root, std::optional<Isa> isa);

  Modulus prime_;
  size_t size_;
  uint64_t shift_;
  uint64_t root_;
  std::optional<kernels::NttKernel<uint32_t>> small_kernel_;  // for a prime below 2^30
  std::optional<kernels::NttKernel<uint64_t>> kernel_;
  std::vector<uint64_t> forward_;  // the twiddles, if there is no kernel
  std::vector<uint64_t> inverse_;
};

}  // namespace reprise::math
