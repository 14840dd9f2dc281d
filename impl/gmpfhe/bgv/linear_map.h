// Maps from ciphertexts to ciphertexts that are sums of constants times automorphisms, in the baby
// and giant steps of Halevi and Shoup, "Faster Homomorphic Linear Transformations in HElib".
//
//   output = sum of giant(constant * baby(input))
//
// A map is public, and needs only the public keys. Call add() for each term, and then apply().
#pragma once

#include "gmpfhe/bgv/evaluator.h"

namespace reprise::gmpfhe::bgv {

class LinearMap {
 public:
  // output += constant * giant(baby(input)). All baby steps of an input share one decomposition,
  // and all terms of an output with one giant step share its key switch.
  struct Term {
    Constant constant;
    Automorphism baby = 1;
    Automorphism giant = 1;
    size_t input = 0;
    size_t output = 0;
  };

  void add(Term term) { terms_.push_back(std::move(term)); }

  // Inputs that are missing at the end count as zero. Gives one output after another, from the
  // first up to `outputs`, so that they need not all be in memory.
  void apply(Evaluator& evaluator, std::span<const Ciphertext> inputs, size_t outputs,
             const std::function<void(Ciphertext)>& on_output) const;
  std::vector<Ciphertext> apply(Evaluator& evaluator, std::span<const Ciphertext> inputs,
                                size_t outputs) const;
  Ciphertext apply(Evaluator& evaluator, const Ciphertext& input) const;

 private:
  std::vector<Term> terms_;
};

// Each slot gets the value of the one `steps` further along a dimension, cyclically. That takes one
// automorphism if the dimension wraps, and otherwise two and their masks.
Ciphertext rotate(Evaluator& evaluator, const Slots& slots, const Ciphertext& ciphertext,
                  size_t dimension, int64_t steps);

// The sum of each slot's conjugates.
Ciphertext trace(Evaluator& evaluator, Ciphertext ciphertext);

}  // namespace reprise::gmpfhe::bgv
