// Kernel tiers, chosen at run time. Each tier has all that the one before it has.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace reprise {

enum class Isa {
  kPortable,  // whatever the compiler makes of 128-bit vectors
  kAvx2,      // AVX2, FMA, BMI2, AES-NI, PCLMULQDQ
  kVaes,      // and their 256-bit forms
  kAvx512,    // AVX-512 F, BW, DQ and VL
};

constexpr std::array<std::string_view, 4> kIsaNames = {"portable", "avx2", "vaes", "avx512"};

constexpr std::string_view name_of(Isa isa) { return kIsaNames.at(static_cast<size_t>(isa)); }

// The tiers that this CPU can run, slowest first.
std::vector<Isa> supported_isas();

}  // namespace reprise
