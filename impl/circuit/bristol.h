// Reads Bristol Fashion and the old Bristol format, with XOR, AND, INV, EQ, EQW and MAND gates.
#pragma once

#include <filesystem>

#include "circuit/circuit.h"

namespace reprise::circuit {

constexpr size_t kMostWires = size_t{1} << 26;
constexpr size_t kMostInputOrOutputBits = size_t{1} << 20;

// Any fault is a usage error with the path and line. Values of no bits are dropped.
BooleanCircuit read_bristol(const std::filesystem::path& path);

}  // namespace reprise::circuit
