#include "core/isa.h"

#include <algorithm>
#include <cstdlib>

#include "core/error.h"

namespace reprise {

Isa select_isa() {
  const Isa fastest = supported_isas().back();
  const char* cap = std::getenv("REPRISE_ISA");
  if (cap == nullptr || *cap == '\0') return fastest;
  const auto* named = std::find(kIsaNames.begin(), kIsaNames.end(), cap);
  if (named == kIsaNames.end()) {
    fail(Fault::kUsage, "REPRISE_ISA is '{}'; it must be portable, avx2, vaes or avx512",
         printable(cap));
  }
  return std::min(static_cast<Isa>(named - kIsaNames.begin()), fastest);
}

}  // namespace reprise
