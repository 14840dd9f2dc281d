// Restricted multiplication straight-line programs (Definition 2.3): one factor of every product is
// an input. Instruction i defines memory value i.
//
// A program is public. Build one with load(), add(), multiply() and their like, or compile a
// Formula. run_in_the_clear() is the plain twin of its evaluation on shares.
#pragma once

#include <string>
#include <vector>

#include "hss/group/range.h"

namespace reprise::hss {

constexpr size_t kMostInstructions = 30'000;
constexpr int64_t kLargestFactor = (1 << 20) - 1;  // in magnitude: inputs, and what they multiply
constexpr int64_t kLargestValue = int64_t{1} << 41;
constexpr size_t kLargeInputBits = 256;

struct Input {
  std::string name;
  Range range = kBit;
  bool large = false;  // Section 4.5.1: it has no range, and can only be disclosed
};

struct Instruction {
  enum class Op { kConstant, kLoad, kAdd, kSubtract, kScale, kMultiply };

  Op op;
  size_t left = 0;   // a memory value, unless this is a constant or a load
  size_t right = 0;  // a memory value, in a sum or a difference
  size_t input = 0;  // of a load or a product
  int64_t constant = 0;
  size_t line = 0;  // of the source text, if there is one
};

struct Output {
  size_t value;
  uint64_t modulus;  // 0: `value` is a bit, and discloses the large `input` if it is 1
  size_t input = 0;
  size_t line = 0;

  bool discloses() const { return modulus == 0; }
};

struct Program {
  using Op = Instruction::Op;

  std::string source = "the program";  // for messages
  std::vector<Input> inputs;
  std::vector<Instruction> instructions;
  std::vector<Output> outputs;

  // Each appends an instruction and gives its value.
  size_t append(Instruction instruction);
  size_t constant(int64_t value) { return append({.op = Op::kConstant, .constant = value}); }
  size_t load(size_t input) { return append({.op = Op::kLoad, .input = input}); }
  size_t add(size_t a, size_t b) { return append({.op = Op::kAdd, .left = a, .right = b}); }
  size_t subtract(size_t a, size_t b) {
    return append({.op = Op::kSubtract, .left = a, .right = b});
  }
  size_t scale(int64_t factor, size_t value) {
    return append({.op = Op::kScale, .left = value, .constant = factor});
  }
  size_t multiply(size_t input, size_t value) {
    return append({.op = Op::kMultiply, .left = value, .input = input});
  }
};

// Every memory value, by plain arithmetic. The program must have passed derive_bounds().
std::vector<int64_t> run_in_the_clear(const Program& program, const std::vector<int64_t>& inputs);

}  // namespace reprise::hss
