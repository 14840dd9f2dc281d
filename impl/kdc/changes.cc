#include "kdc/changes.h"

#include <algorithm>

namespace reprise::kdc {
namespace {

// What each server tells every other role itself, so that no role can speak for another.
struct Stance {
  uint32_t consents;
  uint32_t has_realm;
  uint32_t known_names;  // how many of those to remove come before an unknown one
};

using Stances = std::array<Stance, kServers>;

MutableBytes bytes_at(Stances& stances, size_t server) {
  return mutable_bytes_of(std::span(&stances[server], 1));
}

Changes decide(Changes changes, const Stances& stances) {
  changes.makes_realm = std::ranges::none_of(stances, &Stance::has_realm);
  const bool needs_consent =
      !changes.makes_realm && (changes.exports_realm_key || changes.sets_realm_key);
  std::string objectors;
  for (size_t server = 0; server < kServers; ++server) {
    if (stances[server].known_names < changes.removed.size()) {
      fail(Fault::kUsage, "--remove: the realm has no user '{}'; nothing was changed",
           printable(changes.removed[stances[server].known_names]));
    }
    if (needs_consent && stances[server].consents == 0) {
      objectors += fmt::format("{}party {}", objectors.empty() ? "" : " and ", server);
    }
  }
  if (objectors.empty()) return changes;
  fail(Fault::kUsage,
       "{} the stored krbtgt key needs --allow-export or --export-krbtgt on the command line of "
       "each server, and {} had neither; nothing was changed",
       changes.exports_realm_key ? "exporting" : "replacing", objectors);
}

}  // namespace

Changes propose(net::Mesh& mesh, Changes changes) {
  const std::array<uint8_t, 2> proposal = {changes.exports_realm_key, changes.sets_realm_key};
  for (size_t server = 0; server < kServers; ++server) mesh.send(server, proposal);
  Stances stances{};
  for (size_t server = 0; server < kServers; ++server) {
    mesh.receive(server, bytes_at(stances, server));
  }
  mesh.barrier();  // so that every role knows the cause before any leaves
  return decide(std::move(changes), stances);
}

Changes consider_proposal(net::Mesh& mesh, const Database& database,
                          const std::vector<std::string>& removed, bool consents) {
  std::array<uint8_t, 2> proposal{};
  mesh.receive(kClient, proposal);
  Changes changes{proposal[0] != 0, proposal[1] != 0, removed};
  const auto unknown = std::ranges::find_if(
      changes.removed, [&](const std::string& name) { return !database.users.contains(name); });

  const size_t id = mesh.id();
  Stances stances{};
  stances[id] = {consents, !database.realm.empty(),
                 static_cast<uint32_t>(unknown - changes.removed.begin())};
  const Bytes own = bytes_at(stances, id);
  mesh.exchange(
      std::array<net::Outgoing, 3>{{{next_of(id), own}, {previous_of(id), own}, {kClient, own}}},
      std::array<net::Incoming, 2>{{{next_of(id), bytes_at(stances, next_of(id))},
                                    {previous_of(id), bytes_at(stances, previous_of(id))}}});
  mesh.barrier();
  return decide(std::move(changes), stances);
}

}  // namespace reprise::kdc
