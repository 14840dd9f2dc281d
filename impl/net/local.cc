#include "net/local.h"

#include <thread>

#include "core/error.h"

namespace reprise::net {

void run_locally(size_t roles, const std::function<void(Mesh&, Prg&)>& role) {
  throw_the_cause(run_on_threads(loopback_setups(roles), [&](Setup setup) {
    Network network = connect(std::move(setup));
    Mesh& mesh = network.lanes.front();
    Prg prg = Prg::from_system(select_isa());
    mesh.begin_phase("protocol");
    role(mesh, prg);
    mesh.barrier();
  }));
}

std::vector<Setup> loopback_setups(size_t parties, size_t other_roles) {
  std::vector<Setup> setups(parties + other_roles);
  std::vector<Address> addresses;
  std::vector<std::string> names;
  for (size_t id = 0; id < setups.size(); ++id) {
    setups[id].id = id;
    setups[id].listener = listen_at({"127.0.0.1", 0});
    addresses.push_back({"127.0.0.1", port_of(setups[id].listener)});
    names.push_back((id < parties ? "party " : "role ") + std::to_string(id));
  }
  for (Setup& setup : setups) {
    setup.parties = parties;
    setup.addresses = addresses;
    setup.names = names;
  }
  return setups;
}

std::vector<std::exception_ptr> run_on_threads(std::vector<Setup> setups,
                                               const std::function<void(Setup)>& role) {
  std::vector<std::exception_ptr> failures(setups.size());
  std::vector<std::thread> threads;
  threads.reserve(setups.size());
  for (size_t id = 0; id < setups.size(); ++id) {
    threads.emplace_back([&, id] {
      try {
        role(std::move(setups[id]));
      } catch (...) {
        failures[id] = std::current_exception();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return failures;
}

void throw_the_cause(const std::vector<std::exception_ptr>& failures) {
  std::exception_ptr effect;
  for (const std::exception_ptr& failure : failures) {
    try {
      if (failure) std::rethrow_exception(failure);
    } catch (const Error& error) {
      if (error.fault() != Fault::kPeerLost) throw;
      effect = failure;
    }
  }
  if (effect) std::rethrow_exception(effect);
}

}  // namespace reprise::net
