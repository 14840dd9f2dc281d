#include "simd/tiers.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace reprise {
namespace {

Isa fastest_supported() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("aes") ||
      !__builtin_cpu_supports("pclmul")) {
    return Isa::kPortable;
  }
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  __cpuid_count(7, 0, eax, ebx, ecx, edx);  // Clang's builtin does not know VAES
  if ((ecx & bit_VAES) == 0 || (ecx & bit_VPCLMULQDQ) == 0) return Isa::kAvx2;
  if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
      !__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512vl")) {
    return Isa::kVaes;
  }
  return Isa::kAvx512;
#else
  return Isa::kPortable;
#endif
}

}  // namespace

std::vector<Isa> supported_isas() {
  std::vector<Isa> tiers;
  for (int tier = 0; tier <= static_cast<int>(fastest_supported()); ++tier) {
    tiers.push_back(static_cast<Isa>(tier));
  }
  return tiers;
}

}  // namespace reprise
