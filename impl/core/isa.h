// The tier that this process's kernels run on.
#pragma once

#include "simd/tiers.h"

namespace reprise {

// The fastest supported tier, capped by REPRISE_ISA. An unknown name there is a usage error.
Isa select_isa();

}  // namespace reprise
