// The inner loops of the Ring-LWE OLE: sampling, rounding and packing its polynomials.
//
// Each is written on simd/lanes.h, so its one-lane form is its plain twin.
#pragma once

#include "core/buffer.h"
#include "core/random.h"
#include "leviosa/algebra/field.h"

namespace reprise::leviosa {

// A small coefficient is stored plus a bias, so that it is never negative.
constexpr uint32_t kTernaryBias = 1;
constexpr uint32_t kErrorBias = 21;

void sample_ternary(Isa isa, Prg& coins, Residues out);
// Binomial, of 42 coins: the deviation is 3.24. The scratch has the length of the output.
void sample_error(Isa isa, Prg& coins, Residues scratch, Residues out);

// A polynomial of real numbers modulo 1, in digits of 19 bits from the point on.
class Fractions {
 public:
  static constexpr unsigned kDigitBits = 19;

  // For sums of up to 32 terms, to be rounded to that many bits.
  Fractions(Isa isa, size_t degree, unsigned bits);

  size_t digit_count() const { return divide_up(bits_, kDigitBits); }
  unsigned bits_of(size_t digit) const;  // the last may be shorter

  void clear();
  // Adds numerators / prime. The prime has 20 to 30 bits, and each numerator is below it.
  void add(ConstResidues numerators, uint32_t prime);
  void round();
  ConstResidues digit(size_t index) const { return digits_.subspan(index * degree_, degree_); }

 private:
  Isa isa_;
  size_t degree_;
  unsigned bits_;
  size_t places_;  // the digits, with enough more that truncating each term does no harm
  Buffer<uint32_t> digits_;
};

// Words of up to 30 bits, 512 at a time. Each of 16 lanes packs every 16th into its own `bits`
// words, so a vector does what one word would. The bytes must be aligned for those words.
void pack_lanes(Isa isa, ConstResidues words, unsigned bits, MutableBytes out);
void unpack_lanes(Isa isa, Bytes packed, unsigned bits, Residues out);

}  // namespace reprise::leviosa
