#pragma once

#include <string_view>

#include "core/error.h"

namespace reprise::switching {

// The result of a system call that must not fail.
template <class Result>
Result must(Result result, std::string_view what) {
  if (result < 0) fail(Fault::kSystem, "cannot {}: {}", what, last_system_error());
  return result;
}

}  // namespace reprise::switching
