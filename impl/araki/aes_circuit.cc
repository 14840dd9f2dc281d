#include "araki/aes_circuit.h"

#include "araki/aes_linear.h"
#include "araki/sbox.h"
#include "circuit/builder.h"

namespace reprise::araki {
namespace {

using circuit::Bit;
using State = std::array<Wires<Bit, 8>, kStateBytes>;

size_t wire_of(size_t byte, size_t bit) { return 8 * (kStateBytes - 1 - byte) + bit; }

State state_of(const std::vector<Bit>& wires) {
  State state;
  for (size_t byte = 0; byte < kStateBytes; ++byte) {
    for (size_t bit = 0; bit < 8; ++bit) state[byte][bit] = wires[wire_of(byte, bit)];
  }
  return state;
}

void advance_key(State& key, size_t round) {
  Column<Bit> word;
  for (size_t row = 0; row < kWordBytes; ++row) word[row] = substitute(key[rotated_key_byte(row)]);
  word[0] = add_constant(word[0], round_constant(round));
  for (size_t byte = 0; byte < kStateBytes; ++byte) {
    key[byte] = key[byte] ^ (byte < kWordBytes ? word[byte] : key[byte - kWordBytes]);
  }
}

State substitute_shift_and_mix(const State& state, bool mix) {
  State next;
  for (size_t first = 0; first < kStateBytes; first += kWordBytes) {
    Column<Bit> column;
    for (size_t row = 0; row < kWordBytes; ++row) {
      column[row] = substitute(state[shifted_source(first + row)]);
    }
    if (mix) column = mix_column(column);
    for (size_t row = 0; row < kWordBytes; ++row) next[first + row] = column[row];
  }
  return next;
}

}  // namespace

circuit::BooleanCircuit aes_circuit() {
  circuit::Builder builder({128, 128});
  State key = state_of(builder.input(0));
  State state = state_of(builder.input(1)) ^ key;
  for (size_t round = 1; round <= kAesRounds; ++round) {
    advance_key(key, round);
    state = substitute_shift_and_mix(state, round < kAesRounds) ^ key;
  }
  std::vector<Bit> ciphertext(128);
  for (size_t byte = 0; byte < kStateBytes; ++byte) {
    for (size_t bit = 0; bit < 8; ++bit) ciphertext[wire_of(byte, bit)] = state[byte][bit];
  }
  builder.add_output(ciphertext);
  return std::move(builder).finish();
}

}  // namespace reprise::araki
