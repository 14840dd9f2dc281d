// The NTT in vectors. ntt.cc has the tree that it walks, and the plain twin.
#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "simd/tiers.h"

namespace reprise::math::kernels {

// Twiddle k in the form that the arithmetic takes, and beside it its quotient by the prime.
template <class Word>
struct Twiddles {
  Buffer<Word> values;
  Buffer<Word> quotients;
};

template <class Word>
class NttKernel {
 public:
  // There is none for a few words, nor for most primes of over 61 bits.
  static bool serves(uint64_t prime, size_t size, Isa isa);

  // Takes the twiddles by node. Entry 0 of the inverse ones is the factor that ends the transform.
  NttKernel(uint64_t prime, const std::vector<uint64_t>& forward,
            const std::vector<uint64_t>& inverse, Isa isa);

  void forward(Word* words) const;
  void inverse(Word* words) const;

  // The same on words of 64 bits. A kernel on 32 packs them into their first half, and back.
  void forward_wide(uint64_t* words) const;
  void inverse_wide(uint64_t* words) const;

 private:
  bool uses_reals() const;
  Twiddles<Word> prepare(const std::vector<uint64_t>& twiddles) const;
  template <class Visit>
  void with_arithmetic(Visit visit) const;

  uint64_t prime_;
  size_t size_;
  Isa isa_;
  Twiddles<Word> forward_;
  Twiddles<Word> inverse_;
};

}  // namespace reprise::math::kernels
