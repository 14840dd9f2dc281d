#include "gmpfhe/mpc/arithmetic.h"

#include "gmpfhe/mpc/cross_products.h"

namespace reprise::gmpfhe {
namespace {

// xy is the sum of x_i y_j over all ordered pairs of parties.
Shares product_by_ot(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus, const Shares& x,
                     const Shares& y) {
  Shares product(x.size());
  for (size_t i = 0; i < x.size(); ++i) product[i] = modulus.multiply(x[i], y[i]);
  const WordRange all{0, x.size() / 64};
  std::vector<Crossing> crossings;
  for (const size_t peer : group.without(mpc.id())) crossings.push_back({peer, all, all});
  add_cross_products<Modulus>(mpc, group, modulus, crossings, y, to_wires(x, modulus.bits()),
                              product);
  return product;
}

}  // namespace

// A pair needs only 2 x_i x_j, so each of the two is the sender for half of the values.
Shares square_by_ot(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus, const Shares& x) {
  Shares square(x.size());
  const size_t words = x.size() / 64;
  const WordRange low{0, words / 2};
  const WordRange high{words / 2, words};
  std::vector<Crossing> crossings;
  for (const size_t peer : group.without(mpc.id())) {
    crossings.push_back(peer < mpc.id() ? Crossing{peer, low, high} : Crossing{peer, high, low});
  }
  add_cross_products<Modulus>(mpc, group, modulus, crossings, x, to_wires(x, modulus.bits()),
                              square);
  for (size_t i = 0; i < x.size(); ++i) {
    square[i] = modulus.add(modulus.add(square[i], square[i]), modulus.multiply(x[i], x[i]));
  }
  return square;
}

Triples make_triples(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus, size_t count) {
  Triples triples{mpc.random_shares(modulus, count), mpc.random_shares(modulus, count), {}};
  triples.product = product_by_ot(mpc, group, modulus, triples.a, triples.b);
  return triples;
}

std::vector<Shares> make_powers(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus,
                                size_t count, size_t degree) {
  std::vector<Shares> powers;
  powers.push_back(mpc.random_shares(modulus, count));
  for (size_t k = 2; k <= degree; ++k) {
    powers.push_back(k % 2 == 0 ? square_by_ot(mpc, group, modulus, powers[k / 2 - 1])
                                : product_by_ot(mpc, group, modulus, powers[0], powers[k - 2]));
  }
  return powers;
}

Shares multiply(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus, const Shares& x,
                const Shares& y) {
  const size_t count = x.size();
  Triples triples = make_triples(mpc, group, modulus, count);
  // Open x - a and y - b.
  Shares masked(2 * count);
  for (size_t i = 0; i < count; ++i) {
    masked[i] = modulus.subtract(x[i], triples.a[i]);
    masked[count + i] = modulus.subtract(y[i], triples.b[i]);
  }
  mpc.open(group, modulus, masked);
  for (size_t i = 0; i < count; ++i) {  // xy = ab + (x - a) y + a (y - b)
    const uint64_t rest = modulus.add(modulus.multiply(masked[i], y[i]),
                                      modulus.multiply(triples.a[i], masked[count + i]));
    triples.product[i] = modulus.add(triples.product[i], rest);
  }
  return std::move(triples.product);
}

Shares evaluate(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus,
                std::span<const uint64_t> polynomial, Shares x) {
  const size_t degree = polynomial.size() - 1;
  const std::vector<Shares> powers = make_powers(mpc, group, modulus, x.size(), degree);
  // Open d = x - a. Then f(x) = f(a + d) = sum of g_k [a^k], where g depends only on f and d.
  for (size_t i = 0; i < x.size(); ++i) x[i] = modulus.subtract(x[i], powers[0][i]);
  mpc.open(group, modulus, x);

  std::vector<uint64_t> shifted(polynomial.size());  // the same polynomial, in powers of a
  for (size_t i = 0; i < x.size(); ++i) {
    shifted.assign(polynomial.begin(), polynomial.end());
    for (size_t low = 0; low < degree; ++low) {
      for (size_t k = degree; k > low; --k) {
        shifted[k - 1] = modulus.add(shifted[k - 1], modulus.multiply(shifted[k], x[i]));
      }
    }
    x[i] = mpc.id() == group.first ? shifted[0] : 0;
    for (size_t k = 1; k <= degree; ++k) {
      x[i] = modulus.add(x[i], modulus.multiply(shifted[k], powers[k - 1][i]));
    }
  }
  return x;
}

}  // namespace reprise::gmpfhe
