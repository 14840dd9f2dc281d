// Brings up the mesh: each role dials those with lower ids and accepts the others.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "net/link.h"
#include "net/mesh.h"
#include "net/terms.h"
#include "net/transport/socket.h"

namespace reprise::net {

constexpr size_t kMostParties = 17;

struct Setup {
  size_t id = 0;
  std::vector<std::string> names;  // of all roles, for messages; parties come first
  size_t parties = 0;
  // One per role. If the last role has none, it uses the certificate of party 0.
  std::vector<Address> addresses;
  Descriptor listener;                                // if empty, listen at this role's address
  std::optional<std::filesystem::path> certificates;  // TLS is on if given
  std::optional<Link> link;
  size_t lanes = 1;  // separate meshes among the parties, one for each thread
  Seconds patience{60};
  int socket_buffer_bytes = 0;  // 0 leaves it to the kernel
  Terms terms;
};

struct Network {
  std::vector<Mesh> lanes;  // only the first includes the roles that are not parties
  Terms terms;              // ours, and those that peers announced
};

// A peer that disagrees on any term is a usage error that names the term.
Network connect(Setup setup);

}  // namespace reprise::net
