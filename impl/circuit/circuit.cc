#include "circuit/circuit.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/hash.h"
#include "core/hex.h"

namespace reprise::circuit {

size_t BooleanCircuit::input_bits() const {
  return std::accumulate(input_widths.begin(), input_widths.end(), size_t{0});
}

size_t BooleanCircuit::and_gates() const {
  return static_cast<size_t>(
      std::count_if(gates.begin(), gates.end(), [](Gate gate) { return gate.op == Op::kAnd; }));
}

std::string BooleanCircuit::fingerprint() const {
  const std::array parts = {sha256(bytes_of(input_widths)), sha256(bytes_of(output_widths)),
                            sha256(bytes_of(gates)), sha256(bytes_of(outputs))};
  return to_hex(sha256(bytes_of(parts)));
}

std::vector<uint64_t> evaluate(const BooleanCircuit& circuit, std::span<const uint64_t> inputs) {
  std::vector<uint64_t> wires(inputs.begin(), inputs.end());
  wires.reserve(inputs.size() + circuit.gates.size());
  for (const auto& [op, left, right] : circuit.gates) {
    switch (op) {
      case Op::kXor: wires.push_back(wires[left] ^ wires[right]); break;
      case Op::kAnd: wires.push_back(wires[left] & wires[right]); break;
      case Op::kNot: wires.push_back(~wires[left]); break;
      case Op::kZero: wires.push_back(0); break;
    }
  }
  std::vector<uint64_t> outputs;
  outputs.reserve(circuit.outputs.size());
  for (const Wire wire : circuit.outputs) outputs.push_back(wires[wire]);
  return outputs;
}

}  // namespace reprise::circuit
