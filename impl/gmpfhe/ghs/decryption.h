// GHS.Dec inside the MPC, for a ciphertext with one prime and plaintexts modulo 2.
//
// Each party computes its share of c0 + c1 * s and of its coefficients. Figure 5 turns those into
// bits, all coefficients in the same rounds. Only the centred value's lowest bit is opened, and
// only to party 0, so the noise stays secret.
//
// It is passively secure against all parties but one.
//
//   Decryption decryption(mpc, chain);
//   const Bits share = std::move(decryption).share_plaintext(ciphertext, key_share);
//   const bgv::Plaintext plaintext = open_to_party_zero(mpc, share, chain.degree());
#pragma once

#include <deque>

#include "gmpfhe/bgv/ciphertext.h"
#include "gmpfhe/bgv/slots.h"
#include "gmpfhe/mpc/gates.h"

namespace reprise::gmpfhe::ghs {

// Serves one ciphertext.
class Decryption {
 public:
  // Makes the triples, which do not depend on it.
  Decryption(AdditiveMpc& mpc, const bgv::Chain& chain);

  // Our XOR share of each coefficient of the plaintext.
  Bits share_plaintext(const bgv::Ciphertext& ciphertext, const bgv::Polynomial& key_share) &&;

 private:
  // One step of Figure 5's tree: the two halves of a group add what each of them shares.
  struct Stage {
    PartyRange group;
    Gates gates;
  };

  Number add_halves(Stage& stage, const Number& half_sum) const;

  AdditiveMpc& mpc_;
  const bgv::Chain& chain_;
  Number modulus_;
  std::deque<Stage> stages_;  // smallest group first
};

// Empty for the other parties.
bgv::Plaintext open_to_party_zero(AdditiveMpc& mpc, Bits share, size_t degree);

}  // namespace reprise::gmpfhe::ghs
