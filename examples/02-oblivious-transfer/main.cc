// A receiver picks one word from each of 64 pairs. The sender does not learn which, nor the
// receiver the other words, as long as both follow the protocol.
//
// The library gives random OTs: pads (k0, k1) to the sender, and a bit c with k_c to the receiver.
// Two messages turn them into chosen ones, as in Beaver, "Precomputing Oblivious Transfer".
#include <iostream>

#include "net/coin_toss.h"
#include "net/local.h"
#include "ot/transfers.h"

using namespace reprise;

namespace {

constexpr size_t kPairs = 64;  // OTs come in multiples of 64
using Words = std::array<uint64_t, kPairs>;
using Pairs = std::array<std::array<uint64_t, 2>, kPairs>;

void offer(net::Mesh& mesh, ot::Transfers& transfers, Pairs pairs) {
  Pairs pads{};
  const auto keep = [&](size_t, size_t, auto zeros, auto ones) {
    for (size_t i = 0; i < kPairs; ++i) pads[i] = {zeros[i][0], ones[i][0]};
  };
  transfers.run({{{.peer = 1, .sent = kPairs, .received = 0}}}, keep, {});

  // With d = b ^ c from the receiver, word j goes under the pad k_(j ^ d).
  std::array<uint64_t, 1> d{};
  mesh.receive(1, mutable_bytes_of(d));
  for (size_t i = 0; i < kPairs; ++i) {
    for (const size_t j : {0, 1}) pairs[i][j] ^= pads[i][j ^ (d[0] >> i & 1)];
  }
  mesh.send(1, bytes_of(pairs));
}

Words pick(net::Mesh& mesh, ot::Transfers& transfers, uint64_t b) {
  Words words{};
  std::array<uint64_t, 1> d{};
  const auto keep = [&](size_t, size_t, auto chosen, auto c) {
    for (size_t i = 0; i < kPairs; ++i) words[i] = chosen[i][0];
    d[0] = b ^ c[0];
  };
  transfers.run({{{.peer = 0, .sent = 0, .received = kPairs}}}, {}, keep);

  // Word b is under k_(b ^ d), which is k_c.
  mesh.send(0, bytes_of(d));
  Pairs padded{};
  mesh.receive(0, mutable_bytes_of(padded));
  for (size_t i = 0; i < kPairs; ++i) words[i] ^= padded[i][b >> i & 1];
  return words;
}

}  // namespace

int main() {
  constexpr uint64_t kChoices = 0x0123456789abcdef;
  Pairs pairs{};
  for (size_t i = 0; i < kPairs; ++i) pairs[i] = {i, 1000 + i};
  Words picked{};
  net::run_locally(2, [&](net::Mesh& mesh, Prg& prg) {
    ot::Transfers transfers(mesh, prg, 2, ot::Method::kIknp, net::CoinToss(mesh, prg).toss());
    if (mesh.id() == 0) return offer(mesh, transfers, pairs);
    picked = pick(mesh, transfers, kChoices);
  });
  size_t right = 0;
  for (size_t i = 0; i < kPairs; ++i) right += picked[i] == pairs[i][kChoices >> i & 1] ? 1 : 0;
  std::cout << "The receiver has " << right << " of the 64 words that it chose.\n";
  return right == kPairs ? 0 : 1;
}
