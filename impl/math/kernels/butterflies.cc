// The tree is walked depth first, so that most passes find their words in the first-level cache. A
// pass loads up to eight vectors, takes them through three stages, and stores them. The last one,
// on a leaf of eight neighbouring vectors, goes on to the stages within a vector.
#include "math/kernels/butterflies.h"

#include <array>

#include "math/kernels/butterfly_arithmetic.h"

namespace reprise::math::kernels {
namespace {

constexpr size_t kLeafVectors = 8;

enum class Way { kDown, kUp };

// Calls body<0>(), ..., body<Count - 1>().
template <size_t Count, class Body>
void unrolled(Body body) {
  [&]<size_t... I>(std::index_sequence<I...>) {
    (body.template operator()<I>(), ...);
  }(std::make_index_sequence<Count>());
}

template <class Arithmetic, class Word>
class Walk {
 public:
  Walk(const Arithmetic& arithmetic, const Twiddles<Word>& twiddles, Word* words, size_t size)
      : arithmetic_(arithmetic),
        values_(twiddles.values.data()),
        quotients_(twiddles.quotients.data()),
        words_(words),
        size_(size),
        top_stages_((std::countr_zero(size / kLeaf) - 1) % 3 + 1) {}

  void down() const {
    top_pass<Way::kDown>();
    for (size_t at = 0; at < size_; at += kLeaf) {
      for (size_t length = size_ >> top_stages_; length > kLeaf; length /= 8) {
        if ((at & (length - 1)) == 0) pass<Way::kDown, 3, false>(at, length);
      }
      leaf_down(at);
    }
  }

  void up() const {
    for (size_t end = kLeaf; end <= size_; end += kLeaf) {
      leaf_up(end - kLeaf);
      for (size_t length = 8 * kLeaf; length <= size_ >> top_stages_; length *= 8) {
        if ((end & (length - 1)) == 0) pass<Way::kUp, 3, false>(end - length, length);
      }
    }
    top_pass<Way::kUp>();
  }

 private:
  using L = typename Arithmetic::Lanes;
  static constexpr size_t kWidth = simd::kWidth<L>;
  static constexpr size_t kLeaf = kLeafVectors * kWidth;
  static constexpr size_t kInnerStages = std::countr_zero(kWidth);

  // Lanes of doubles lie in the words bit for bit.
  template <class T>
  static T bits_at(const Word* from) {
    T lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
  }
  static void put(Word* to, L lanes) { std::memcpy(to, &lanes, sizeof lanes); }

  size_t node_of(size_t at, size_t length) const {
    return (size_ + at) >> std::countr_zero(length);
  }

  Twiddle<L> twiddle(size_t node) const {
    using Element = simd::ElementOf<L>;
    return {simd::repeat<L>(bits_at<Element>(values_ + node)),
            simd::repeat<L>(bits_at<Element>(quotients_ + node))};
  }

  // The twiddles from `node` on, each in `Run` neighbouring lanes.
  template <size_t Run>
  Twiddle<L> twiddles_from(size_t node) const {
    const auto spread = [](L lanes) {
      return simd::shuffle<[](size_t i) { return i / Run; }>(lanes, lanes);
    };
    return {spread(bits_at<L>(values_ + node)), spread(bits_at<L>(quotients_ + node))};
  }

  // The stages among whole vectors. twiddle_of(level, i) is for node i on that level below the
  // first.
  template <Way Going, size_t Count, class TwiddleOf>
  void stages(std::array<L, Count>& x, TwiddleOf twiddle_of) const {
    constexpr size_t kStages = std::countr_zero(Count);
    unrolled<kStages>([&]<size_t Step>() {
      constexpr size_t kLevel = Going == Way::kDown ? Step : kStages - 1 - Step;
      constexpr size_t kHalf = Count / 2 >> kLevel;
      unrolled<Count / 2>([&]<size_t I>() {
        constexpr size_t kLow = I / kHalf * 2 * kHalf + I % kHalf;
        const Twiddle<L> t = twiddle_of(kLevel, I / kHalf);
        if constexpr (Going == Way::kDown) {
          arithmetic_.split(x[kLow], x[kLow + kHalf], t, Step == 0 && I == 0);
        } else {
          arithmetic_.merge(x[kLow], x[kLow + kHalf], t, Step == 0 && kStages > 1);
        }
      });
    });
  }

  // The top pass also changes the words' form, and on the way up divides them by the size.
  template <Way Going, size_t Stages, bool IsTop>
  void pass(size_t at, size_t length) const {
    constexpr size_t kCount = size_t{1} << Stages;
    const size_t node = node_of(at, length);
    std::array<Twiddle<L>, kCount> t;
    unrolled<kCount>([&]<size_t I>() {
      constexpr size_t kFirst = std::bit_floor(I);
      t[I] = twiddle(node * kFirst + I - kFirst);
    });
    const size_t stride = length / kCount;
    for (Word *first = words_ + at, *end = first + stride; first != end; first += kWidth) {
      std::array<L, kCount> x;
      unrolled<kCount>([&]<size_t I>() {
        x[I] = bits_at<L>(first + I * stride);
        if constexpr (IsTop && Going == Way::kDown) x[I] = arithmetic_.enter(x[I]);
      });
      stages<Going>(x, [&](size_t level, size_t i) { return t[(size_t{1} << level) + i]; });
      unrolled<kCount>([&]<size_t I>() {
        if constexpr (IsTop && Going == Way::kUp)
          x[I] = arithmetic_.leave(arithmetic_.times(x[I], t[0]));
        put(first + I * stride, x[I]);
      });
    }
  }

  template <Way Going>
  void top_pass() const {
    if (top_stages_ == 1) pass<Going, 1, true>(0, size_);
    if (top_stages_ == 2) pass<Going, 2, true>(0, size_);
    if (top_stages_ == 3) pass<Going, 3, true>(0, size_);
  }

  // Trades the odd runs of x for the even runs of y, so that words Run apart come to face each
  // other.
  template <size_t Run>
  static void trade(L& x, L& y) {
    const L low =
        simd::shuffle<[](size_t i) { return (i & Run) == 0 ? i : kWidth + i - Run; }>(x, y);
    y = simd::shuffle<[](size_t i) { return (i & Run) == 0 ? i + Run : kWidth + i; }>(x, y);
    x = low;
  }

  // After all trades, x has the even words and y the odd ones.
  static void zip(L& x, L& y) {
    const L low = simd::shuffle<[](size_t i) { return i % 2 * kWidth + i / 2; }>(x, y);
    y = simd::shuffle<[](size_t i) { return i % 2 * kWidth + (kWidth + i) / 2; }>(x, y);
    x = low;
  }
  static void unzip(L& x, L& y) {
    const L even = simd::shuffle<[](size_t i) { return 2 * i; }>(x, y);
    y = simd::shuffle<[](size_t i) { return 2 * i + 1; }>(x, y);
    x = even;
  }

  void leaf_down(size_t at) const {
    const size_t node = node_of(at, kLeaf);
    std::array<L, kLeafVectors> x;
    unrolled<kLeafVectors>([&]<size_t I>() { x[I] = bits_at<L>(words_ + at + I * kWidth); });
    stages<Way::kDown>(x, [&](size_t level, size_t i) { return twiddle((node << level) + i); });
    unrolled<kInnerStages>([&]<size_t Step>() {
      constexpr size_t kRun = kWidth / 2 >> Step;
      unrolled<kLeafVectors / 2>([&]<size_t I>() {
        trade<kRun>(x[2 * I], x[2 * I + 1]);
        arithmetic_.split(x[2 * I], x[2 * I + 1],
                          twiddles_from<kRun>((4 * node + I) * (kWidth / kRun)), false);
      });
    });
    unrolled<kLeafVectors / 2>([&]<size_t I>() {
      L low = arithmetic_.leave(x[2 * I]);
      L high = arithmetic_.leave(x[2 * I + 1]);
      if constexpr (kWidth > 1) zip(low, high);
      put(words_ + at + 2 * I * kWidth, low);
      put(words_ + at + (2 * I + 1) * kWidth, high);
    });
  }

  void leaf_up(size_t at) const {
    const size_t node = node_of(at, kLeaf);
    std::array<L, kLeafVectors> x;
    unrolled<kLeafVectors>(
        [&]<size_t I>() { x[I] = arithmetic_.enter(bits_at<L>(words_ + at + I * kWidth)); });
    unrolled<kInnerStages>([&]<size_t Step>() {
      constexpr size_t kRun = size_t{1} << Step;
      unrolled<kLeafVectors / 2>([&]<size_t I>() {
        if constexpr (Step == 0) unzip(x[2 * I], x[2 * I + 1]);
        arithmetic_.merge(x[2 * I], x[2 * I + 1],
                          twiddles_from<kRun>((4 * node + I) * (kWidth / kRun)), Step == 0);
        trade<kRun>(x[2 * I], x[2 * I + 1]);
      });
    });
    stages<Way::kUp>(x, [&](size_t level, size_t i) { return twiddle((node << level) + i); });
    unrolled<kLeafVectors>([&]<size_t I>() { put(words_ + at + I * kWidth, x[I]); });
  }

  Arithmetic arithmetic_;
  const Word* values_;
  const Word* quotients_;
  Word* words_;
  size_t size_;
  int top_stages_;
};

template <class Transform>
void on_halves(Isa isa, uint64_t* words, size_t size, Transform transform) {
  auto* halves = reinterpret_cast<uint32_t*>(words);
  simd::for_each<uint32_t>(
      isa, size, [=]<class L>(size_t i) { simd::store(halves + i, simd::load<L>(words + i)); });
  transform(halves);
  simd::for_each<uint32_t>(isa, size, [=]<class L>(size_t done) {
    const size_t i = size - done - simd::kWidth<L>;
    simd::store(words + i, simd::load<L>(halves + i));
  });
}

}  // namespace

template <class Word>
bool NttKernel<Word>::serves(uint64_t prime, size_t size, Isa isa) {
  return size >= 2 * kLeafVectors * simd::width_on<Word>(isa) &&
         (prime >> 61 == 0 || prime == kGoldilocks);
}

template <class Word>
NttKernel<Word>::NttKernel(uint64_t prime, const std::vector<uint64_t>& forward,
                           const std::vector<uint64_t>& inverse, Isa isa)
    : prime_(prime),
      size_(forward.size()),
      isa_(isa),
      forward_(prepare(forward)),
      inverse_(prepare(inverse)) {}

template <class Word>
bool NttKernel<Word>::uses_reals() const {
  return sizeof(Word) == 8 && isa_ != Isa::kPortable && prime_ >> 50 == 0;
}

template <class Word>
Twiddles<Word> NttKernel<Word>::prepare(const std::vector<uint64_t>& twiddles) const {
  Twiddles<Word> prepared{Buffer<Word>(size_), Buffer<Word>(size_)};
  const auto bits_of = [](double real) { return static_cast<Word>(std::bit_cast<uint64_t>(real)); };
  for (size_t node = 0; node < size_; ++node) {
    const uint64_t t = twiddles[node];
    if (uses_reals()) {
      const auto centred =
          static_cast<double>(static_cast<int64_t>(t > prime_ / 2 ? t - prime_ : t));
      prepared.values[node] = bits_of(centred);
      prepared.quotients[node] = bits_of(centred / static_cast<double>(prime_));
    } else {
      prepared.values[node] = t;
      prepared.quotients[node] = shoup_quotient<Word>(t, prime_);
    }
  }
  return prepared;
}

template <class Word>
template <class Visit>
void NttKernel<Word>::with_arithmetic(Visit visit) const {
  if constexpr (sizeof(Word) == 8) {
    if (prime_ == kGoldilocks) return visit(OnGoldilocks());
    if (uses_reals()) {
      return simd::dispatch_lanes<Word>(isa_, [&]<class L>() {
        if constexpr (simd::kWidth<L> != 1) visit(OnReals<L>(prime_));
      });
    }
  }
  simd::dispatch_lanes<Word>(isa_, [&]<class L>() { visit(OnIntegers<L>(prime_)); });
}

template <class Word>
void NttKernel<Word>::forward(Word* words) const {
  with_arithmetic([&](auto arithmetic) { Walk(arithmetic, forward_, words, size_).down(); });
}

template <class Word>
void NttKernel<Word>::inverse(Word* words) const {
  with_arithmetic([&](auto arithmetic) { Walk(arithmetic, inverse_, words, size_).up(); });
}

template <class Word>
void NttKernel<Word>::forward_wide(uint64_t* words) const {
  if constexpr (sizeof(Word) == 8) {
    forward(words);
  } else {
    on_halves(isa_, words, size_, [this](uint32_t* halves) { forward(halves); });
  }
}

template <class Word>
void NttKernel<Word>::inverse_wide(uint64_t* words) const {
  if constexpr (sizeof(Word) == 8) {
    inverse(words);
  } else {
    on_halves(isa_, words, size_, [this](uint32_t* halves) { inverse(halves); });
  }
}

template class NttKernel<uint32_t>;
template class NttKernel<uint64_t>;

}  // namespace reprise::math::kernels
