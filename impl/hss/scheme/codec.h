// Keys, ciphertexts and output shares as bytes, in files and messages alike. Each take_ function
// refuses what is truncated or out of range, and any element outside the group.
#pragma once

#include "hss/scheme/evaluate.h"

namespace reprise::hss {

void put(BinaryWriter& out, const PublicKey& key);
void put(BinaryWriter& out, const SecretKey& key);
void put(BinaryWriter& out, const EvaluationKey& key);
PublicKey take_public_key(BinaryReader& in);
SecretKey take_secret_key(BinaryReader& in);
EvaluationKey take_evaluation_key(BinaryReader& in, size_t server);

// What a reader must know about the ciphertexts of one set of inputs. They carry no framing.
struct InputLayout {
  InputLayout(std::vector<Input> declared, std::vector<bool> is_short, bool secret_key)
      : inputs(std::move(declared)), shorts(std::move(is_short)), from_secret_key(secret_key) {}
  InputLayout(const Program& program, bool secret_key)
      : InputLayout(program.inputs, short_inputs(program), secret_key) {}

  // Of the inputs at these places alone, in that order.
  InputLayout only(std::span<const uint32_t> places) const;

  size_t bytes(const KeyParameters& parameters) const;
  // Once read, with the components that seeds stand for.
  size_t memory_bytes(const KeyParameters& parameters) const;

  std::vector<Input> inputs;
  std::vector<bool> shorts;
  bool from_secret_key;
};

void put(BinaryWriter& out, const KeyParameters& parameters, const EncryptedInputs& ciphertexts);
EncryptedInputs take_ciphertexts(BinaryReader& in, const KeyParameters& parameters,
                                 const InputLayout& layout);

void put(BinaryWriter& out, const Flags& flags);
Flags take_flags(BinaryReader& in);

void put(BinaryWriter& out, const Group& group, const Program& program, const OutputShare& share);
OutputShare take_output_share(BinaryReader& in, const Group& group, const Program& program);

}  // namespace reprise::hss
