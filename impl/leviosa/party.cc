#include "leviosa/party.h"

#include <openssl/crypto.h>

#include <numeric>

#include "core/error.h"

namespace reprise::leviosa {
namespace {

std::string_view failure_of(Check check) {
  switch (check) {
    case Check::kMatrix: return "its OT extension is inconsistent";
    case Check::kSecret: return "the secret of the watchlist's OT does not match";
    case Check::kReplay: return "the replay of the watched servers' OLEs differs";
    case Check::kWatchlist: return "the watchlist saw a wrong message";
    case Check::kDegree: return "the degree test failed";
    case Check::kEquality: return "the equality test failed";
    case Check::kPermutation: return "the permutation test failed";
    case Check::kMembership: return "an output is no codeword";
  }
  throw std::logic_error("an unknown check");
}

}  // namespace

Party::Party(net::Mesh& mesh, const Field& field, const CodeParameters& parameters)
    : mesh_(mesh),
      field_(field),
      parameters_(parameters),
      code_(field, parameters.dimension, parameters.length, parameters.width),
      coins_(field, random_seed()),
      tosses_(mesh) {}

Buffer<size_t> Party::choose_watched() {
  const Buffer<size_t> servers(parameters_.length);
  std::iota(servers.begin(), servers.end(), 0);
  const Buffer<Wide> draws(parameters_.watched);
  system_random(mutable_bytes_of(draws));
  Buffer<size_t> watched(parameters_.watched);
  for (size_t i = 0; i < watched.size(); ++i) {
    std::swap(servers[i], servers[i + static_cast<size_t>(draws[i] % (servers.size() - i))]);
    watched[i] = servers[i];
  }
  return watched;
}

void Party::encode(BlockKind /*purpose*/, ConstVector block, Degree degree, Vector word) {
  code_.encode(block, degree, coins_, word);
}

void Party::exchange(Flight /*flight*/, Bytes outgoing, MutableBytes incoming) {
  const net::Outgoing to_peer{peer(), outgoing};
  const net::Incoming from_peer{peer(), incoming};
  mesh_.exchange(std::span(&to_peer, outgoing.empty() ? 0 : 1),
                 std::span(&from_peer, incoming.empty() ? 0 : 1));
}

void Party::require(Check check, bool passed) {
  if (!passed) fail(Fault::kProtocol, "{} cheated: {}", mesh_.name_of(peer()), failure_of(check));
}

void Party::unpack(Bytes packed, Vector out) const {
  if (!field_.unpack(packed, out)) {
    fail(Fault::kProtocol, "{} sent a number outside the field", mesh_.name_of(peer()));
  }
}

bool same_bytes(Bytes a, Bytes b) {
  return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace reprise::leviosa
