#include "leviosa/party.h"

#include <openssl/crypto.h>

#include <numeric>

#include "core/adversary.h"
#include "core/error.h"

namespace reprise::leviosa {
namespace {

struct CheckText {
  std::string_view name;
  std::string_view failure;
};

// In the order of Check.
constexpr std::array<CheckText, 8> kChecks{{
    {"matrix", "its OT extension is inconsistent"},
    {"secret", "the secret of the watchlist's OT does not match"},
    {"replay", "the replay of the watched servers' OLEs differs"},
    {"watchlist", "the watchlist saw a wrong message"},
    {"degree", "the degree test failed"},
    {"equality", "the equality test failed"},
    {"permutation", "the permutation test failed"},
    {"membership", "an output is no codeword"},
}};

}  // namespace

std::string_view name_of(Check check) { return kChecks.at(static_cast<size_t>(check)).name; }

Party::Party(net::Mesh& mesh, Prg& prg, const Field& field, const CodeParameters& parameters)
    : mesh_(mesh),
      prg_(prg),
      field_(field),
      parameters_(parameters),
      code_(field, parameters.dimension, parameters.length, parameters.width),
      coins_(field, prg.seed()),
      tosses_(mesh, prg) {}

Buffer<size_t> Party::choose_watched() {
  const Buffer<size_t> servers(parameters_.length);
  std::iota(servers.begin(), servers.end(), 0);
  const Buffer<Wide> draws(parameters_.watched);
  prg_.fill(mutable_bytes_of(draws));
  Buffer<size_t> watched(parameters_.watched);
  for (size_t i = 0; i < watched.size(); ++i) {
    std::swap(servers[i], servers[i + static_cast<size_t>(draws[i] % (servers.size() - i))]);
    watched[i] = servers[i];
  }
  expose("watched servers", watched);
  return watched;
}

void Party::encode(BlockKind purpose, ConstVector block, Degree degree, Vector word) {
  Encoding encoding{*this, purpose, block, word};
  expose("block", encoding);
  code_.encode(encoding.block, degree, coins_, word);
  expose("word", encoding);
}

void Party::exchange(Flight flight, Bytes outgoing, MutableBytes incoming) {
  Transmission both{*this, flight, outgoing, incoming};
  expose("flight", both);
  const net::Outgoing to_peer{peer(), both.outgoing};
  const net::Incoming from_peer{peer(), both.incoming};
  mesh_.exchange(std::span(&to_peer, both.outgoing.empty() ? 0 : 1),
                 std::span(&from_peer, both.incoming.empty() ? 0 : 1));
}

void Party::require(Check check, bool passed) {
  if (passes(name_of(check), passed)) return;
  fail(Fault::kProtocol, "{} cheated: {}", mesh_.name_of(peer()),
       kChecks.at(static_cast<size_t>(check)).failure);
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
