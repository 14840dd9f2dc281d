#include "hss/scheme/codec.h"

namespace reprise::hss {
namespace {

uint32_t take_within(BinaryReader& in, uint32_t min, uint32_t max, std::string_view what) {
  const auto value = in.take<uint32_t>();
  if (value < min || value > max) fail(Fault::kUsage, "{} has an invalid {}", in.source(), what);
  return value;
}

void put_elements(BinaryWriter& out, const Group& group, const Integers& elements) {
  for (const Integer& element : elements) group.put(out, element);
}

Integers take_elements(BinaryReader& in, const Group& group, size_t count) {
  Integers elements;
  while (elements.size() < count) elements.push_back(group.take(in));
  return elements;
}

void put_share(BinaryWriter& out, const KeyParameters& parameters, const MemoryShare& share) {
  put_signed(out, share.value, parameters.share_bits());
  for (const Integer& keyed : share.keyed) put_signed(out, keyed, parameters.share_bits());
}

MemoryShare take_share(BinaryReader& in, const KeyParameters& parameters) {
  MemoryShare share{take_signed(in, parameters.share_bits()), Integers(parameters.keys())};
  for (Integer& keyed : share.keyed) keyed = take_signed(in, parameters.share_bits());
  return share;
}

size_t bytes_of_residue(uint64_t modulus) { return divide_up(std::bit_width(modulus - 1), 8); }

}  // namespace

void put(BinaryWriter& out, const PublicKey& key) {
  const Group& group = key.parameters.group();
  const KeyShape& shape = key.parameters.shape();
  out.put(std::array<uint32_t, 5>{static_cast<uint32_t>(group.bits()), shape.base, shape.compressed,
                                  shape.leaked_bits, shape.hashed});
  out.put(key.parameters.seed());
  put_elements(out, group, key.elements);
  put_elements(out, group, key.one.firsts);
  put_elements(out, group, key.one.seconds);
}

PublicKey take_public_key(BinaryReader& in) {
  const auto bits = in.take<uint32_t>();
  if (bits != 1536 && bits != 3072) fail(Fault::kUsage, "{} has an invalid group", in.source());
  const Group& group = Group::of_size(bits);
  const KeyShape shape{take_within(in, 2, KeyShape::kLargestBase, "base"),
                       take_within(in, 0, 1, "compression") == 1,
                       take_within(in, 0, KeyShape::kMostLeakedBits, "leakage bound"),
                       take_within(in, 0, 1, "key protection") == 1};
  const KeyParameters parameters(group, shape, in.take<Seed>());
  return {parameters,
          take_elements(in, group, parameters.keys()),
          {take_elements(in, group, divide_up(parameters.rows(), parameters.keys())),
           take_elements(in, group, parameters.rows())}};
}

void put(BinaryWriter& out, const SecretKey& key) {
  put(out, key.public_key);
  for (const Integer& digit : key.digits) out.put(static_cast<uint32_t>(digit.get_ui()));
  out.put(key.server_keys);
}

SecretKey take_secret_key(BinaryReader& in) {
  SecretKey key{take_public_key(in), {}, {}};
  const KeyParameters& parameters = key.public_key.parameters;
  while (key.digits.size() < parameters.digits()) {
    key.digits.emplace_back(take_within(in, 0, parameters.shape().base - 1, "digit"));
  }
  key.server_keys = in.take<std::array<Seed, 2>>();
  return key;
}

void put(BinaryWriter& out, const EvaluationKey& key) {
  put(out, key.public_key);
  out.put(key.common_key);
  out.put(key.own_key);
  put_share(out, key.public_key.parameters, key.one);
  out.put(static_cast<uint32_t>(key.pads.size()));
  for (const MemoryShare& pad : key.pads) put_share(out, key.public_key.parameters, pad);
}

EvaluationKey take_evaluation_key(BinaryReader& in, size_t server) {
  EvaluationKey key{take_public_key(in), server, in.take<Seed>(), in.take<Seed>(), {}, {}};
  const KeyParameters& parameters = key.public_key.parameters;
  key.one = take_share(in, parameters);
  key.pads.resize(take_within(in, 0, kMostPads, "number of pads"));
  check_pads(parameters.shape(), key.pads.size());
  for (MemoryShare& pad : key.pads) pad = take_share(in, parameters);
  return key;
}

InputLayout InputLayout::only(std::span<const uint32_t> places) const {
  InputLayout part({}, {}, from_secret_key);
  for (const uint32_t place : places) {
    part.inputs.push_back(inputs.at(place));
    part.shorts.push_back(shorts[place]);
  }
  return part;
}

size_t InputLayout::bytes(const KeyParameters& parameters) const {
  const size_t element = parameters.group().bytes();
  const size_t share = (1 + parameters.keys()) * (parameters.share_bits() / 8 + 1);
  size_t total = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const size_t rows = shorts[i] ? 1 : parameters.rows();
    total += rows * element;
    total += from_secret_key ? sizeof(Seed) + (inputs[i].large ? 0 : share)
                             : divide_up(rows, parameters.keys()) * element;
  }
  return total;
}

size_t InputLayout::memory_bytes(const KeyParameters& parameters) const {
  return 5 * bytes(parameters);
}

void put(BinaryWriter& out, const KeyParameters& parameters, const EncryptedInputs& ciphertexts) {
  for (const EncryptedInput& ciphertext : ciphertexts) {
    if (ciphertext.seed) {
      out.put(*ciphertext.seed);
    } else {
      put_elements(out, parameters.group(), ciphertext.encryption.firsts);
    }
    put_elements(out, parameters.group(), ciphertext.encryption.seconds);
    if (ciphertext.correction) put_share(out, parameters, *ciphertext.correction);
  }
}

EncryptedInputs take_ciphertexts(BinaryReader& in, const KeyParameters& parameters,
                                 const InputLayout& layout) {
  const Group& group = parameters.group();
  EncryptedInputs ciphertexts(layout.inputs.size());
  for (size_t i = 0; i < ciphertexts.size(); ++i) {
    EncryptedInput& ciphertext = ciphertexts[i];
    const size_t rows = layout.shorts[i] ? 1 : parameters.rows();
    if (layout.from_secret_key) ciphertext.seed = in.take<Seed>();
    ciphertext.encryption.firsts =
        ciphertext.seed ? firsts_from(parameters, *ciphertext.seed, rows)
                        : take_elements(in, group, divide_up(rows, parameters.keys()));
    ciphertext.encryption.seconds = take_elements(in, group, rows);
    if (ciphertext.seed && !layout.inputs[i].large) {
      ciphertext.correction = take_share(in, parameters);
    }
  }
  return ciphertexts;
}

void put(BinaryWriter& out, const Flags& flags) {
  out.put(static_cast<uint32_t>(flags.size()));
  out.put_bytes(bytes_of(flags));
}

Flags take_flags(BinaryReader& in) {
  Flags flags;
  for (auto count = in.take<uint32_t>(); count > 0; --count) {
    const uint32_t least = flags.empty() ? 0 : flags.back() + 1;
    flags.push_back(take_within(in, least, UINT32_MAX - 1, "list of flags"));
  }
  return flags;
}

void put(BinaryWriter& out, const Group& group, const Program& program, const OutputShare& share) {
  for (size_t i = 0; i < program.outputs.size(); ++i) {
    const Output& output = program.outputs[i];
    std::vector<uint8_t> field(output.discloses() ? group.bytes()
                                                  : bytes_of_residue(output.modulus));
    to_bytes(share.values[i], field);
    out.put_bytes(field);
  }
  put(out, share.flags);
}

OutputShare take_output_share(BinaryReader& in, const Group& group, const Program& program) {
  OutputShare share;
  for (const Output& output : program.outputs) {
    if (output.discloses()) {
      share.values.push_back(group.take(in));
      continue;
    }
    share.values.push_back(from_bytes(in.take_bytes(bytes_of_residue(output.modulus))));
    if (share.values.back() >= output.modulus) {
      fail(Fault::kUsage, "{} has a share beyond its modulus", in.source());
    }
  }
  share.flags = take_flags(in);
  return share;
}

}  // namespace reprise::hss
