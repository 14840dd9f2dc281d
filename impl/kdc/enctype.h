// aes128-cts-hmac-sha1-96 on shares, for many messages of any lengths at once. A ciphertext is
// AES-CTS of a confounder and the plaintext, and then twelve bytes of their HMAC.
//
// It has BlockEngine's security, and opens only the verdicts of macs_are_zero().
#pragma once

#include "kdc/block_engine.h"

namespace reprise::kdc {

struct Message {
  const SharedKeys* keys;
  SharedBytes text;   // a block or more
  SharedBlock mac{};  // padded with zeros
};

// A public ciphertext, with its MAC apart.
Message message_of(const SharedKeys& keys, Bytes ciphertext);

// CBC with ciphertext stealing (RFC 3962), in place.
void encrypt_texts(BlockEngine& engine, std::span<Message* const> messages);
void decrypt_texts(BlockEngine& engine, std::span<Message* const> messages);

// XORs the HMAC of each text into its `mac`.
void add_macs(BlockEngine& engine, std::span<Message* const> messages);

// After add_macs() on decrypted texts, this says which were authentic, and opens nothing else.
std::vector<bool> macs_are_zero(BlockEngine& engine, std::span<Message* const> messages);

}  // namespace reprise::kdc
