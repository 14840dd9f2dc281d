#include "gmpfhe/bgv/polynomial.h"

#include <NTL/ZZ.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "math/modulus.h"

namespace reprise::gmpfhe::bgv {
namespace {

void sum_into(const Prime& prime, Residues out, std::initializer_list<Prime::Scaled> terms) {
  prime.sum(std::span(terms), out);
}

// The coefficients of a polynomial modulo Q, the product of some primes, as small as they can be:
// the sum of y_i * Q / q_i, less as many Q as that overflows. See Halevi, Polyakov and Shoup, "An
// Improved RNS Variant of the BFV Homomorphic Encryption Scheme".
class Lift {
 public:
  // Of polynomial * (the product of `factor`) / divisor.
  Lift(const Polynomial& polynomial, PrimeSet from, PrimeSet factor = 0, int64_t divisor = 1)
      : chain_(polynomial.chain()), from_(from) {
    std::vector<Prime::Scaled> fractions;
    for (const size_t i : members(from)) {
      const Prime& prime = chain_.prime(i);
      const int64_t below = prime.product(chain_.modulus_modulo(from & ~only(i), prime), divisor);
      const int64_t scale =
          prime.product(chain_.modulus_modulo(factor, prime), prime.inverse(below));
      const Limb& part = parts_.emplace_back(polynomial.coefficients(i));
      sum_into(prime, part, {{part.data(), scale}});
      fractions.push_back({part.data(), prime.value()});
    }
    if (fractions.size() < 2) return;
    overflow_ = make_limb(chain_.degree());
    chain_.prime(0).round_fractions(fractions, overflow_);
  }

  // The values of the lift times `factor`, modulo another prime.
  void evaluate(size_t index, int64_t factor, Residues out) const {
    const Prime& prime = chain_.prime(index);
    std::vector<Prime::Scaled> terms;
    const auto add_term = [&](const Limb& limb, PrimeSet weight, int64_t sign) {
      terms.push_back(
          {limb.data(), sign * prime.product(chain_.modulus_modulo(weight, prime), factor)});
    };
    for (const size_t i : members(from_)) add_term(parts_[terms.size()], from_ & ~only(i), 1);
    if (overflow_.size() > 0) add_term(overflow_, from_, -1);
    prime.sum(terms, out);
    chain_.transform(index).to_values(out);
  }

  // Calls visit(index, coefficient), exactly.
  template <class Visit>
  void for_each_integer(Visit visit) const {
    const std::vector<size_t> primes = members(from_);
    NTL::ZZ modulus(1);
    for (const size_t i : primes) modulus *= chain_.prime(i).value();
    std::vector<NTL::ZZ> weights;
    weights.reserve(primes.size());
    for (const size_t i : primes) weights.push_back(modulus / chain_.prime(i).value());
    NTL::ZZ sum;
    for (size_t k = 0; k < chain_.degree(); ++k) {
      NTL::mul(sum, modulus, overflow_.size() > 0 ? -std::lround(overflow_[k]) : 0);
      for (size_t i = 0; i < primes.size(); ++i) {
        NTL::MulAddTo(sum, weights[i], std::lround(parts_[i][k]));
      }
      visit(k, sum);
    }
  }

 private:
  const Chain& chain_;
  PrimeSet from_;
  std::vector<Limb> parts_;
  Limb overflow_;
};

}  // namespace

Polynomial::Polynomial(const Chain& chain, PrimeSet primes)
    : chain_(&chain), primes_(primes), limbs_(std::bit_width(chain.all())) {
  for (const size_t i : members(primes)) limbs_.at(i) = make_limb(chain.degree());
}

Polynomial Polynomial::uniform(const Chain& chain, PrimeSet primes, Prg& prg) {
  const size_t degree = chain.degree();
  const Buffer<uint64_t> words(std::popcount(primes) * degree);
  size_t first = 0;
  for (const size_t i : members(primes)) {
    math::sample_below(
        chain.prime(i).value(), [&](MutableBytes out) { prg.fill(out); },
        words.subspan(first, degree));
    first += degree;
  }
  return from_words(chain, primes, words);
}

Polynomial Polynomial::from_coefficients(const Chain& chain, PrimeSet primes,
                                         ConstResidues integers) {
  Polynomial result(chain, primes);
  for (const size_t i : members(primes)) {
    std::copy(integers.begin(), integers.end(), result.limbs_[i].begin());
    chain.transform(i).to_values(result.limbs_[i]);
  }
  return result;
}

Polynomial Polynomial::from_power_basis(const Chain& chain, PrimeSet primes,
                                        std::span<const uint64_t> words, size_t stride) {
  const size_t degree = chain.degree();
  Polynomial result(chain, primes);
  const Buffer<int64_t> in(degree);
  const Buffer<int64_t> out(degree);
  for (const size_t i : members(primes)) {
    const Prime& prime = chain.prime(i);
    const Limb& limb = result.limbs_[i];
    for (size_t k = 0; k < degree; ++k) {
      in[k] = static_cast<int64_t>(prime.from_word(words[i * stride + k]));
    }
    chain.ring().from_power_basis(in, out);
    std::copy(out.begin(), out.end(), limb.begin());
    sum_into(prime, limb, {{limb.data(), 1}});
    chain.transform(i).to_values(limb);
  }
  return result;
}

Polynomial Polynomial::from_words(const Chain& chain, PrimeSet primes,
                                  std::span<const uint64_t> words) {
  if (words.size() != std::popcount(primes) * chain.degree()) {
    fail(Fault::kProtocol, "a polynomial has {} words, which does not fit its ring", words.size());
  }
  Polynomial result(chain, primes);
  for (const size_t i : members(primes)) {
    const Prime prime = chain.prime(i);
    bool is_reduced = true;
    for (size_t k = 0; k < chain.degree(); ++k) {
      is_reduced &= words[k] < static_cast<uint64_t>(prime.value());
      result.limbs_[i][k] = prime.from_word(words[k] & (only(Prime::kMostBits) - 1));
    }
    if (!is_reduced) fail(Fault::kProtocol, "a polynomial has a word that is not below its prime");
    words = words.subspan(chain.degree());
  }
  return result;
}

Buffer<uint64_t> Polynomial::to_words() const {
  Buffer<uint64_t> words(std::popcount(primes_) * chain_->degree());
  uint64_t* next = words.data();
  for (const size_t i : members(primes_)) {
    const Prime prime = chain_->prime(i);
    for (const double value : limb(i).first(chain_->degree())) *next++ = prime.to_word(value);
  }
  return words;
}

Limb Polynomial::coefficients(size_t prime) const {
  Limb result = make_limb(chain_->degree());
  std::copy(limbs_[prime].begin(), limbs_[prime].end(), result.begin());
  chain_->transform(prime).to_coefficients(result);
  return result;
}

void Polynomial::add(const Polynomial& other, int64_t factor) {
  for (const size_t i : members(primes_)) {
    sum_into(chain_->prime(i), limbs_[i], {{limbs_[i].data(), 1}, {other.limb(i).data(), factor}});
  }
}

void Polynomial::add_product(const Polynomial& a, const Polynomial& b) {
  for (const size_t i : members(primes_)) {
    chain_->prime(i).add_product(a.limb(i), b.limb(i), 1, limbs_[i]);
  }
}

void Polynomial::scale(int64_t factor) {
  for (const size_t i : members(primes_)) {
    sum_into(chain_->prime(i), limbs_[i], {{limbs_[i].data(), factor}});
  }
}

void Polynomial::divide(int64_t divisor) {
  for (const size_t i : members(primes_)) {
    sum_into(chain_->prime(i), limbs_[i], {{limbs_[i].data(), chain_->prime(i).inverse(divisor)}});
  }
}

void Polynomial::permute(std::span<const uint32_t> sources) {
  Limb spare = make_limb(chain_->degree());
  for (const size_t i : members(primes_)) {
    const double* from = limbs_[i].data();
    for (size_t k = 0; k < sources.size(); ++k) spare[k] = from[sources[k]];
    std::swap(spare, limbs_[i]);
  }
}

void Polynomial::add_multiple(const Polynomial& other, PrimeSet primes, int64_t factor) {
  for (const size_t i : members(primes_ & other.primes_)) {
    const Prime& prime = chain_->prime(i);
    const int64_t multiple = prime.product(chain_->modulus_modulo(primes, prime), factor);
    sum_into(prime, limbs_[i], {{limbs_[i].data(), 1}, {other.limb(i).data(), multiple}});
  }
}

Polynomial Polynomial::restricted(PrimeSet primes) const {
  Polynomial result(*chain_, primes);
  for (const size_t i : members(primes)) {
    std::copy(limbs_[i].begin(), limbs_[i].end(), result.limbs_[i].begin());
  }
  return result;
}

// (x * added - t * [x * added / t] modulo dropped) / dropped.
Polynomial Polynomial::switched(PrimeSet primes, int64_t plain_modulus) const {
  const PrimeSet added = primes & ~primes_;
  const PrimeSet dropped = primes_ & ~primes;
  Polynomial result(*chain_, primes);
  if (dropped == 0) {
    result.add_multiple(*this, added);
    return result;
  }
  const Lift remainder(*this, dropped, added, plain_modulus);
  for (const size_t i : members(primes)) {
    const Prime& prime = chain_->prime(i);
    const int64_t inverse = prime.inverse(chain_->modulus_modulo(dropped, prime));
    const Limb& out = result.limbs_[i];
    remainder.evaluate(i, prime.product(-plain_modulus, inverse), out);
    if ((added & only(i)) != 0) continue;
    const int64_t ratio = prime.product(chain_->modulus_modulo(added, prime), inverse);
    sum_into(prime, out, {{out.data(), 1}, {limbs_[i].data(), ratio}});
  }
  return result;
}

Polynomial Polynomial::extended(PrimeSet from, PrimeSet to) const {
  Polynomial result = restricted(from);
  result.primes_ = from | to;
  const Lift lift(*this, from);
  for (const size_t i : members(to & ~from)) {
    result.limbs_[i] = make_limb(chain_->degree());
    lift.evaluate(i, 1, result.limbs_[i]);
  }
  return result;
}

double Polynomial::norm_bits() const {
  const Lift lift(*this, primes_);
  int64_t shift = 0;  // that brings them all into a double's range
  lift.for_each_integer([&](size_t, const NTL::ZZ& integer) {
    shift = std::max<int64_t>(shift, NTL::NumBits(integer) - 60);
  });
  std::vector<double> scaled(chain_->degree());
  lift.for_each_integer(
      [&](size_t k, const NTL::ZZ& integer) { scaled[k] = NTL::conv<double>(integer >> shift); });
  return std::log2(chain_->ring().canonical_norm(scaled)) + static_cast<double>(shift);
}

std::vector<uint8_t> Polynomial::low_bytes() const {
  std::vector<uint8_t> result(chain_->degree());
  Lift(*this, primes_).for_each_integer([&](size_t k, const NTL::ZZ& integer) {
    result[k] = NTL::rem(integer, 256);
  });
  return result;
}

}  // namespace reprise::gmpfhe::bgv
