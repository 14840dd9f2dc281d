#include "threshold/elgamal.h"

#include <algorithm>

#include "core/error.h"
#include "threshold/integers.h"

namespace reprise::threshold {
namespace {

using Batch = std::span<const ElGamal::Ciphertext>;

// Algorithm 5's 2^((sigma - 1) / 2) at sigma = 40, rounded up to a whole number of bits.
constexpr size_t kBlindingBits = 20;

uint64_t largest_plaintext(size_t bits) { return (uint64_t{1} << bits) - 1; }

uint64_t search_limit(size_t bits) {
  return (uint64_t{2} << (bits + kBlindingBits)) + largest_plaintext(bits);
}

// Line 22 of Algorithm 1, and lines 2 to 10 of Algorithm 5: opens Z = Y + r * G, where Y is
// X = d - key * c, or xmax * G - X if `flip` is set.
std::vector<Point> open_blinded(ShamirMpc<BaseField>& mpc, Batch batch,
                                const Shares<BaseField>& key_bits, uint64_t xmax,
                                const Shares<BaseField>& flip, const SharedBits<BaseField>& r) {
  std::vector<Point> c;
  std::vector<Point> d;
  for (const ElGamal::Ciphertext& ciphertext : batch) {
    c.push_back(ciphertext.c);
    d.push_back(ciphertext.d);
  }
  SharedBits<BaseField> key;
  for (const BaseField& bit : key_bits) key.emplace_back(batch.size(), bit);
  SharedPoints x = add_points(mpc, SharedPoints::of(d), -multiply_points(mpc, key, c));

  const BaseField one = BaseField::of(1);
  const Point top = public_multiple_of_generator(xmax).affine();
  x.y = mpc.multiply(x.y * (one - flip - flip));
  const SharedPoints y = add_points(mpc, x, {top.x * flip, (top.y - one) * flip + one, flip});

  const std::vector<Point> generators(batch.size(), generator());
  return open_points(mpc, add_points(mpc, y, multiply_points(mpc, r, generators)));
}

// The same point, as sign * d - (sign * key) * c + (flip * xmax + r) * G: linear in three shares.
std::vector<Point> open_blinded(ShamirMpc<ScalarField>& mpc, Batch batch,
                                const Shares<ScalarField>& key, uint64_t xmax,
                                const Shares<ScalarField>& flip, const SharedBits<ScalarField>& r) {
  const Shares<ScalarField> sign = ScalarField::of(1) - flip - flip;
  const Shares<ScalarField> signed_key =
      mpc.multiply(sign * Shares<ScalarField>(batch.size(), key.front()));
  const Shares<ScalarField> offset = ScalarField::of(xmax) * flip + value_of(r);
  std::vector<Point> shares(batch.size());
  for (size_t i = 0; i < batch.size(); ++i) {
    shares[i] = sum_of_secret_multiples(
        {{sign[i], batch[i].d}, {-signed_key[i], batch[i].c}, {offset[i], generator()}});
  }
  return open_in_exponent(mpc, shares);
}

// 1 where 0 <= z - r <= xmax. The search alone cannot tell, since the blinding widens it.
template <class F>
Shares<F> is_in_range(ShamirMpc<F>& mpc, const std::vector<uint64_t>& z, const SharedBits<F>& r,
                      uint64_t xmax) {
  std::vector<uint64_t> above(z.size());
  std::vector<uint64_t> lowest(z.size());
  for (size_t i = 0; i < z.size(); ++i) {
    above[i] = z[i] + 1;
    lowest[i] = z[i] - std::min(z[i], xmax);
  }
  const Shares<F> not_negative = SharedIntegers<F>::is_below(mpc, r, above);
  return not_negative - SharedIntegers<F>::is_below(mpc, r, lowest);
}

}  // namespace

// (c, d) = (r G, r h + x G)
ElGamal::Row ElGamal::encrypt(const PublicKey& key, std::span<const uint64_t> plaintexts,
                              Prg& prg) {
  const ScalarField one = ScalarField::of(1);
  const Values<ScalarField> r = sample<ScalarField>(prg, plaintexts.size());
  Row row;
  for (size_t i = 0; i < r.size(); ++i) {
    // (x + 1) * G - G, so that zero takes as long as any other plaintext.
    const ScalarField above = ScalarField::of(plaintexts[i]) + one;
    row.push_back(
        {sum_of_secret_multiples({{r[i], generator()}}),
         sum_of_secret_multiples({{r[i], key}, {above, generator()}, {-one, generator()}})});
  }
  return row;
}

void ElGamal::add(Row& sum, const Row& addend) {
  for (size_t i = 0; i < sum.size(); ++i) {
    sum[i] = {(Projective::of(sum[i].c) + Projective::of(addend[i].c)).affine(),
              (Projective::of(sum[i].d) + Projective::of(addend[i].d)).affine()};
    if (sum[i].c.is_identity()) {
      fail(Fault::kUsage, "the ciphertexts cancel: their points c add up to the identity");
    }
  }
}

// A shared s, and h = s G opened.
template <class F>
typename ThresholdElGamal<F>::Key ThresholdElGamal<F>::generate_key(
    ShamirMpc<F>& mpc, const DecryptionParameters& /*parameters*/) {
  if constexpr (std::is_same_v<F, BaseField>) {
    const SharedBits<F> bits = mpc.random_bits(kSecretShares, 1);
    Key key{open_points(mpc, multiply_points(mpc, bits, {&generator(), 1})).front(), {}};
    for (const Shares<F>& bit : bits) append(key.secret, bit);
    return key;
  } else {
    const Shares<F> secret = mpc.random(1);
    const Point share = sum_of_secret_multiples({{secret.front(), generator()}});
    return {open_in_exponent(mpc, {&share, 1}).front(), secret};
  }
}

template <class F>
size_t ThresholdElGamal<F>::table_bytes(size_t parties, const DecryptionParameters& parameters) {
  return LogarithmSearch::memory_bytes(parties, search_limit(parameters.bits), parameters.count);
}

template <class F>
ThresholdElGamal<F>::ThresholdElGamal(ShamirMpc<F>& mpc, const Shares<F>& secret,
                                      const DecryptionParameters& parameters)
    : mpc_(mpc),
      secret_(secret),
      bits_(parameters.bits),
      search_(mpc.mesh(), search_limit(parameters.bits), parameters.count) {
  mpc.adopt(secret);
}

template <class F>
Decrypted<F> ThresholdElGamal<F>::decrypt(std::span<const Row> rows) {
  Row all;
  for (const Row& row : rows) all.insert(all.end(), row.begin(), row.end());
  Shares<F> plaintexts;
  for (size_t first = 0; first < all.size(); first += kBatch) {
    const Decrypted<F> some = decrypt_batch({&all[first], std::min(kBatch, all.size() - first)});
    if (some.out_of_range) return {{}, first + *some.out_of_range};
    append(plaintexts, some.plaintexts);
  }
  return {plaintexts};
}

// Algorithm 5.
template <class F>
Decrypted<F> ThresholdElGamal<F>::decrypt_batch(Batch batch) {
  const uint64_t xmax = largest_plaintext(bits_);
  const size_t width = bits_ + kBlindingBits;
  // r = r1 + r2, whose distribution is a triangle, and the coin that flips x
  const SharedBits<F> coins = mpc_.random_bits(2 * width + 1, batch.size());
  const Shares<F>& flip = coins.back();
  const SharedBits<F> r =
      SharedIntegers<F>::add(mpc_, {&coins[0], &coins[width]}, {&coins[width], &coins[2 * width]});

  // z = y + r, from the point Z = z G
  std::vector<uint64_t> z;
  for (const auto& found : search_.find(open_blinded(mpc_, batch, secret_, xmax, flip, r))) {
    if (!found) return {{}, z.size()};
    z.push_back(*found);
  }

  // y = z - r,  x = y + flip (xmax - 2y)
  const Shares<F> y = elements_of<F>(z) - value_of(r);
  const Shares<F> x = y + mpc_.multiply(flip * (F::of(xmax) - y - y));
  const Values<F> in_range = mpc_.open(is_in_range(mpc_, z, r, xmax));
  for (size_t i = 0; i < in_range.size(); ++i) {
    if (in_range[i] == F()) return {{}, i};
  }
  return {x};
}

template class ThresholdElGamal<BaseField>;
template class ThresholdElGamal<ScalarField>;

}  // namespace reprise::threshold
