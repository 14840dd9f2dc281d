#include "hss/scheme/keys.h"

#include "hss/scheme/encrypt.h"

namespace reprise::hss {

void check_pads(const KeyShape& shape, size_t pads) {
  if (pads == 0) return;
  if (shape.base != 2) fail(Fault::kUsage, "pads mask bits, so they need --base 2");
  if (shape.compressed) fail(Fault::kUsage, "pads cannot be used with --compress");
}

Keys generate_keys(const Group& group, const KeyShape& shape, size_t pads, Prg& prg) {
  check_pads(shape, pads);
  Prg coins = prg.fork();
  const KeyParameters parameters(group, shape, prg.seed());
  // c = sum of B^(i-1) c_i, for uniform digits c_i
  Integers digits(parameters.digits());
  for (Integer& digit : digits) digit = random_below(coins, shape.base);
  const MemoryShare one{1, parameters.keys_from(digits)};

  // The public key: g^c, and ElGamal encryptions of g^1, g^c_1, ..., g^c_t.
  PublicKey public_key{parameters, {}, {}};
  for (const Integer& key : one.keyed) public_key.elements.push_back(group.generator_to(key));
  Integers messages = digits;
  messages.insert(messages.begin(), 1);
  public_key.one = Rerandomiser(parameters, public_key.elements, prg).encrypt_exponents(messages);

  // The evaluation keys: <1> and <c>, where <y>_0 - <y>_1 = y.
  const Seed common_key = prg.seed();
  const MemoryShare mask = random_share(parameters, coins);
  const std::array server_keys = {prg.seed(), prg.seed()};
  Keys keys{{public_key, digits, server_keys},
            {EvaluationKey{public_key, 0, common_key, server_keys[0], mask + one, {}},
             EvaluationKey{public_key, 1, common_key, server_keys[1], mask, {}}}};
  // Section 4.4.1: <b> and <b c> for a random bit b.
  for (size_t i = 0; i < pads; ++i) {
    const MemoryShare pad_mask = random_share(parameters, coins);
    keys.evaluation[0].pads.push_back(pad_mask + random_bits(coins, 1) * one);
    keys.evaluation[1].pads.push_back(pad_mask);
  }
  return keys;
}

}  // namespace reprise::hss
