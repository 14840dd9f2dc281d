#include "hss/scheme/encrypt.h"

#include "hss/rms/program.h"

namespace reprise::hss {
namespace {

constexpr size_t kWindow = 4;

Integers with_generator(Integers elements) {
  elements.emplace_back(2);
  return elements;
}

}  // namespace

// Short randomness rests on the same assumption as a short key.
Rerandomiser::Rerandomiser(const KeyParameters& parameters, const Integers& public_elements,
                           Prg& prg)
    : group_(&parameters.group()),
      randomness_bits_(std::max(2 * group_->key_bits(), bit_length(parameters.largest_key()))),
      bases_(*group_, {{with_generator(public_elements), randomness_bits_}}, kWindow, prg.isa()),
      prg_(prg.fork()) {}

// (first, second) becomes (first g^r, second (g^c)^r).
Encryption Rerandomiser::rerandomise(Encryption encryption) {
  size_t row = 0;
  for (Integer& first : encryption.firsts) {
    const Integers powers = bases_.powers(std::array{random_bits(prg_, randomness_bits_)});
    first = group_->multiply(first, powers.back());
    for (size_t key = 0; key + 1 < powers.size() && row < encryption.rows(); ++key, ++row) {
      encryption.seconds[row] = group_->multiply(encryption.seconds[row], powers[key]);
    }
  }
  return encryption;
}

Encryption Rerandomiser::encrypt_exponents(const Integers& messages) {
  Encryption bare{Integers(divide_up(messages.size(), bases_.rows() - 1), 1), {}};
  for (const Integer& message : messages) bare.seconds.push_back(group_->generator_to(message));
  return rerandomise(std::move(bare));
}

Encryptor::Encryptor(const PublicKey& key, Prg& prg)
    : prg_(&prg), public_key_(&key), elgamal_(std::in_place, key.parameters, key.elements, prg) {}

Encryptor::Encryptor(const SecretKey& key, Prg& prg)
    : prg_(&prg),
      public_key_(&key.public_key),
      secret_key_(&key),
      keys_(key.public_key.parameters.keys_from(key.digits)) {}

EncryptedInput Encryptor::encrypt(int64_t value, bool is_short) {
  const KeyParameters& parameters = public_key_->parameters;
  const Group& group = parameters.group();
  if (secret_key_ == nullptr) {
    // [[x]] = [[1]]^x, row by row. Without fresh randomness, these powers of the public key would
    // show the value.
    Encryption powers = public_key_->one;
    if (is_short) powers = {{powers.firsts[0]}, {powers.seconds[0]}};
    for (Integer& element : powers.firsts) element = group.power(element, value);
    for (Integer& element : powers.seconds) element = group.power(element, value);
    return {elgamal_->rerandomise(std::move(powers))};
  }

  // Section 4.2: a seed stands for the first components, and for the shares <x> and <x c> up to one
  // correction.
  Integers messages = {group.generator_to(value)};
  for (size_t i = 0; !is_short && i < parameters.digits(); ++i) {
    messages.push_back(group.generator_to(secret_key_->digits[i] * value));
  }
  EncryptedInput ciphertext = encrypt_secretly(std::move(messages));
  const auto derived = [&](size_t server) {
    return share_from(parameters, *ciphertext.seed, secret_key_->server_keys[server]);
  };
  ciphertext.correction = value * MemoryShare{1, keys_} + derived(1) - derived(0);
  return ciphertext;
}

// The element is (value + 2)^2: a square, and never 1.
EncryptedInput Encryptor::encrypt_large(const Integer& value) {
  const Integers element = {(value + 2) * (value + 2)};
  if (secret_key_ != nullptr) return encrypt_secretly(element);
  return {elgamal_->rerandomise({{1}, element})};
}

// second = message first^c, where the firsts come from a fresh seed.
EncryptedInput Encryptor::encrypt_secretly(Integers messages) const {
  const KeyParameters& parameters = public_key_->parameters;
  const Group& group = parameters.group();
  const Seed seed = prg_->seed();
  Integers firsts = firsts_from(parameters, seed, messages.size());
  for (size_t row = 0; row < messages.size(); ++row) {
    const Integer mask = group.power(firsts[row / keys_.size()], keys_[row % keys_.size()]);
    messages[row] = group.multiply(messages[row], mask);
  }
  return {{std::move(firsts), std::move(messages)}, seed};
}

MemoryShare given_share(const EvaluationKey& key, const EncryptedInput& ciphertext) {
  const MemoryShare derived =
      share_from(key.public_key.parameters, ciphertext.seed.value(), key.own_key);
  return key.server == 0 ? derived + ciphertext.correction.value() : derived;
}

std::optional<Integer> large_value_of(const Integer& element) {
  Integer value = sqrt(element) - 2;
  if (value < 0 || (value + 2) * (value + 2) != element || bit_length(value) > kLargeInputBits) {
    return std::nullopt;
  }
  return value;
}

}  // namespace reprise::hss
