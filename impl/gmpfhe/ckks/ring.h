// The ring Z_Q[x]/(x^N + 1) of CKKS, with SEAL's context and encoder for it.
//
//   const Ring ring(parse_parameters("default"));
//   const seal::Plaintext plain = ring.encode(slots, scale, limbs);
//
// The arithmetic is math::RnsRing's. All of it but multiply() is linear, so a party runs it on its
// additive shares with no message.
#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

#include "gmpfhe/ckks/parameters.h"
#include "math/rns_ring.h"

namespace seal {
class Ciphertext;
class CKKSEncoder;
class Plaintext;
class SEALContext;
}  // namespace seal

namespace reprise::gmpfhe::ckks {

using Polynomial = std::span<uint64_t>;
using ConstPolynomial = std::span<const uint64_t>;
using Slots = std::vector<std::complex<double>>;
using LevelId = std::array<uint64_t, 4>;  // SEAL's parms_id

class Ring : public math::RnsRing {
 public:
  explicit Ring(RingParameters parameters, Isa isa = select_isa());
  ~Ring();

  const RingParameters& parameters() const { return parameters_; }
  const seal::SEALContext& context() const { return *context_; }

  size_t key_limbs() const { return parameters_.primes.size(); }

  LevelId level(size_t limbs) const;

  // What row `index` of a switching key encrypts: adds the special prime times `target` to that
  // limb.
  void add_to_row(Polynomial sum, size_t index, ConstPolynomial target) const;

  // The automorphism that moves the slots `step` to the left, on points.
  uint32_t galois_element(size_t step) const;
  void rotate(ConstPolynomial polynomial, size_t step, Polynomial rotated) const;

  seal::Plaintext encode(const Slots& values, double scale, size_t limbs) const;
  Slots decode(ConstPolynomial points, double scale) const;

  // Zeros, in NTT form. With every limb it is a row of a key.
  seal::Ciphertext blank_ciphertext(size_t limbs, double scale = 1, size_t parts = 2) const;

 private:
  RingParameters parameters_;
  std::unique_ptr<seal::SEALContext> context_;
  std::unique_ptr<seal::CKKSEncoder> encoder_;
};

// One polynomial of a ciphertext, or all of them.
Polynomial part_of(seal::Ciphertext& ciphertext, size_t index);
ConstPolynomial part_of(const seal::Ciphertext& ciphertext, size_t index);
std::span<uint64_t> words_of(seal::Ciphertext& ciphertext);
std::span<const uint64_t> words_of(const seal::Ciphertext& ciphertext);

// The representative in (-prime / 2, prime / 2].
inline int64_t centred(uint64_t residue, uint64_t prime) {
  return static_cast<int64_t>(residue > prime / 2 ? residue - prime : residue);
}

}  // namespace reprise::gmpfhe::ckks
