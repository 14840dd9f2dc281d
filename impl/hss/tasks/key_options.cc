#include "hss/tasks/key_options.h"

namespace reprise::hss {

const Group* group_option(const Options& options) {
  return &Group::of_size(options.integer(
      "group", 1536, 1536, 3072, "Bits of the modulus: 1536 (about 80 bits of security) or 3072"));
}

uint32_t base_option(const Options& options) {
  return options.integer("base", 16, 2, KeyShape::kLargestBase, "B, the base of the key's digits");
}

size_t pads_option(const Options& options) {
  return options.integer("pads", 0, 0, kMostPads, "Leakage-absorbing pads, for base 2");
}

bool encryption_option(const Options& options, bool by_default) {
  std::vector<std::pair<std::string, bool>> choices = {{"public-key", false}, {"secret-key", true}};
  if (by_default) std::swap(choices[0], choices[1]);
  return options.choice("encryption", choices, "With the secret key, inputs load for free");
}

KeyOptions::KeyOptions(const Options& options)
    : group(group_option(options)),
      shape{base_option(options),
            options.flag("compress", "Nearly halve public-key ciphertexts, assuming ESDH"),
            static_cast<uint32_t>(options.integer("leaked-bits", 0, 0, KeyShape::kMostLeakedBits,
                                                  "Bits of the key that may leak without harm")),
            options.choice<bool>(
                "key-protection", {{"longer", false}, {"hashed", true}},
                "Against that leakage: a longer key, or a statistically uniform one")} {}

KeyParameters KeyOptions::typical() const { return typical_parameters(*group, shape); }

size_t key_memory_bytes(const KeyParameters& parameters, size_t pads) {
  const size_t number = parameters.share_bits() / 8 + 64;
  const size_t one_key =
      parameters.rows() * (3 * parameters.group().bytes() * 2 + parameters.keys() * number) +
      pads * (parameters.keys() + 1) * number;
  const size_t encryption_tables =
      (parameters.keys() + 8) * 8 * parameters.share_bits() * parameters.group().bytes();
  return 12 * one_key + encryption_tables + 4 * kMiB;
}

}  // namespace reprise::hss
