// Makes a role of reprise-party draw from REPRISE_SEED, and print a hash of all that it sends.
#include <cstdio>
#include <cstdlib>

#include "testing/pin.h"

namespace reprise::testing {
namespace {

uint8_t given_seed() {
  const char* given = std::getenv("REPRISE_SEED");
  return given == nullptr ? 0 : std::stoi(given);
}

struct PinnedRun {
  Pin pin{given_seed()};
  ~PinnedRun() { std::fprintf(stderr, "sent %s\n", pin.hash().c_str()); }
} run;

}  // namespace
}  // namespace reprise::testing
