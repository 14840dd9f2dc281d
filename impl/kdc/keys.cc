#include "kdc/keys.h"

// Only the old interface shows the state of SHA-1.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/kdf.h>
#include <openssl/sha.h>

#include <cstring>
#include <ctime>

#include "araki/kernels/aes.h"
#include "core/openssl.h"

namespace reprise::kdc {
namespace {

// DK of RFC 3961.
Block derive(Block key, std::string constant) {
  const Owned<EVP_KDF, EVP_KDF_free> kdf(EVP_KDF_fetch(nullptr, "KRB5KDF", nullptr));
  const Owned<EVP_KDF_CTX, EVP_KDF_CTX_free> context(EVP_KDF_CTX_new(kdf.get()));
  std::string cipher = "AES-128-CBC";
  const std::array parameters = {
      OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_CIPHER, cipher.data(), 0),
      OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_KEY, key.data(), key.size()),
      OSSL_PARAM_construct_octet_string(OSSL_KDF_PARAM_CONSTANT, constant.data(), constant.size()),
      OSSL_PARAM_construct_end()};
  Block derived;
  require_openssl(context && EVP_KDF_derive(context.get(), derived.data(), derived.size(),
                                            parameters.data()) == 1);
  return derived;
}

Sha1State state_after(const Block& key, uint8_t pad) {
  std::array<uint8_t, SHA_CBLOCK> padded;
  for (size_t i = 0; i < padded.size(); ++i) padded[i] = pad ^ (i < key.size() ? key[i] : 0);
  SHA_CTX context;
  SHA1_Init(&context);
  SHA1_Transform(&context, padded.data());
  std::array<uint32_t, 8> words = {context.h0, context.h1, context.h2, context.h3, context.h4};
  for (uint32_t& word : words) word = __builtin_bswap32(word);
  explicit_bzero(padded.data(), padded.size());
  return std::bit_cast<Sha1State>(words);
}

std::string big_endian(uint64_t value, size_t bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
  return text;
}

std::string counted(std::string_view text) { return big_endian(text.size(), 2).append(text); }

}  // namespace

Block key_from_password(std::string_view realm, std::string_view name, std::string_view password) {
  constexpr int kIterations = 4096;
  std::string components(name);
  std::erase(components, '/');
  const std::string salt = std::string(realm) + components;
  Block stretched;
  require_openssl(PKCS5_PBKDF2_HMAC_SHA1(password.data(), static_cast<int>(password.size()),
                                         bytes_of(salt).data(), static_cast<int>(salt.size()),
                                         kIterations, sizeof stretched, stretched.data()) == 1);
  return derive(stretched, "kerberos");
}

UsageKeys prepare_keys(const Block& cipher_key, const Block& mac_key, Isa isa) {
  UsageKeys keys{{cipher_key}, state_after(mac_key, 0x36), state_after(mac_key, 0x5c)};
  // Bit-sliced, since a table of the S-box would leak the key through the cache.
  const Buffer<Slice> sliced(circuit::kBlockBits);
  circuit::slice_blocks(isa, {keys.round_keys.data(), 1}, sliced.data());
  for (size_t round = 1; round <= kAesRounds; ++round) {
    kernels::advance_plain_key(isa, round, sliced.data());
    circuit::unslice_blocks(isa, sliced.data(), {&keys.round_keys[round], 1});
  }
  return keys;
}

UsageKeys derive_keys(const Block& key, Usage usage, Isa isa) {
  const std::string number = big_endian(static_cast<uint8_t>(usage), 4);
  return prepare_keys(derive(key, number + '\xaa'), derive(key, number + '\x55'), isa);
}

std::string keytab_of(std::string_view realm, const Block& key) {
  constexpr uint64_t kFileVersion = 0x0502;
  constexpr uint64_t kPrincipalName = 1;
  constexpr uint64_t kKeyVersion = 1;
  const std::string entry = big_endian(2, 2) + counted(realm) + counted("krbtgt") + counted(realm) +
                            big_endian(kPrincipalName, 4) + big_endian(std::time(nullptr), 4) +
                            big_endian(kKeyVersion, 1) + big_endian(kEnctype, 2) +
                            counted(std::string(key.begin(), key.end()));
  return big_endian(kFileVersion, 2) + big_endian(entry.size(), 4) + entry;
}

}  // namespace reprise::kdc
