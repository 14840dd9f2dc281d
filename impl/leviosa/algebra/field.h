// The paper's three fields. Each prime is 1 modulo a large power of two, for the codes' NTTs.
#pragma once

#include "math/batch_field.h"

namespace reprise::leviosa {

using Field = math::BatchField;
using Element = Field::Element;
using Vector = Field::Vector;
using ConstVector = Field::ConstVector;
using Residues = Field::Residues;
using ConstResidues = Field::ConstResidues;
using math::Wide;

constexpr uint64_t kPrime20 = 3 * (1 << 18) + 1;
constexpr uint64_t kPrime25 = 27 * (1 << 20) + 1;
constexpr uint64_t kPrime64 = math::kGoldilocks;

}  // namespace reprise::leviosa
