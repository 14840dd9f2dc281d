// AES-128 with its key schedule as an ordinary circuit: 6,400 ANDs in 50 layers.
//
// It is public. aes_circuit() gives it, to be scheduled and run like any other circuit.
#pragma once

#include "circuit/circuit.h"

namespace reprise::araki {

// Takes the key and then the block, each a big-endian number with its lowest bit on the first wire.
circuit::BooleanCircuit aes_circuit();

}  // namespace reprise::araki
