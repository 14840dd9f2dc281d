#include "gmpfhe/mpc/conversions.h"

#include <algorithm>
#include <utility>

#include "gmpfhe/mpc/arithmetic.h"
#include "gmpfhe/mpc/cross_products.h"

namespace reprise::gmpfhe {
namespace {

// The polynomial that maps each x from 0 to 2(p - 1) to x mod p, by Lagrange's formula.
std::vector<uint64_t> conversion_polynomial(uint64_t p, const Modulus& modulus) {
  const uint64_t degree = 2 * (p - 1);
  std::vector<uint64_t> sum(degree + 1);
  for (uint64_t point = 0; point <= degree; ++point) {
    std::vector<uint64_t> basis(degree + 1);
    basis[0] = point % p;
    for (uint64_t root = 0; root <= degree; ++root) {
      if (root == point) continue;
      const uint64_t scale = modulus.power(modulus.subtract(point, root), modulus.value() - 2);
      for (size_t k = degree + 1; k-- > 0;) {
        const uint64_t shifted = k == 0 ? 0 : basis[k - 1];
        basis[k] =
            modulus.multiply(modulus.subtract(shifted, modulus.multiply(basis[k], root)), scale);
      }
    }
    for (size_t k = 0; k <= degree; ++k) sum[k] = modulus.add(sum[k], basis[k]);
  }
  return sum;
}

// Figure 4, as a tree. Each half of a group shares the sum of its own digits modulo p, so together
// they share a value of at most 2(p - 1).
Shares convert_in_tree(AdditiveMpc& mpc, PartyRange group, const Modulus& modulus,
                       std::span<const uint64_t> polynomial, const Shares& digits) {
  if (group.size() == 1) return digits;
  return evaluate(mpc, group, modulus, polynomial,
                  convert_in_tree(mpc, group.half_with(mpc.id()), modulus, polynomial, digits));
}

template <class Ring, class Element = typename Ring::Element>
Secrets<Element> weigh(const AdditiveMpc& mpc, const Ring& ring, const WeightedBits& bits,
                       const Secrets<Element>& converted) {
  const size_t count = converted.size() / bits.wires.size();
  Secrets<Element> sums(count, ring.from_signed(mpc.id() == 0 ? bits.constant : 0));
  for (size_t wire = 0; wire < bits.wires.size(); ++wire) {
    const Element weight = ring.from_signed(bits.weights[wire]);
    for (size_t i = 0; i < count; ++i) {
      sums[i] = ring.add(sums[i], ring.multiply(weight, converted[wire * count + i]));
    }
  }
  return sums;
}

// The parties join one by one. With x shared among those before it, a party's bit b makes
// x + b - 2bx, which takes one OT with each of them.
Secrets<Wide> convert_in_chain(AdditiveMpc& mpc, const Bits& bits) {
  Secrets<Wide> shares(64 * bits.size());
  for (size_t i = 0; i < shares.size(); ++i) shares[i] = bits.at(i);
  Secrets<Wide> doubled(shares.size());
  const WordRange all{0, bits.size()};
  for (size_t joining = std::max<size_t>(mpc.id(), 1); joining < mpc.everyone().end; ++joining) {
    const PartyRange group{0, joining + 1};
    std::vector<Crossing> crossings;
    if (mpc.id() == joining) {
      for (const size_t peer : group.without(joining)) crossings.push_back({peer, {}, all});
    } else {
      crossings.push_back({joining, all, {}});
      for (size_t i = 0; i < shares.size(); ++i) doubled[i] = MaskRing::subtract(0, 2 * shares[i]);
    }
    add_cross_products<MaskRing>(mpc, group, {}, crossings, doubled, {&bits, 1}, shares);
  }
  return shares;
}

// Makes shares modulo 2^80 into shares over the integers, in two's complement. Every other party
// keeps a mask and hands the rest to party 0. The masks are too short to wrap.
void lift_to_integers(AdditiveMpc& mpc, Secrets<Wide>& shares) {
  constexpr size_t kMaskBits = MaskRing::kBits - 5;  // for up to 15 of them, and a sign
  constexpr size_t kBytes = MaskRing::kBits / 8;
  const size_t step = AdditiveMpc::kRoundBytes / kBytes / mpc.everyone().size();
  for (size_t first = 0; first < shares.size(); first += step) {
    const auto some = std::span(shares).subspan(first, std::min(step, shares.size() - first));
    std::vector<Bytes> received;
    if (mpc.id() == 0) {
      for (const size_t peer : mpc.everyone().without(0)) {
        received.emplace_back(mpc.postbox().from(peer, some.size() * kBytes));
      }
    } else {
      const MutableBytes message = mpc.postbox().to(0, some.size() * kBytes);
      Secrets<Wide> masks(some.size());
      mpc.randomness().fill(mutable_bytes_of(masks));
      for (size_t i = 0; i < some.size(); ++i) {
        const Wide mask = masks[i] >> (128 - kMaskBits);
        const Wide rest = std::exchange(some[i], mask) - mask;
        std::memcpy(&message[i * kBytes], &rest, kBytes);
      }
    }
    mpc.postbox().exchange();
    for (const Bytes message : received) {
      for (size_t i = 0; i < some.size(); ++i) {
        Wide rest = 0;
        std::memcpy(&rest, &message[i * kBytes], kBytes);
        some[i] = MaskRing::add(some[i], rest);
      }
    }
  }
}

}  // namespace

void bits_to_residues(AdditiveMpc& mpc, const WeightedBits& bits, Primes primes,
                      const OnResidues& on_residues) {
  Bits all;  // end to end, so that the wires share their rounds
  for (const Bits& wire : bits.wires) all.append(wire);
  if (mpc.variant() == Variant::kPaper) {
    const Shares digits = from_wires({&all, 1});
    for (size_t index = 0; index < primes.size(); ++index) {
      const Modulus modulus(primes[index]);
      const Shares converted =
          convert_in_tree(mpc, mpc.everyone(), modulus, conversion_polynomial(2, modulus), digits);
      on_residues(index, weigh(mpc, modulus, bits, converted));
    }
    return;
  }

  Secrets<Wide> integers = weigh(mpc, MaskRing{}, bits, convert_in_chain(mpc, all));
  lift_to_integers(mpc, integers);
  constexpr Wide kSignBit = Wide{1} << (MaskRing::kBits - 1);
  Shares residues(integers.size());
  for (size_t index = 0; index < primes.size(); ++index) {
    const Modulus modulus(primes[index]);
    const uint64_t bias = modulus.reduce(kSignBit);
    for (size_t i = 0; i < integers.size(); ++i) {
      residues[i] = modulus.subtract(modulus.reduce(integers[i] ^ kSignBit), bias);
    }
    on_residues(index, residues);
  }
}

void trits_to_residues(AdditiveMpc& mpc, const Shares& trits, int64_t constant, Primes primes,
                       const OnResidues& on_residues) {
  if (mpc.variant() == Variant::kBest) {
    return bits_to_residues(mpc, {residues_to_bits(mpc, Modulus(3), trits), {1, 2}, constant},
                            primes, on_residues);
  }
  for (size_t index = 0; index < primes.size(); ++index) {
    const Modulus modulus(primes[index]);
    Shares converted =
        convert_in_tree(mpc, mpc.everyone(), modulus, conversion_polynomial(3, modulus), trits);
    const uint64_t added = modulus.from_signed(mpc.id() == 0 ? constant : 0);
    for (uint64_t& share : converted) share = modulus.add(share, added);
    on_residues(index, converted);
  }
}

// Figure 5, as a tree: bits(x) = (bits(sum of the lower half) + bits(sum of the upper)) mod q.
Number residues_to_bits(AdditiveMpc& mpc, PartyRange group, const Number& modulus,
                        const Number& share) {
  if (group.size() == 1) return share;
  const Number half_sum = residues_to_bits(mpc, group.half_with(mpc.id()), modulus, share);
  const Number zero(share.size(), Bits(share[0].size()));
  const bool lower = group.lower_half().has(mpc.id());
  Gates gates(mpc, group);
  return gates.run(
      [&] { return add_modulo(gates, lower ? half_sum : zero, lower ? zero : half_sum, modulus); });
}

Number residues_to_bits(AdditiveMpc& mpc, const Modulus& modulus, const Shares& shares) {
  const size_t width = std::bit_width(modulus.value());
  return residues_to_bits(mpc, mpc.everyone(),
                          to_wires(Shares(shares.size(), modulus.value()), width),
                          to_wires(shares, width));
}

Number add(Gates& gates, const Number& x, const Number& y) {
  Number sum;
  std::vector<Bits> carry = {Bits(x[0].size())};
  for (size_t bit = 0; bit < x.size(); ++bit) {
    sum.push_back(x[bit] ^ y[bit] ^ carry[0]);
    carry = gates.majority_each({x[bit]}, {y[bit]}, carry);
  }
  sum.push_back(std::move(carry[0]));
  return sum;
}

// The subtraction of the modulus ripples along with the addition.
Number add_modulo(Gates& gates, const Number& x, const Number& y, const Number& public_modulus) {
  Number sum;
  Number reduced;
  std::vector<Bits> carries(2, Bits(x[0].size()));  // the carry and the borrow
  for (size_t bit = 0; bit < x.size(); ++bit) {
    const Bits modulus = gates.constant(public_modulus[bit]);
    sum.push_back(x[bit] ^ y[bit] ^ carries[0]);
    reduced.push_back(sum.back() ^ modulus ^ carries[1]);
    carries = gates.majority_each({x[bit], gates.invert(sum.back())}, {y[bit], modulus}, carries);
  }
  // A sum that carries always borrows, so it is below the modulus just if the two differ.
  return gates.select(carries[0] ^ carries[1], std::move(reduced), sum);
}

}  // namespace reprise::gmpfhe
