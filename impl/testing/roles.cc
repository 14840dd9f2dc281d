#include "testing/roles.h"

#include <gtest/gtest.h>

#include <thread>

#include "testing/support.h"

namespace reprise::testing {

std::vector<net::Setup> loopback_setups(size_t parties, size_t other_roles) {
  std::vector<net::Setup> setups(parties + other_roles);
  std::vector<net::Address> addresses;
  std::vector<std::string> names;
  for (size_t id = 0; id < setups.size(); ++id) {
    setups[id].id = id;
    setups[id].listener = net::listen_at({"127.0.0.1", 0});
    addresses.push_back({"127.0.0.1", net::port_of(setups[id].listener)});
    names.push_back((id < parties ? "party " : "role ") + std::to_string(id));
  }
  for (net::Setup& setup : setups) {
    setup.parties = parties;
    setup.addresses = addresses;
    setup.names = names;
  }
  return setups;
}

std::vector<std::string> errors_of_roles(std::vector<net::Setup> setups,
                                         const std::function<void(net::Setup)>& role) {
  std::vector<std::string> errors(setups.size());
  std::vector<std::thread> threads;
  threads.reserve(setups.size());
  for (size_t i = 0; i < setups.size(); ++i) {
    threads.emplace_back([&, i] { errors[i] = error_of([&] { role(std::move(setups[i])); }); });
  }
  for (std::thread& thread : threads) thread.join();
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
