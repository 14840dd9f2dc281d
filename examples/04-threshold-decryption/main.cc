// A committee of five makes an ElGamal key that nobody holds, and decrypts only a sum of votes.
//
// Any two members may cheat: the others then abort. docs/protocols/threshold.md has the formulas.
#include <algorithm>
#include <iostream>
#include <numeric>

#include "net/local.h"
#include "threshold/elgamal.h"

using namespace reprise;
using namespace reprise::threshold;

namespace {

constexpr size_t kMembers = 5;
constexpr size_t kTotalBits = 4;

// The key is one exponent, shared modulo the order of the curve's group.
using Scheme = ThresholdElGamal<ScalarField>;

// Voters need only the public key, and so does whoever adds up their ciphertexts.
Scheme::Row encrypted_total(const Point& public_key, std::span<const uint64_t> votes) {
  Prg prg = Prg::from_system(select_isa());
  Scheme::Row total = Scheme::encrypt(public_key, votes.first(1), prg);
  for (const uint64_t& vote : votes.subspan(1)) {
    Scheme::add(total, Scheme::encrypt(public_key, {&vote, 1}, prg));
  }
  return total;
}

}  // namespace

int main() try {
  const DecryptionParameters parameters(kTotalBits);

  // Each member leaves with the public key and its own share.
  std::array<Scheme::Key, kMembers> keys;
  net::run_locally(kMembers, [&](net::Mesh& mesh, Prg& prg) {
    ShamirMpc<ScalarField> mpc(mesh, prg);
    keys[mesh.id()] = Scheme::generate_key(mpc, parameters);
  });

  const std::array<uint64_t, 9> votes = {1, 0, 1, 1, 0, 1, 1, 0, 1};
  const Scheme::Row total = encrypted_total(keys[0].public_key, votes);

  // The committee meets again. It decrypts into shares, and could compute on before it opens them.
  std::array<uint64_t, kMembers> ayes{};
  net::run_locally(kMembers, [&](net::Mesh& mesh, Prg& prg) {
    ShamirMpc<ScalarField> mpc(mesh, prg);
    const auto decrypted = Scheme(mpc, keys[mesh.id()].secret, parameters).decrypt({&total, 1});
    if (!decrypted.out_of_range) ayes[mesh.id()] = mpc.open(decrypted.plaintexts)[0].low_word();
  });

  std::cout << ayes[0] << " of " << votes.size() << " voted yes.\n";
  const uint64_t expected = std::reduce(votes.begin(), votes.end());
  return std::ranges::count(ayes, expected) == kMembers ? 0 : 1;
} catch (const std::exception& abort) {
  std::cerr << abort.what() << '\n';
  return 1;
}
