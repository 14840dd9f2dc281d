// The options that say what kind of key to make.
#pragma once

#include "hss/scheme/keys.h"
#include "task/options.h"

namespace reprise::hss {

const Group* group_option(const Options& options);
uint32_t base_option(const Options& options);
size_t pads_option(const Options& options);
// Whether inputs are encrypted with the secret key.
bool encryption_option(const Options& options, bool by_default);

// --group, --base, --compress, --leaked-bits and --key-protection
struct KeyOptions {
  explicit KeyOptions(const Options& options);

  KeyParameters typical() const;

  const Group* group;
  KeyShape shape;
};

// Of the same size as any other with this shape, for planning before there is a key.
inline KeyParameters typical_parameters(const Group& group, const KeyShape& shape) {
  return {group, shape, Seed{}};
}

size_t key_memory_bytes(const KeyParameters& parameters, size_t pads);

}  // namespace reprise::hss
