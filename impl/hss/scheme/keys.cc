#include "hss/scheme/keys.h"

#include "hss/scheme/encrypt.h"

namespace reprise::hss {

void check_pads(const KeyShape& shape, size_t pads) {
  if (pads == 0) return;
  if (shape.base != 2) fail(Fault::kUsage, "pads mask bits, so they need --base 2");
  if (shape.compressed) fail(Fault::kUsage, "pads cannot be used with --compress");
}

Keys generate_keys(const Group& group, const KeyShape& shape, size_t pads, Isa isa) {
  check_pads(shape, pads);
  Prg prg(random_seed(), isa);
  const KeyParameters parameters(group, shape, random_seed());
  Integers digits(parameters.digits());
  for (Integer& digit : digits) digit = random_below(prg, shape.base);
  const MemoryShare one{1, parameters.keys_from(digits)};

  PublicKey public_key{parameters, {}, {}};
  for (const Integer& key : one.keyed) public_key.elements.push_back(group.generator_to(key));
  Integers messages = digits;
  messages.insert(messages.begin(), 1);
  public_key.one = Rerandomiser(parameters, public_key.elements, isa).encrypt_exponents(messages);

  const Seed common_key = random_seed();
  const MemoryShare mask = random_share(parameters, prg);
  const std::array server_keys = {random_seed(), random_seed()};
  Keys keys{{public_key, digits, server_keys},
            {EvaluationKey{public_key, 0, common_key, server_keys[0], mask + one, {}},
             EvaluationKey{public_key, 1, common_key, server_keys[1], mask, {}}}};
  for (size_t i = 0; i < pads; ++i) {
    const MemoryShare pad_mask = random_share(parameters, prg);
    keys.evaluation[0].pads.push_back(pad_mask + random_bits(prg, 1) * one);
    keys.evaluation[1].pads.push_back(pad_mask);
  }
  return keys;
}

}  // namespace reprise::hss
