// The cheats of reprise-test-party. test_party.cc says how a test chooses among them.
#pragma once

#include <functional>
#include <string>

#include "testing/adversary.h"

namespace reprise::testing {

// Whether an environment variable's list, parted by commas, has this item.
bool lists(const char* variable, const std::string& item);

// Sets up all that REPRISE_CHEAT and REPRISE_SKIP name.
void arm(Adversary& adversary);

}  // namespace reprise::testing
