// The circuits that a login needs besides AES. Inputs and outputs are whole blocks, with bit j of
// byte i on wire 8i + j.
//
// They are public, and run on shares with the security of araki/boolean_server.h.
#pragma once

#include "circuit/circuit.h"

namespace reprise::kdc {

// From a block and the eleven round keys: 5,120 ANDs in 50 layers.
circuit::BooleanCircuit inverse_aes_circuit();

// From a Sha1State and four blocks of message, to the next state. Its adders have logarithmic
// depth: that doubles the ANDs and takes a quarter of the rounds.
circuit::BooleanCircuit sha1_circuit();

// The lowest bit of the result says whether the block is zero.
circuit::BooleanCircuit is_zero_circuit();

}  // namespace reprise::kdc
