#include "kdc/circuits.h"

#include <algorithm>

#include "araki/aes_linear.h"
#include "araki/sbox.h"
#include "circuit/builder.h"

namespace reprise::kdc {
namespace {

using namespace araki;
using circuit::Bit;
using Byte = Wires<Bit, 8>;
using State = std::array<Byte, kStateBytes>;
using Word = Wires<Bit, 32>;

State state_of(const std::vector<Bit>& wires) {
  State state;
  for (size_t wire = 0; wire < wires.size(); ++wire) state[wire / 8][wire % 8] = wires[wire];
  return state;
}

Byte undo_affine_map(const Byte& b) {
  return add_constant(
      make_wires<8>([&](size_t i) { return b[(i + 2) % 8] ^ b[(i + 5) % 8] ^ b[(i + 7) % 8]; }), 5);
}

// The S-box is an inversion and then an affine map, and an inversion undoes itself.
Byte unsubstitute(const Byte& byte) { return undo_affine_map(substitute(undo_affine_map(byte))); }

// InvMixColumns is MixColumns after a product with 4x^2 + 5.
State unmix(State state) {
  for (size_t first = 0; first < kStateBytes; first += kWordBytes) {
    const auto crossed = make_wires<2>([&](size_t row) {
      return times_two(times_two(state[first + row] ^ state[first + row + 2]));
    });
    const Column<Bit> mixed = mix_column(
        make_wires<kWordBytes>([&](size_t row) { return state[first + row] ^ crossed[row % 2]; }));
    std::copy(mixed.begin(), mixed.end(), &state[first]);
  }
  return state;
}

size_t wire_of(size_t word, size_t bit) { return 8 * (4 * word + 3 - bit / 8) + bit % 8; }

Word word_of(const std::vector<Bit>& wires, size_t word) {
  return make_wires<32>([&](size_t bit) { return wires[wire_of(word, bit)]; });
}

Word rotate(const Word& word, size_t by) {
  return make_wires<32>([&](size_t bit) { return word[(bit + 32 - by) % 32]; });
}

Bit majority(Bit a, Bit b, Bit c) { return a ^ ((a ^ b) & (a ^ c)); }

// Two words with the sum of these three, in one layer.
std::array<Word, 2> save_carries(const std::array<Word, 2>& pair, const Word& third, Bit zero) {
  return {pair[0] ^ pair[1] ^ third, make_wires<32>([&](size_t bit) {
            return bit == 0 ? zero : majority(pair[0][bit - 1], pair[1][bit - 1], third[bit - 1]);
          })};
}

// Sklansky's adder, in six layers.
Word add(const Word& a, const Word& b) {
  Word sum = a ^ b;
  Word passes = sum;
  auto carries = make_wires<31>([&](size_t bit) { return a[bit] & b[bit]; });
  for (size_t span = 1; span < carries.size(); span *= 2) {
    for (size_t bit = span; bit < carries.size(); ++bit) {
      if ((bit & span) == 0) continue;
      const size_t below = bit / span * span - 1;
      carries[bit] = carries[bit] ^ (passes[bit] & carries[below]);
      if (bit >= 2 * span) passes[bit] = passes[bit] & passes[below];
    }
  }
  for (size_t bit = 1; bit < sum.size(); ++bit) sum[bit] = sum[bit] ^ carries[bit - 1];
  return sum;
}

Word mix(size_t stage, const Word& b, const Word& c, const Word& d) {
  return make_wires<32>([&](size_t i) {
    if (stage == 0) return d[i] ^ (b[i] & (c[i] ^ d[i]));
    return stage == 2 ? majority(b[i], c[i], d[i]) : b[i] ^ c[i] ^ d[i];
  });
}

}  // namespace

circuit::BooleanCircuit inverse_aes_circuit() {
  circuit::Builder builder(std::vector<size_t>(kAesRounds + 2, 128));
  State state = state_of(builder.input(0));
  for (size_t round = kAesRounds; round > 0; --round) {
    state = state ^ state_of(builder.input(1 + round));
    const State shifted = round < kAesRounds ? unmix(state) : state;
    for (size_t byte = 0; byte < kStateBytes; ++byte) {
      state[shifted_source(byte)] = unsubstitute(shifted[byte]);
    }
  }
  for (const Byte& byte : state ^ state_of(builder.input(1))) builder.add_output(byte);
  return std::move(builder).finish();
}

circuit::BooleanCircuit sha1_circuit() {
  constexpr std::array<uint32_t, 4> kConstants = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
  circuit::Builder builder({256, 512});
  const std::array<Bit, 2> bits = {builder.constant(false), builder.constant(true)};
  const auto before = make_wires<5>([&](size_t i) { return word_of(builder.input(0), i); });
  std::array<Word, 5> now = before;
  std::vector<Word> w;
  for (size_t t = 0; t < 80; ++t) {
    w.push_back(t < 16 ? word_of(builder.input(1), t)
                       : rotate(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1));
    const Word k = make_wires<32>([&](size_t bit) { return bits[kConstants[t / 20] >> bit & 1]; });
    // The newest word goes in last, so that a step is seven layers deep.
    std::array<Word, 2> sum = {now[4], w[t]};
    for (const Word& term : {k, mix(t / 20, now[1], now[2], now[3]), rotate(now[0], 5)}) {
      sum = save_carries(sum, term, bits[0]);
    }
    now = {add(sum[0], sum[1]), now[0], rotate(now[1], 30), now[2], now[3]};
  }
  std::vector<Bit> after(256, bits[0]);
  for (size_t word = 0; word < now.size(); ++word) {
    const Word sum = add(before[word], now[word]);
    for (size_t bit = 0; bit < sum.size(); ++bit) after[wire_of(word, bit)] = sum[bit];
  }
  builder.add_output(after);
  return std::move(builder).finish();
}

circuit::BooleanCircuit is_zero_circuit() {
  circuit::Builder builder({128});
  std::vector<Bit> clear = builder.input(0);
  for (Bit& bit : clear) bit = ~bit;
  for (size_t half = clear.size() / 2; half > 0; half /= 2) {
    for (size_t i = 0; i < half; ++i) clear[i] = clear[i] & clear[half + i];
  }
  std::fill(clear.begin() + 1, clear.end(), builder.constant(false));
  builder.add_output(clear);
  return std::move(builder).finish();
}

}  // namespace reprise::kdc
