#include "gmpfhe/ckks/ring.h"

#include <seal/ciphertext.h>
#include <seal/ckks.h>
#include <seal/randomgen.h>

#include <algorithm>

#include "core/error.h"
#include "math/word_field.h"

namespace reprise::gmpfhe::ckks {
namespace {

// Seeds SEAL's generator from the source that all our other randomness has.
class SystemSeeds final : public seal::UniformRandomGeneratorFactory {
  std::shared_ptr<seal::UniformRandomGenerator> create_impl(seal::prng_seed_type seed) override {
    system_random(mutable_bytes_of(seed));
    return std::make_shared<seal::Blake2xbPRNG>(seed);
  }
};

std::unique_ptr<seal::SEALContext> make_context(const RingParameters& parameters) {
  seal::EncryptionParameters chosen(seal::scheme_type::ckks);
  chosen.set_poly_modulus_degree(parameters.degree);
  chosen.set_coeff_modulus({parameters.primes.begin(), parameters.primes.end()});
  chosen.set_random_generator(std::make_shared<SystemSeeds>());
  // refuse_insecure() has stricter limits than SEAL.
  auto context = std::make_unique<seal::SEALContext>(chosen, true, seal::sec_level_type::none);
  if (!context->parameters_set()) {
    fail(Fault::kUsage, "SEAL refuses the parameters: {}", context->parameter_error_message());
  }
  return context;
}

size_t words_per_part(const seal::Ciphertext& ciphertext) {
  return ciphertext.poly_modulus_degree() * ciphertext.coeff_modulus_size();
}

}  // namespace

Ring::Ring(RingParameters parameters, Isa isa)
    : RnsRing(parameters.degree, parameters.primes, isa),
      parameters_(std::move(parameters)),
      context_(make_context(parameters_)),
      encoder_(std::make_unique<seal::CKKSEncoder>(*context_)) {}

Ring::~Ring() = default;

LevelId Ring::level(size_t limbs) const {
  auto data = context_->key_context_data();
  for (size_t left = key_limbs(); left > limbs; --left) data = data->next_context_data();
  return data->parms_id();
}

void Ring::add_to_row(Polynomial sum, size_t index, ConstPolynomial target) const {
  const math::WordField field(prime(index));
  const uint64_t special = field.from_integer(parameters_.primes.back() % prime(index));
  for (size_t i = index * degree(); i < (index + 1) * degree(); ++i) {
    sum[i] = field.add(sum[i], field.multiply(special, target[i]));
  }
}

uint32_t Ring::galois_element(size_t step) const {
  return context_->key_context_data()->galois_tool()->get_elt_from_step(static_cast<int>(step));
}

void Ring::rotate(ConstPolynomial polynomial, size_t step, Polynomial rotated) const {
  const uint32_t element = galois_element(step);
  for (size_t j = 0; j < limbs_of(rotated); ++j) {
    context_->key_context_data()->galois_tool()->apply_galois_ntt(limb(polynomial, j).data(),
                                                                  element, limb(rotated, j).data());
  }
}

seal::Plaintext Ring::encode(const Slots& values, double scale, size_t limbs) const {
  seal::Plaintext plaintext;
  encoder_->encode(values, level(limbs), scale, plaintext);
  return plaintext;
}

Slots Ring::decode(ConstPolynomial points, double scale) const {
  seal::Plaintext plaintext(points.size());
  std::copy(points.begin(), points.end(), plaintext.data());
  plaintext.parms_id() = level(limbs_of(points));
  plaintext.scale() = scale;
  Slots values;
  encoder_->decode(plaintext, values);
  return values;
}

seal::Ciphertext Ring::blank_ciphertext(size_t limbs, double scale, size_t parts) const {
  seal::Ciphertext ciphertext;
  ciphertext.resize(*context_, level(limbs), parts);
  ciphertext.is_ntt_form() = true;
  ciphertext.scale() = scale;
  return ciphertext;
}

Polynomial part_of(seal::Ciphertext& ciphertext, size_t index) {
  return {ciphertext.data(index), words_per_part(ciphertext)};
}

ConstPolynomial part_of(const seal::Ciphertext& ciphertext, size_t index) {
  return {ciphertext.data(index), words_per_part(ciphertext)};
}

std::span<uint64_t> words_of(seal::Ciphertext& ciphertext) {
  return {ciphertext.data(), ciphertext.size() * words_per_part(ciphertext)};
}

std::span<const uint64_t> words_of(const seal::Ciphertext& ciphertext) {
  return {ciphertext.data(), ciphertext.size() * words_per_part(ciphertext)};
}

}  // namespace reprise::gmpfhe::ckks
