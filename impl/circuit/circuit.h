// A Boolean circuit. Wires are numbered inputs first, then one for each gate in order, so every
// wire is written once and before it is read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace reprise::circuit {

using Wire = uint32_t;

enum class Op : uint32_t { kXor, kAnd, kNot, kZero };

struct Gate {
  Op op;
  Wire left = 0;  // operands that the gate does not have are 0
  Wire right = 0;
};

constexpr size_t operand_count(Op op) { return op == Op::kZero ? 0 : op == Op::kNot ? 1 : 2; }

struct BooleanCircuit {
  std::vector<size_t> input_widths;  // of each value, in bits
  std::vector<size_t> output_widths;
  std::vector<Gate> gates;
  std::vector<Wire> outputs;

  size_t input_bits() const;
  size_t and_gates() const;
  // The same for two files that differ only in format and wire numbers.
  std::string fingerprint() const;
};

// Evaluates 64 instances in the clear, gate by gate: bit i of each word belongs to instance i.
std::vector<uint64_t> evaluate(const BooleanCircuit& circuit, std::span<const uint64_t> inputs);

}  // namespace reprise::circuit
