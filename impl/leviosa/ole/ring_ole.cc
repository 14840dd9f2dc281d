#include "leviosa/ole/ring_ole.h"

#include <algorithm>

#include "core/error.h"
#include "leviosa/algebra/expander.h"
#include "leviosa/kernels/ring.h"
#include "math/ntt.h"

namespace reprise::leviosa {
namespace {

// Decryption tolerates an error of q / 2p. The flood takes half of that, rounding d0 an eighth, and
// what is left is twelve deviations or more of d1's rounding times the key.
constexpr unsigned kSpareBitsOfD0 = 3;
constexpr unsigned kSpareBitsOfD1 = 11;

// A rounded reply travels in digits so short that one times the key stays, by seventeen deviations,
// within half of this prime. So the receiver multiplies exactly without the Chinese remainders.
constexpr uint64_t kDecryptionPrime = (1 << 30) - 3 * (1 << 15) + 1;

// A polynomial over the integers, in base 2^32, plus a bias.
struct BiasedDigits {
  BiasedDigits(size_t degree, size_t digit_count, Wide stored_bias) : bias(stored_bias) {
    for (size_t i = 0; i < digit_count; ++i) digits.emplace_back(degree);
  }

  std::vector<Buffer<uint32_t>> digits;
  Wide bias;
};

struct Term {
  const BiasedDigits& polynomial;
  Element factor;
};

// The ring modulo one prime.
struct Limb {
  Limb(uint64_t prime, size_t degree, Isa isa)
      : field(prime, isa),
        transform(math::Ntt<uint32_t>::negacyclic(field, degree, isa)),
        uniform(degree) {}

  // out = offset + the sum of the terms, without their biases.
  void combine(std::initializer_list<Term> terms, Residues out, Element offset = 0) const {
    for (const Term& term : terms) {
      offset =
          field.subtract(offset, field.multiply(field.reduce(term.polynomial.bias), term.factor));
    }
    std::fill(out.begin(), out.end(), static_cast<uint32_t>(offset));
    for (const Term& term : terms) {
      Element factor = term.factor;
      for (const Buffer<uint32_t>& digit : term.polynomial.digits) {
        field.add_multiple(out, digit, factor);
        factor = field.reduce(Wide{factor} << 32);
      }
    }
  }

  Field field;
  math::Ntt<uint32_t> transform;
  Buffer<uint32_t> uniform;  // r, transformed
  Element plain_prime = 0;   // p
  Element plain_scale = 0;   // -1 / p
  Element weight = 1;        // this prime / q, so that x / q = sum(weight * x / prime) modulo 1
};

bool all_below(ConstResidues words, uint64_t bound) {
  uint32_t gaps = 0;
  for (const uint32_t word : words) gaps |= static_cast<uint32_t>(bound - 1) - word;
  return gaps >> 31 == 0;
}

// phases += (words - bias) << shift
template <class Phase>
void add_shifted(std::span<Phase> phases, ConstResidues words, uint32_t bias, unsigned shift) {
  for (size_t i = 0; i < phases.size(); ++i) phases[i] += (Phase{words[i]} - bias) << shift;
}

// With 64 bits after the point.
Wide times_prime(uint64_t phase, uint64_t prime) { return Wide{phase} * prime; }
Wide times_prime(Wide phase, uint64_t prime) {
  return (phase >> 64) * prime + (times_prime(static_cast<uint64_t>(phase), prime) >> 64);
}

class RingOle final : public PassiveOle {
 public:
  RingOle(const Field& field, const RingShape& shape, const Seed& public_seed)
      : field_(field),
        degree_(shape.degree),
        flood_bits_(shape.flood_bits),
        slots_(math::Ntt<Element>::negacyclic(field, degree_, field.isa())),
        decryption_(kDecryptionPrime, degree_, field.isa()) {
    for (const uint64_t prime : shape.primes) {
      Limb& limb = limbs_.emplace_back(prime, degree_, field.isa());
      Expander expander(limb.field);
      expander.elements(public_seed, Stream{}, limbs_.size() * degree_, plain_);
      std::copy(plain_.begin(), plain_.end(), limb.uniform.begin());
      limb.plain_prime = limb.field.reduce(field.prime());
      limb.plain_scale = limb.field.negate(limb.field.inverse(limb.plain_prime));
      for (const uint64_t other : shape.primes) {
        if (other == prime) continue;
        limb.weight =
            limb.field.multiply(limb.weight, limb.field.inverse(limb.field.reduce(other)));
      }
      modulus_in_field_ = field.multiply(modulus_in_field_, field.reduce(prime));
      request_bits_ += limb.field.bits();
    }
  }

  size_t largest_batch() const override { return degree_; }

  Sizes message_bytes(size_t /*count*/) const override {
    return {0, bytes_for(request_bits_),
            bytes_for(2 * field_.bits() + kSpareBitsOfD0 + kSpareBitsOfD1)};
  }

  // c = -r s + e + round(q x / p)
  void request(const Seed& receiver_coins, ConstVector x, Bytes /*invitation*/,
               MutableBytes out) override {
    Prg coins(receiver_coins, field_.isa());
    sample_ternary(field_.isa(), coins, ternary_.digits[0]);
    sample_error(field_.isa(), coins, sum_, error_.digits[0]);
    lift(x, modulus_in_field_, remainder_);
    for (Limb& limb : limbs_) {
      limb.combine({{ternary_, limb.field.negate(1)}}, factor_);
      limb.combine({{error_, 1}, {remainder_, limb.plain_scale}}, sum_);
      limb.transform.forward(factor_);
      limb.transform.forward(sum_);
      limb.field.add_product(sum_, factor_, limb.uniform);
      put(sum_, limb.field.bits(), out);
    }
  }

  // d0 = (a + p u) c + round(q b / p) + flood, and d1 = (a + p u) r + e'
  void reply(const Seed& sender_coins, ConstVector a, ConstVector b, Bytes request,
             MutableBytes out) override {
    Prg coins(sender_coins, field_.isa());
    sample_ternary(field_.isa(), coins, ternary_.digits[0]);
    sample_error(field_.isa(), coins, sum_, error_.digits[0]);
    sample_flood(coins);
    lift(a, 1, slope_);
    lift(b, modulus_in_field_, remainder_);
    d0_.clear();
    d1_.clear();
    for (Limb& limb : limbs_) {
      const Field& field = limb.field;
      const auto weighted = [&](Element factor) { return field.multiply(factor, limb.weight); };
      take(request, field.bits());
      if (!all_below(received_, field.prime())) {
        fail(Fault::kProtocol, "the peer sent a ciphertext with a coefficient out of range");
      }
      limb.combine({{slope_, limb.weight}, {ternary_, weighted(limb.plain_prime)}}, factor_);
      limb.transform.forward(factor_);

      limb.combine({{remainder_, weighted(limb.plain_scale)}, {flood_, limb.weight}}, sum_,
                   weighted(field.negate(field.power(2, flood_bits_ - 1))));
      add_fraction(limb, received_, d0_);
      limb.combine({{error_, limb.weight}}, sum_);
      add_fraction(limb, limb.uniform, d1_);
    }
    put_rounded(d0_, out);
    put_rounded(d1_, out);
  }

  // a x + b = round(p (d0 + d1 s) / q)
  void finish(const Seed& receiver_coins, ConstVector /*x*/, Bytes /*invitation*/, Bytes reply,
              Vector out) override {
    Prg coins(receiver_coins, field_.isa());
    sample_ternary(field_.isa(), coins, ternary_.digits[0]);
    decryption_.combine({{ternary_, 1}}, factor_);
    decryption_.transform.forward(factor_);

    field_.is_small() ? decrypt<uint64_t>(reply) : decrypt<Wide>(reply);
    slots_.forward(plain_);
    std::copy_n(plain_.begin(), out.size(), out.begin());
  }

 private:
  size_t bytes_for(size_t bits) const { return degree_ / 8 * bits; }

  void put(ConstResidues words, unsigned bits, MutableBytes& out) const {
    pack_lanes(field_.isa(), words, bits, out);
    out = out.subspan(bytes_for(bits));
  }

  // Into received_.
  void take(Bytes& message, unsigned bits) const {
    unpack_lanes(field_.isa(), message, bits, received_);
    message = message.subspan(bytes_for(bits));
  }

  // The centred polynomial with factor * slots in its slots. With q for the factor it is the
  // remainder in round(q x / p) = (q x - remainder) / p, which is -remainder / p modulo q.
  void lift(ConstVector slots, Element factor, BiasedDigits& out) {
    std::fill(plain_.begin(), plain_.end(), 0);
    field_.add_multiple(plain_.first(slots.size()), slots, factor);
    slots_.inverse(plain_);
    field_.add(plain_, halves_);
    for (size_t digit = 0; digit < out.digits.size(); ++digit) {
      std::transform(plain_.begin(), plain_.end(), out.digits[digit].begin(),
                     [=](Element value) { return static_cast<uint32_t>(value >> 32 * digit); });
    }
  }

  // Uniform below 2^flood_bits. It is centred where it is used.
  void sample_flood(Prg& coins) {
    for (const Buffer<uint32_t>& digit : flood_.digits) coins.fill(mutable_bytes_of(digit));
    const unsigned unused = -flood_bits_ % 32;
    for (uint32_t& word : flood_.digits.back()) word >>= unused;
  }

  // product_ = factor_ * other, from transforms to coefficients.
  void multiply(Limb& limb, ConstResidues other) {
    std::fill(product_.begin(), product_.end(), 0);
    limb.field.add_product(product_, factor_, other);
    limb.transform.inverse(product_);
  }

  // fractions += (sum_ + factor_ * other) / prime
  void add_fraction(Limb& limb, ConstResidues other, Fractions& fractions) {
    multiply(limb, other);
    limb.field.add_multiple(sum_, product_, 1);
    fractions.add(sum_, static_cast<uint32_t>(limb.field.prime()));
  }

  void put_rounded(Fractions& fractions, MutableBytes& out) const {
    fractions.round();
    for (size_t i = 0; i < fractions.digit_count(); ++i) {
      put(fractions.digit(i), fractions.bits_of(i), out);
    }
  }

  // plain_ = round(p (d0 + d1 s)), with s transformed in factor_. A Phase holds a number modulo 1.
  template <class Phase>
  void decrypt(Bytes reply) {
    constexpr uint32_t kHalf = kDecryptionPrime / 2;
    const std::span phases(reinterpret_cast<Phase*>(phases_.data()), degree_);
    std::fill(phases.begin(), phases.end(), 0);
    for (const Fractions* part : {&d0_, &d1_}) {
      unsigned shift = 8 * sizeof(Phase);
      for (size_t digit = 0; digit < part->digit_count(); ++digit) {
        take(reply, part->bits_of(digit));
        shift -= part->bits_of(digit);
        if (part == &d0_) {
          add_shifted(phases, received_, 0, shift);
          continue;
        }
        decryption_.transform.forward(received_);
        multiply(decryption_, received_);
        std::fill(sum_.begin(), sum_.end(), kHalf);
        decryption_.field.add_multiple(sum_, product_, 1);
        add_shifted(phases, sum_, kHalf, shift);
      }
    }
    std::transform(phases.begin(), phases.end(), plain_.begin(), [field = field_](Phase phase) {
      const Wide rounded = times_prime(phase, field.prime()) + (Wide{1} << 63);
      return field.subtract(static_cast<uint64_t>(rounded >> 64), field.prime());
    });
  }

  Field field_;
  size_t degree_;
  unsigned flood_bits_;
  math::Ntt<Element> slots_;
  Limb decryption_;
  std::vector<Limb> limbs_;
  Element modulus_in_field_ = 1;
  size_t request_bits_ = 0;
  std::vector<Element> halves_ = std::vector<Element>(degree_, field_.prime() / 2);

  BiasedDigits ternary_{degree_, 1, kTernaryBias};
  BiasedDigits error_{degree_, 1, kErrorBias};
  BiasedDigits flood_{degree_, divide_up(flood_bits_, 32), 0};
  BiasedDigits slope_{degree_, divide_up(field_.bits(), 32), field_.prime() / 2};
  BiasedDigits remainder_{degree_, divide_up(field_.bits(), 32), field_.prime() / 2};
  Buffer<Element> plain_{degree_};
  Buffer<uint32_t> received_{degree_};
  Buffer<uint32_t> factor_{degree_};
  Buffer<uint32_t> product_{degree_};
  Buffer<uint32_t> sum_{degree_};
  Fractions d0_{field_.isa(), degree_, field_.bits() + kSpareBitsOfD0};
  Fractions d1_{field_.isa(), degree_, field_.bits() + kSpareBitsOfD1};
  Buffer<uint8_t> phases_{degree_ * sizeof(Wide)};
};

}  // namespace

std::unique_ptr<PassiveOle> make_ring_ole(const Field& field, const RingShape& shape,
                                          const Seed& public_seed) {
  return std::make_unique<RingOle>(field, shape, public_seed);
}

}  // namespace reprise::leviosa
