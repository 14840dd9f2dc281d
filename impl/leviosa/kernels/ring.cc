#include "leviosa/kernels/ring.h"

#include <algorithm>

#include "simd/lanes.h"

namespace reprise::leviosa {
namespace {

template <class L>
L ones_in_each_byte(L x) {
  x -= x >> 1 & 0x55555555;
  x = (x & 0x33333333) + (x >> 2 & 0x33333333);
  return (x + (x >> 4)) & 0x0f0f0f0f;
}

constexpr unsigned kGuardBits = 9;
constexpr size_t kPackedLanes = 16;  // a part of the format, on every tier

// Where a lane's first word is, if each lane has `run` of them.
size_t start_of(size_t lane, size_t run) {
  return lane / kPackedLanes * kPackedLanes * run + lane % kPackedLanes;
}

}  // namespace

void sample_ternary(Isa isa, Prg& coins, Residues out) {
  coins.fill(mutable_bytes_of(out));
  simd::for_each<uint32_t>(isa, out.size(), [words = out.data()]<class L>(size_t i) {
    simd::store(words + i, simd::high_product(simd::load<L>(words + i), simd::repeat<L>(3)));
  });
}

void sample_error(Isa isa, Prg& coins, Residues scratch, Residues out) {
  coins.fill(mutable_bytes_of(scratch));
  coins.fill(mutable_bytes_of(out));
  simd::for_each<uint32_t>(
      isa, out.size(), [more = scratch.data(), words = out.data()]<class L>(size_t i) {
        constexpr uint32_t kUnused = 32 - kErrorBias;
        const L counts = ones_in_each_byte<L>(simd::load<L>(words + i) >> kUnused) +
                         ones_in_each_byte<L>(simd::load<L>(more + i) >> kUnused);
        simd::store(words + i, counts * 0x01010101 >> 24);
      });
}

Fractions::Fractions(Isa isa, size_t degree, unsigned bits)
    : isa_(isa),
      degree_(degree),
      bits_(bits),
      places_(divide_up(bits + kGuardBits, kDigitBits)),
      digits_(places_ * degree) {}

unsigned Fractions::bits_of(size_t digit) const {
  return std::min(kDigitBits, bits_ - static_cast<unsigned>(digit) * kDigitBits);
}

// It starts at half of the last bit, so that truncating rounds.
void Fractions::clear() {
  std::fill(digits_.begin(), digits_.end(), 0);
  std::fill_n(&digits_[bits_ / kDigitBits * degree_], degree_,
              1U << (kDigitBits - 1 - bits_ % kDigitBits));
}

// Long division. A digit may be one too small, which the next makes up for: the rest stays below
// 2p.
void Fractions::add(ConstResidues numerators, uint32_t prime) {
  const auto reciprocal = static_cast<uint32_t>((uint64_t{1} << (32 + kDigitBits)) / prime);
  simd::for_each<uint32_t>(
      isa_, degree_,
      [=, sums = digits_.data(), step = degree_, places = places_]<class L>(size_t i) {
        L rest = simd::load<L>(numerators.data() + i);
        for (size_t at = i; at < places * step; at += step) {
          const L digit = simd::high_product(rest, simd::repeat<L>(reciprocal));
          rest = (rest << kDigitBits) - digit * prime;
          simd::store(sums + at, simd::load<L>(sums + at) + digit);
        }
      });
}

void Fractions::round() {
  const size_t last = digit_count() - 1;
  const unsigned dropped = kDigitBits - bits_of(last);
  simd::for_each<uint32_t>(
      isa_, degree_,
      [=, sums = digits_.data(), step = degree_, places = places_]<class L>(size_t i) {
        L carry{};
        for (size_t place = places; place-- > 0;) {
          const L sum = simd::load<L>(sums + place * step + i) + carry;
          const L digit = sum & ((1U << kDigitBits) - 1);
          simd::store(sums + place * step + i, L(digit >> (place == last ? dropped : 0)));
          carry = sum >> kDigitBits;
        }
      });
}

void pack_lanes(Isa isa, ConstResidues words, unsigned bits, MutableBytes out) {
  simd::for_each<uint32_t>(isa, words.size() / 32, [=]<class L>(size_t lane) {
    const uint32_t* from = words.data() + start_of(lane, 32);
    uint32_t* to = reinterpret_cast<uint32_t*>(out.data()) + start_of(lane, bits);
    L pending{};
    for (unsigned i = 0, filled = 0; i < 32; ++i) {
      const L word = simd::load<L>(from + i * kPackedLanes);
      pending |= word << filled;
      filled += bits;
      if (filled >= 32) {
        simd::store(to, pending);
        to += kPackedLanes;
        filled -= 32;
        pending = word >> (bits - filled);
      }
    }
  });
}

void unpack_lanes(Isa isa, Bytes packed, unsigned bits, Residues out) {
  simd::for_each<uint32_t>(isa, out.size() / 32, [=]<class L>(size_t lane) {
    const uint32_t* from = reinterpret_cast<const uint32_t*>(packed.data()) + start_of(lane, bits);
    uint32_t* to = out.data() + start_of(lane, 32);
    for (unsigned i = 0; i < 32; ++i) {
      const uint32_t* at = from + i * bits / 32 * kPackedLanes;
      const unsigned shift = i * bits % 32;
      L word = simd::load<L>(at) >> shift;
      if (shift + bits > 32) word |= simd::load<L>(at + kPackedLanes) << (32 - shift);
      simd::store(to + i * kPackedLanes, L(word & ((1U << bits) - 1)));
    }
  });
}

}  // namespace reprise::leviosa
