// Three servers compute a bill from prices and amounts that none of them sees.
//
// A client shares both lists. Each product costs a server one word sent, and sums are free.
// docs/protocols/araki.md has the formulas.
#include <iostream>
#include <numeric>

#include "araki/client.h"
#include "araki/multiply.h"
#include "araki/rings.h"
#include "net/local.h"

using namespace reprise;
using namespace reprise::araki;

namespace {

constexpr size_t kItems = 4;
constexpr WordRing<uint64_t> kRing;  // the integers modulo 2^64
using List = std::array<uint64_t, kItems>;

// A server's share of a list.
struct SharedList {
  List x{};
  List a{};
  Share<std::span<uint64_t>> view() { return {x, a}; }
};

void serve(net::Mesh& mesh, Prg& prg) {
  SharedList prices;
  SharedList amounts;
  receive_from_client(mesh, prices.view());
  receive_from_client(mesh, amounts.view());

  ZeroSharing zeros(mesh, prg);
  SharedList costs;
  multiply(kRing, mesh, zeros, prices.view(), amounts.view(), costs.view());

  uint64_t x = std::reduce(costs.x.begin(), costs.x.end());
  uint64_t a = std::reduce(costs.a.begin(), costs.a.end());
  send_to_client(mesh, Share<std::span<uint64_t>>{{&x, 1}, {&a, 1}});
}

uint64_t ask(net::Mesh& mesh, Prg& prg, const List& prices, const List& amounts) {
  Client client(mesh, prg);
  client.deal(kRing, std::span<const uint64_t>(prices));
  client.deal(kRing, std::span<const uint64_t>(amounts));
  uint64_t bill = 0;
  client.open(kRing, std::span<uint64_t>(&bill, 1));
  return bill;
}

}  // namespace

int main() {
  const List prices = {250, 1999, 75, 1200};
  const List amounts = {4, 1, 12, 2};
  uint64_t bill = 0;
  net::run_locally(kServers + 1, [&](net::Mesh& mesh, Prg& prg) {
    if (mesh.id() != kClient) return serve(mesh, prg);
    bill = ask(mesh, prg, prices, amounts);
  });
  std::cout << "The bill is " << bill << ".\n";
  return bill == std::transform_reduce(prices.begin(), prices.end(), amounts.begin(), 0UL) ? 0 : 1;
}
