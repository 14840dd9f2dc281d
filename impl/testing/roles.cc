#include "testing/roles.h"

#include <gtest/gtest.h>

#include "testing/support.h"

namespace reprise::testing {

std::vector<std::string> errors_of_roles(std::vector<net::Setup> setups,
                                         const std::function<void(net::Setup)>& role) {
  std::vector<std::string> errors;
  for (const std::exception_ptr& failure : net::run_on_threads(std::move(setups), role)) {
    errors.push_back(error_of([&] {
      if (failure) std::rethrow_exception(failure);
    }));
  }
  return errors;
}

void run_roles(std::vector<net::Setup> setups, const std::function<void(net::Mesh&)>& role) {
  const auto connect_and_run = [&](net::Setup setup) {
    net::Network network = net::connect(std::move(setup));
    net::Mesh& mesh = network.lanes.front();
    mesh.begin_phase("test");
    role(mesh);
    mesh.barrier();
  };
  for (const std::string& error : errors_of_roles(std::move(setups), connect_and_run)) {
    EXPECT_EQ(error, "no error");
  }
}

}  // namespace reprise::testing
