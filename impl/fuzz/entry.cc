#include "fuzz/fuzz.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  reprise::fuzz::attempt([&] { reprise::fuzz::parse({data, size}); });
  return 0;
}

// What a target prepares on its first call is then no input's time or coverage.
// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  return LLVMFuzzerTestOneInput(nullptr, 0);
}
