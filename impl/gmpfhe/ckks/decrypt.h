// CKKS.Dec on a shared key (Section 5.1), with the noise flooding that the paper leaves out:
//
//   d_i = c1 s_i + e_i      d_0 also has c0,  and  d_0 + ... + d_n-1 = message + error + flood
//
// Whoever sees c0 + c1 s exactly can solve for s. So each party adds its own Gaussian noise e_i,
// far wider than the ciphertext's error. It is passively secure, for honestly computed ciphertexts,
// to the degree that flood_bits gives.
//
//   auto share = decryption_share(ring, id, key_share, ciphertext, flooding, prg);
//   opener.broadcast(share);
//   const Slots slots = ring.decode(share, ciphertext.scale());
#pragma once

#include "core/buffer.h"
#include "gmpfhe/ckks/ring.h"

namespace reprise::gmpfhe::ckks {

struct Flooding {
  size_t noise_bits;  // the ciphertext's error is said to be below 2^noise_bits in each coefficient
  size_t flood_bits;  // each party's noise has deviation 2^(noise_bits + flood_bits); 0 adds none

  // Of the sum of all parties' noise, in one coefficient.
  double deviation(size_t parties) const;

  // The bits after the point that are right in the worst slot: a bound of seven deviations, which
  // one ciphertext in ten million breaks.
  double precision_bits(size_t parties, size_t degree, double scale) const;
};

// Coefficients from a rounded Gaussian of deviation 2^bits, for any number of bits.
void sample_noise(const Ring& ring, Prg& prg, size_t bits, Polynomial noise);

// A party's share of the plaintext: c1 times its share of s, plus noise, plus c0 at party 0.
// `prg` must be secret.
Buffer<uint64_t> decryption_share(const Ring& ring, size_t party, ConstPolynomial key_share,
                                  const seal::Ciphertext& ciphertext, Flooding flooding, Prg& prg);

}  // namespace reprise::gmpfhe::ckks
