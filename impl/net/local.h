// Runs all roles of a protocol as threads of one process, on real loopback sockets.
//
//   net::run_locally(3, [](net::Mesh& mesh, Prg& prg) { ... });
//
// It is for examples and tests. The roles share their memory, so nothing is secret among them.
#pragma once

#include <exception>
#include <functional>
#include <vector>

#include "core/random.h"
#include "net/connect.h"

namespace reprise::net {

// Gives each role its mesh and a fresh generator, and throws the error that came first.
void run_locally(size_t roles, const std::function<void(Mesh&, Prg&)>& role);

// Its parts. Each setup listens on a port that the system chose.
std::vector<Setup> loopback_setups(size_t parties, size_t other_roles = 0);
// What each role threw, or null.
std::vector<std::exception_ptr> run_on_threads(std::vector<Setup> setups,
                                               const std::function<void(Setup)>& role);
// A lost peer is only the effect of another error, so it is thrown last.
void throw_the_cause(const std::vector<std::exception_ptr>& failures);

}  // namespace reprise::net
