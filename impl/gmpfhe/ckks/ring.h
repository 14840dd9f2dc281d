// Z_Q[x]/(x^N + 1) on SEAL's arithmetic, for memory that is not SEAL's.
//
// A polynomial is laid out as SEAL's are: one limb of N reduced words for each of the first primes.
// Everything here but `multiply` is linear, so it works on additive shares as it does on values.
#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

#include "core/random.h"
#include "gmpfhe/ckks/parameters.h"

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

class Ring {
 public:
  explicit Ring(RingParameters parameters);
  ~Ring();

  static size_t memory_bytes(const RingParameters& parameters);

  const RingParameters& parameters() const { return parameters_; }
  const seal::SEALContext& context() const { return *context_; }
  size_t degree() const { return parameters_.degree; }
  uint64_t prime(size_t limb) const { return parameters_.primes[limb]; }
  size_t key_limbs() const { return parameters_.primes.size(); }
  size_t limbs_of(ConstPolynomial polynomial) const { return polynomial.size() / degree(); }
  LevelId level(size_t limbs) const;

  template <class Word>
  std::span<Word> limb(std::span<Word> polynomial, size_t index) const {
    return polynomial.subspan(index * degree(), degree());
  }

  // The NTT and its inverse. Point i is the value at root(limb) to the power 2 reverse(i) + 1.
  void to_points(Polynomial polynomial) const;
  void to_coefficients(Polynomial polynomial) const;
  uint64_t root(size_t limb) const;

  // These take as many limbs of the second operand as the first has.
  void add(Polynomial sum, ConstPolynomial term) const;
  void subtract(Polynomial difference, ConstPolynomial term) const;
  void multiply(Polynomial product, ConstPolynomial factor) const;  // pointwise

  // What row `index` of a switching key encrypts: adds the special prime times `target` to that
  // limb.
  void add_to_row(Polynomial sum, size_t index, ConstPolynomial target) const;

  // The automorphism that moves the slots `step` to the left, on points.
  uint32_t galois_element(size_t step) const;
  void rotate(ConstPolynomial polynomial, size_t step, Polynomial rotated) const;

  void sample_uniform(Prg& prg, Polynomial polynomial) const;
  bool is_reduced(ConstPolynomial polynomial) const;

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
