// Builds a circuit from C++ expressions on bits.
#pragma once

#include <span>
#include <vector>

#include "circuit/circuit.h"

namespace reprise::circuit {

class Builder;

struct Bit {
  Builder* builder = nullptr;
  Wire wire = 0;
};

class Builder {
 public:
  explicit Builder(std::vector<size_t> input_widths);
  Builder(const Builder&) = delete;  // its bits point to it
  Builder& operator=(const Builder&) = delete;

  std::vector<Bit> input(size_t value);
  Bit add_gate(Gate gate);
  Bit constant(bool value);
  void add_output(std::span<const Bit> bits);

  BooleanCircuit finish() && { return std::move(circuit_); }

 private:
  BooleanCircuit circuit_;
  size_t input_bits_;
};

inline Bit operator^(Bit a, Bit b) { return a.builder->add_gate({Op::kXor, a.wire, b.wire}); }
inline Bit operator&(Bit a, Bit b) { return a.builder->add_gate({Op::kAnd, a.wire, b.wire}); }
inline Bit operator~(Bit a) { return a.builder->add_gate({Op::kNot, a.wire}); }

}  // namespace reprise::circuit
