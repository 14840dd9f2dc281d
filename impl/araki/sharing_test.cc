#include "araki/sharing.h"

#include <gtest/gtest.h>

#include <set>

#include "araki/client.h"
#include "araki/multiply.h"
#include "araki/rings.h"
#include "core/aes.h"
#include "testing/roles.h"
#include "testing/support.h"

namespace reprise::araki {
namespace {

using testing::contains;
using testing::error_of;
using testing::looks_uniform;
using testing::loopback_setups;
using testing::run_roles;

constexpr std::array kRandomness = {Randomness::kPrf, Randomness::kInformationTheoretic};

TEST(Sharing, OneShareIsExactlyUniformWhateverTheSecret) {
  const PrimeField field(5);
  for (uint64_t v = 0; v < 5; ++v) {
    std::array<std::set<std::pair<uint64_t, uint64_t>>, kServers> seen;
    for (uint64_t coins = 0; coins < 25; ++coins) {
      const auto shares = share(field, v, coins / 5, coins % 5);
      EXPECT_TRUE(is_consistent(field, shares));
      for (size_t i = 0; i < kServers; ++i) {
        EXPECT_EQ(reconstruct(field, shares[previous_of(i)], shares[i]), v);
        seen[i].emplace(shares[i].x, shares[i].a);
      }
    }
    for (const auto& of_server : seen) EXPECT_EQ(of_server.size(), 25U);
  }
}

// All secrets, all their sharings and all masks.
TEST(Sharing, MultiplicationIsRightOnAllOfATinyField) {
  const PrimeField field(5);
  for (uint64_t all = 0; all < 390'625; ++all) {
    uint64_t rest = all;
    const auto next = [&] { return std::exchange(rest, rest / 5) % 5; };
    const std::array<uint64_t, 8> c = {next(), next(), next(), next(),
                                       next(), next(), next(), next()};
    const auto left = share(field, c[0], c[1], c[2]);
    const auto right = share(field, c[3], c[4], c[5]);
    const auto alpha = share(field, uint64_t{0}, c[6], c[7]);
    std::array<uint64_t, kServers> r{};
    std::array<ShareOf<PrimeField>, kServers> product{};
    for (size_t i = 0; i < kServers; ++i)
      r[i] = masked_product(field, left[i], right[i], alpha[i].x);
    for (size_t i = 0; i < kServers; ++i) product[i] = reshare(field, r[i], r[previous_of(i)]);
    ASSERT_TRUE(is_consistent(field, product));
    ASSERT_EQ(reconstruct(field, product[0], product[1]), field.multiply(c[0], c[3]));
  }
}

// What server `corrupt` sees of ((a b) a) b over bits, with information-theoretic randomness. In
// each gate it sends the next two bits of `lies` in place of its rho and r. Three gates let a lie
// travel all the way round and come back.
size_t view_of(size_t corrupt, size_t inputs, size_t lies, size_t coins, bool masked) {
  const auto take = [](size_t& bits) {
    return static_cast<uint8_t>(std::exchange(bits, bits / 2) % 2);
  };
  size_t view = 0;
  const auto see = [&](uint8_t bit) { view = 2 * view + bit; };
  std::array<std::array<ShareOf<Z2>, kServers>, 2> factors{};
  for (auto& shares : factors) {
    const uint8_t x_0 = take(coins);
    shares = share(Z2{}, take(inputs), x_0, take(coins));
    see(shares[corrupt].x);
    see(shares[corrupt].a);
  }
  auto product = factors[0];
  for (size_t gate = 1; gate <= 3; ++gate) {
    std::array<uint8_t, kServers> rho{};
    std::array<uint8_t, kServers> r{};
    for (size_t i = 0; i < kServers; ++i) rho[i] = take(i == corrupt ? lies : coins);
    for (size_t i = 0; i < kServers; ++i) {
      const uint8_t alpha = masked ? Z2::subtract(rho[i], rho[previous_of(i)]) : 0;
      r[i] = masked_product(Z2{}, product[i], factors[gate % 2][i], alpha);
    }
    r[corrupt] = take(lies);
    for (size_t i = 0; i < kServers; ++i) product[i] = reshare(Z2{}, r[i], r[previous_of(i)]);
    see(rho[previous_of(corrupt)]);
    see(r[previous_of(corrupt)]);
  }
  return view;
}

// Over all of the honest coins, for every sequence of lies. A server that chooses its lies by what
// it has seen is covered too, since each of its transcripts is one of these.
bool views_hide_inputs(size_t corrupt, bool masked) {
  for (size_t lies = 0; lies < 1 << 6; ++lies) {
    std::set<std::vector<size_t>> distributions;
    for (size_t inputs = 0; inputs < 4; ++inputs) {
      std::vector<size_t> counts(1 << 10);
      for (size_t coins = 0; coins < 1 << 10; ++coins) {
        ++counts.at(view_of(corrupt, inputs, lies, coins, masked));
      }
      distributions.insert(counts);
    }
    if (distributions.size() > 1) return false;
  }
  return true;
}

// Section 4.
TEST(Sharing, WhateverOneServerSendsItsViewDoesNotDependOnTheInputs) {
  for (size_t corrupt = 0; corrupt < kServers; ++corrupt) {
    EXPECT_TRUE(views_hide_inputs(corrupt, true));
    EXPECT_FALSE(views_hide_inputs(corrupt, false));
  }
}

TEST(Sharing, RefusesCharacteristicThree) {
  EXPECT_PRED2(contains, error_of([] { PrimeField{3}; }), "divides by 3");
}

TEST(ZeroSharing, MasksSumToZeroAndAreUniformAndFresh) {
  for (const Randomness randomness : kRandomness) {
    std::set<Block> seen;
    for (int run = 0; run < 2; ++run) {
      std::array<std::vector<Block>, kServers> alpha;
      run_roles(loopback_setups(kServers), [&](net::Mesh& mesh) {
        ZeroSharing zeros(mesh, testing::prg(), randomness);
        zeros.expect_bits(5000);
        alpha[mesh.id()].resize(4000);
        for (size_t first = 0; first < 4000; first += 200) {
          zeros.draw_bits(mutable_bytes_of(std::span(alpha[mesh.id()]).subspan(first, 200)));
        }
      });
      std::vector<size_t> pairs(256);  // of what two servers hold
      for (size_t i = 0; i < 4000 * sizeof(Block); ++i) {
        const auto byte_of = [&](size_t server) { return bytes_of(alpha[server])[i]; };
        ASSERT_EQ(byte_of(0) ^ byte_of(1) ^ byte_of(2), 0);
        ++pairs[(byte_of(0) & 0xf0) | byte_of(1) >> 4];
      }
      EXPECT_TRUE(looks_uniform(pairs));
      for (const auto& blocks : alpha) seen.insert(blocks.begin(), blocks.end());
    }
    EXPECT_EQ(seen.size(), 2 * kServers * 4000);
  }
}

// With every share zero, anything that is not uniform in a product's share would be a missing mask.
TEST(Multiply, WhatAServerSeesIsUniform) {
  const PrimeField field(5);
  for (const Randomness randomness : kRandomness) {
    run_roles(loopback_setups(kServers), [&](net::Mesh& mesh) {
      std::vector<uint64_t> zero(20'000);
      std::vector<uint64_t> x(zero.size());
      std::vector<uint64_t> a(zero.size());
      ZeroSharing zeros(mesh, testing::prg(), randomness);
      multiply(field, mesh, zeros, {zero, zero}, {zero, zero}, {x, a});
      std::vector<size_t> counts(25);
      for (size_t i = 0; i < zero.size(); ++i) ++counts.at(5 * x[i] + a[i]);
      EXPECT_TRUE(looks_uniform(counts));
    });
  }
}

TEST(Client, DealsUniformSharesOfConstantInputs) {
  run_roles(loopback_setups(kServers, 1), [](net::Mesh& mesh) {
    std::vector<uint8_t> x(40'000);
    std::vector<uint8_t> a(x.size());
    if (mesh.id() == kClient) return Client(mesh, testing::prg()).deal(Z2{}, Bytes(x));
    receive_from_client<uint8_t>(mesh, {x, a});
    std::vector<size_t> counts(256);
    for (size_t i = 0; i < x.size(); ++i) ++counts[(x[i] & 0xf0) | a[i] >> 4];
    EXPECT_TRUE(looks_uniform(counts));
  });
}

TEST(Client, RefusesSharesThatDisagree) {
  for (size_t damaged = 0; damaged < 2 * kServers; ++damaged) {
    run_roles(loopback_setups(kServers, 1), [&](net::Mesh& mesh) {
      std::vector<uint8_t> x(100);
      std::vector<uint8_t> a(x.size());
      if (mesh.id() == damaged / 2) (damaged % 2 == 0 ? x : a)[99] = 4;
      if (mesh.id() != kClient) return send_to_client<uint8_t>(mesh, {x, a});
      EXPECT_PRED2(contains,
                   error_of([&] { Client(mesh, testing::prg()).open(Z2{}, MutableBytes(x)); }),
                   "wrong-answer");
    });
  }
}

}  // namespace
}  // namespace reprise::araki
