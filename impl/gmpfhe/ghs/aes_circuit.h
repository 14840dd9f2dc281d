// Packed AES-128 under encrypted round keys, after Gentry, Halevi and Smart, "Homomorphic
// Evaluation of the AES Circuit". A round is three products deep, and then two products with
// constants.
//
// It needs only the public keys. Call schedule() once, on outlines, and then evaluate().
#pragma once

#include "gmpfhe/bgv/recryption.h"
#include "gmpfhe/ghs/aes_layout.h"
#include "gmpfhe/ghs/rijndael.h"

namespace reprise::gmpfhe::ghs {

class AesCircuit {
 public:
  // What is encrypted for each lane: the blocks, and then the eleven round keys.
  static constexpr size_t kInputsPerLane = 2 + kAesRounds;

  // The rounds that a recryption comes before.
  using Schedule = std::set<size_t>;

  // Keeps a reference to the layout. Refuses a ring that cannot be recrypted, if asked to.
  AesCircuit(const AesLayout& layout, bool bootstrap);

  // Lanes are evaluated side by side, and share each recryption and the output.
  size_t lanes() const { return recryption_ ? layout_->lanes() : 1; }

  // Recrypts as late as it can. Throws TooNoisy if the chain is too short even so.
  Schedule schedule(bgv::Evaluator& evaluator) const;

  bgv::Ciphertext evaluate(bgv::Evaluator& evaluator, std::span<const bgv::Ciphertext> inputs,
                           const Schedule& schedule) const;

 private:
  using Inputs = std::span<const bgv::Ciphertext>;
  using States = std::vector<bgv::Ciphertext>;

  bgv::LinearMap linear_layer(bool mixes) const;
  static bgv::Ciphertext invert(bgv::Evaluator& evaluator, const bgv::Ciphertext& state);
  static States start(const bgv::Evaluator& evaluator, Inputs inputs);
  States run_round(bgv::Evaluator& evaluator, States states, Inputs inputs, size_t round) const;
  bgv::Ciphertext pack(bgv::Evaluator& evaluator, const States& states) const;
  States recrypt(bgv::Evaluator& evaluator, const States& states) const;

  const AesLayout* layout_;
  std::optional<bgv::Recryption> recryption_;
  bgv::LinearMap affine_;  // the linear part of the S-box, and twice that
  bgv::LinearMap shift_and_mix_;
  bgv::LinearMap shift_;
  bgv::Constant offset_;
  bgv::LinearMap pack_;
  bgv::LinearMap unpack_;
};

}  // namespace reprise::gmpfhe::ghs
