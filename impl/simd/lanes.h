// Arithmetic on several words at once. A kernel is written once, for any number of lanes:
//
//   simd::for_each<uint32_t>(isa, count, [=]<class L>(size_t i) {
//     simd::store(out + i, simd::load<L>(a + i) + simd::load<L>(b + i));
//   });
//
// L has the operators of its element. With one lane it is that element itself, and this form is the
// kernel's plain twin: it serves the portable tier, and whatever does not fill a vector. Nothing
// here branches on a lane.
#pragma once

#include <type_traits>
#include <utility>

#include "simd/instructions.h"
#include "simd/vector.h"

namespace reprise::simd {

template <class T, size_t Count>
struct LanesOf {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops a dependent vector_size from an alias.
  typedef T Type __attribute__((vector_size(Count * sizeof(T))));
};

template <class T>
struct LanesOf<T, 1> {
  using Type = T;
};

template <class T, size_t Count>
using Lanes = typename LanesOf<T, Count>::Type;

template <class L>
auto first_lane(const L& lanes) {
  if constexpr (std::is_arithmetic_v<L>) {
    return lanes;
  } else {
    return lanes[0];
  }
}

template <class L>
using ElementOf = decltype(first_lane(L{}));

template <class L>
// NOLINTNEXTLINE(bugprone-sizeof-expression): one lane is its own element.
constexpr size_t kWidth = sizeof(L) / sizeof(ElementOf<L>);

// How many lanes of T a tier has.
template <class T>
constexpr size_t width_on(Isa isa) {
  return isa == Isa::kPortable ? 1 : (isa == Isa::kAvx512 ? 64 : 32) / sizeof(T);
}

// Calls kernel<L>() with the tier's lanes of T.
template <class T, class Kernel>
void dispatch_lanes(Isa isa, Kernel kernel) {
  dispatch(isa, [&]<class V>() {
    kernel.template operator()<Lanes<T, V::kBytes == 16 ? 1 : V::kBytes / sizeof(T)>>();
  });
}

// Calls kernel<L>(i) for the elements from i on, until `count` are covered.
template <class T, class Kernel>
void for_each(Isa isa, size_t count, Kernel kernel) {
  dispatch_lanes<T>(isa, [&]<class L>() {
    const Kernel local = kernel;  // its stores cannot alias a local's captures
    const size_t end = count;
    size_t i = 0;
    for (; i + kWidth<L> <= end; i += kWidth<L>) local.template operator()<L>(i);
    for (; i < end; ++i) local.template operator()<T>(i);
  });
}

// Lane i of the result is lane Source(i) of a and b, end to end.
template <auto Source, class L>
L shuffle(L a, L b) {
  return [&]<size_t... I>(std::index_sequence<I...>) -> L {
    return __builtin_shufflevector(a, b, Source(I)...);
  }(std::make_index_sequence<kWidth<L>>());
}

// Lanes of 32 bits may lie in memory as words of 64, if their values fit.
template <class L, class Word>
L load(const Word* from) {
  constexpr bool kNarrows = sizeof(Word) == 2 * sizeof(ElementOf<L>);
  L low;
  std::memcpy(&low, from, sizeof low);
  if constexpr (kNarrows && kWidth<L> != 1) {
    L high;
    std::memcpy(&high, from + kWidth<L> / 2, sizeof high);
    return shuffle<[](size_t i) { return 2 * i; }>(low, high);
  }
  return low;
}

template <class L, class Word>
void store(Word* to, L lanes) {
  if constexpr (sizeof(Word) == sizeof(ElementOf<L>)) {
    std::memcpy(to, &lanes, sizeof lanes);
  } else if constexpr (kWidth<L> == 1) {
    const Word word = lanes;
    std::memcpy(to, &word, sizeof word);
  } else {
    constexpr size_t kAll = kWidth<L>;
    const L low = shuffle<[](size_t i) { return i % 2 * kAll + i / 2; }>(lanes, L{});
    const L high = shuffle<[](size_t i) { return i % 2 * kAll + (kAll + i) / 2; }>(lanes, L{});
    std::memcpy(to, &low, sizeof low);
    std::memcpy(to + kAll / 2, &high, sizeof high);
  }
}

template <class L>
L repeat(ElementOf<L> value) {
  L all;
  instructions::fill(all, value);
  return L{all};  // a copy: where it does not inline, GCC aligns a result to only 16 bytes
}

// From below 2 * bound to below bound, which is at most half of the element's range.
template <class L>
L reduced(L x, L bound) {
  instructions::reduce(x, bound);
  return x;
}

// The upper half of each product of 32-bit lanes, or of one 64-bit word.
template <class L>
L high_product(L a, L b) {
  instructions::multiply_high(a, b);
  return a;
}

// The whole products of the lower halves of 64-bit lanes.
template <class L>
L multiply_halves(L a, L b) {
  instructions::multiply_halves(a, b);
  return a;
}

// a * b + c for doubles, rounded once.
template <class L>
L fused(L a, L b, L c) {
  instructions::add_product(c, a, b);
  return c;
}

}  // namespace reprise::simd
