// Kernels written once for every vector width, and compiled once for each tier.
//
//   simd::dispatch(isa, [&]<class V>() { ... });
//
// The body is inlined into a function that carries the tier's instruction set, so nothing outside
// it is built for a CPU that the machine may lack.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "simd/tiers.h"

// Clang would flatten only one level. The calls below it would then return vectors in other
// registers than their inlined caller expects. Its own inliner sees that danger, and may leave a
// kernel slow, but right.
#ifdef __clang__
#define REPRISE_FLATTEN
#else
#define REPRISE_FLATTEN gnu::flatten
#endif

namespace reprise::simd {

template <size_t Size>
struct Vector {
  static constexpr size_t kBytes = Size;
  // NOLINTBEGIN(modernize-use-using): GCC drops a dependent vector_size from an alias.
  typedef uint64_t Words __attribute__((vector_size(Size)));
  typedef uint8_t Octets __attribute__((vector_size(Size)));
  // NOLINTEND(modernize-use-using)

  Words words;

  // Spelled out, since GCC would copy a plain aggregate through the general registers.
  Vector() = default;
  Vector(const Words& from) : words(from) {}
  Vector(const Vector& other) : words(other.words) {}
  Vector& operator=(const Vector& other) {
    words = other.words;
    return *this;
  }

  static Vector load(const void* from) {
    Words loaded;
    std::memcpy(&loaded, from, Size);
    return {loaded};
  }
  void store(void* to) const {
    const Words stored = words;
    std::memcpy(to, &stored, Size);
  }

  friend Vector operator^(const Vector& a, const Vector& b) { return {a.words ^ b.words}; }
  friend Vector operator&(const Vector& a, const Vector& b) { return {a.words & b.words}; }
  friend Vector operator~(const Vector& a) { return {~a.words}; }
};

template <class Kernel>
[[REPRISE_FLATTEN]] void run_portable(Kernel& kernel) {
  kernel.template operator()<Vector<16>>();
}

#ifdef __x86_64__
template <class Kernel>
[[REPRISE_FLATTEN, gnu::target("avx2,fma")]] void run_avx2(Kernel& kernel) {
  kernel.template operator()<Vector<32>>();
}

template <class Kernel>
[[REPRISE_FLATTEN, gnu::target("avx512f,avx512bw,avx512dq,avx512vl")]] void run_avx512(
    Kernel& kernel) {
  kernel.template operator()<Vector<64>>();
}
#endif

template <class Kernel>
void dispatch([[maybe_unused]] Isa isa, Kernel kernel) {
#ifdef __x86_64__
  if (isa == Isa::kAvx512) return run_avx512(kernel);
  if (isa != Isa::kPortable) return run_avx2(kernel);
#endif
  run_portable(kernel);
}

}  // namespace reprise::simd
