// Runs the roles of a protocol as threads of one test, on real loopback sockets.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "net/local.h"

namespace reprise::testing {

using net::loopback_setups;

// Runs every role at once, and gives error_of() for each.
std::vector<std::string> errors_of_roles(std::vector<net::Setup> setups,
                                         const std::function<void(net::Setup)>& role);

// Connects the roles and runs `role` on each one's mesh. Any error fails the test.
void run_roles(std::vector<net::Setup> setups, const std::function<void(net::Mesh&)>& role);

}  // namespace reprise::testing
