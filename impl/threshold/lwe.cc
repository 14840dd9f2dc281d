#include "threshold/lwe.h"

#include <cmath>

#include "math/ntt.h"
#include "threshold/integers.h"

namespace reprise::threshold {
namespace {

using Polynomial = Lwe::Polynomial;

const math::Ntt<uint64_t>& ntt() {
  static const auto transform =
      math::Ntt<uint64_t>::negacyclic(math::Modulus(LweField::kPrime), Lwe::kDegree, select_isa());
  return transform;
}

std::span<uint64_t> words_of(Polynomial& a) {
  return {reinterpret_cast<uint64_t*>(a.data()), a.size()};
}

Polynomial transformed(Polynomial a) {
  ntt().forward(words_of(a));
  return a;
}

Polynomial times_transformed(Polynomial a, const Polynomial& b) {
  Polynomial product = scaled(transformed(std::move(a)), b);
  ntt().inverse(words_of(product));
  return product;
}

// Half a sum of signs is the centred binomial.
Shares<LweField> shared_noise(ShamirMpc<LweField>& mpc) {
  const Shares<LweField> signs = mpc.random_signs(Lwe::kNoiseCoins * Lwe::kDegree);
  Shares<LweField> sums(Lwe::kDegree);
  for (size_t i = 0; i < signs.size(); ++i) {
    sums[i % Lwe::kDegree] = sums[i % Lwe::kDegree] + signs[i];
  }
  return LweField::of(2).inverse() * sums;
}

}  // namespace

size_t Lwe::most_addends(size_t bits) {
  // Each adds noise e * f + h - g * s. Nine deviations leave 2^-50 for all coefficients together.
  constexpr double kVariance = kNoiseCoins / 4.0;
  constexpr double kVariancePerAddend = 2 * kDegree * kVariance * kVariance + kVariance;
  const double deviation = static_cast<double>(step(bits)) / 2 / 9;
  return static_cast<size_t>(std::min(deviation * deviation / kVariancePerAddend, 1e18));
}

Polynomial Lwe::noise(Prg& prg) {
  Values<uint64_t> coins(kDegree);
  prg.fill(mutable_bytes_of(coins));
  for (uint64_t& word : coins) {
    uint64_t heads = 0;  // std::popcount may look secrets up in a table
    for (size_t coin = 0; coin < kNoiseCoins; ++coin) heads += word >> coin & 1;
    word = heads;
  }
  return elements_of<LweField>(coins) + -LweField::of(kNoiseCoins / 2);
}

// (u, v) = (a f + g, b f + h + d x)
Lwe::Row Lwe::encrypt(const PublicKey& key, std::span<const uint64_t> plaintexts, Prg& prg) {
  Polynomial x = elements_of<LweField>(plaintexts);
  x.resize(kDegree);
  const Polynomial f = transformed(noise(prg));
  return {times_transformed(key.a, f) + noise(prg),
          times_transformed(key.b, f) + noise(prg) + LweField::of(step(key.bits)) * x,
          plaintexts.size()};
}

void Lwe::add(Row& sum, const Row& addend) {
  sum.u = std::move(sum.u) + addend.u;
  sum.v = std::move(sum.v) + addend.v;
}

// Shared s and e, a public coin a, and b = a s + e opened. The product is local, since a is public.
ThresholdLwe::Key ThresholdLwe::generate_key(ShamirMpc<Field>& mpc,
                                             const DecryptionParameters& parameters) {
  const Shares<Field> s = shared_noise(mpc);
  Prg coins = mpc.public_stream();
  const Polynomial a = sample<Field>(coins, kDegree);
  const Shares<Field> e = shared_noise(mpc);
  return {{parameters.bits, a, mpc.open(times_transformed(s, transformed(a)) + e)}, s};
}

ThresholdLwe::ThresholdLwe(ShamirMpc<Field>& mpc, const Shares<Field>& secret,
                           const DecryptionParameters& parameters)
    : mpc_(mpc), transformed_secret_(transformed(secret)), bits_(parameters.bits) {
  mpc.adopt(secret);
}

Decrypted<LweField> ThresholdLwe::decrypt(std::span<const Row> rows) {
  // v - u s = d x + noise
  Shares<Field> noisy;
  for (const Row& row : rows) {
    append(noisy, slice(row.v - times_transformed(row.u, transformed_secret_), 0, row.size()));
  }
  // Since m * d = -1, multiplying d * x + noise by -m gives x - m * noise. Another multiple of m
  // lifts that into [0, p) for any noise in [-d/2, d/2), so rounding is a remainder modulo m.
  const Field m = Field::of(uint64_t{1} << bits_);
  return {remainder(mpc_, m * (Field::of(step(bits_) / 2 - 1) - noisy), bits_)};
}

}  // namespace reprise::threshold
