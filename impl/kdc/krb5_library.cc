#include "kdc/krb5_library.h"

#include <dlfcn.h>

#include <algorithm>

#include "core/error.h"

namespace reprise::kdc {
namespace {

// None of the functions that we call reads its context, so no configuration is needed.
template <class Function>
Function find(const std::string& name) {
  static void* const kLibrary = dlopen("libkrb5.so.3", RTLD_NOW);
  void* symbol = kLibrary == nullptr ? nullptr : dlsym(kLibrary, name.c_str());
  if (symbol == nullptr) {
    fail(Fault::kUsage, "the KDC needs MIT's libkrb5.so.3 with {}; on Debian, install libkrb5-3",
         name);
  }
  return reinterpret_cast<Function>(symbol);
}

void require(krb5_error_code code) {
  if (code != 0) fail(Fault::kSystem, "libkrb5 failed with the code {}", code);
}

constexpr size_t kOverhead = sizeof(Block) + kMacBytes;

}  // namespace

template <class T>
Codec<T>::Codec(const std::string& name, const std::string& freed)
    : encode_(find<decltype(encode_)>("encode_krb5_" + name)),
      decode_(find<decltype(decode_)>("decode_krb5_" + name)),
      free_{find<decltype(free_.release)>("krb5_free_" + freed)} {}

template <class T>
std::string Codec<T>::encode(const T& value) const {
  static const auto kFree = find<decltype(&krb5_free_data)>("krb5_free_data");
  krb5_data* der = nullptr;
  require(encode_(&value, &der));
  std::string text(text_of(*der));
  kFree(nullptr, der);
  return text;
}

template <class T>
typename Codec<T>::Decoded Codec<T>::decode(std::string_view der) const {
  const krb5_data data = data_of(der);
  T* value = nullptr;
  return {decode_(&data, &value) == 0 ? value : nullptr, free_};
}

template class Codec<krb5_kdc_req>;
template class Codec<krb5_kdc_rep>;
template class Codec<krb5_error>;
template class Codec<krb5_enc_data>;
template class Codec<EncryptedTimestamp>;
template class Codec<krb5_enc_tkt_part>;
template class Codec<krb5_enc_kdc_rep_part>;
template class Codec<krb5_pa_data*>;

const Krb5& krb5() {
  static const Krb5 kLibrary;
  return kLibrary;
}

// The library's structures have no const, but its encoders only read.
krb5_data data_of(std::string_view text) {
  return {KV5M_DATA, static_cast<unsigned>(text.size()), const_cast<char*>(text.data())};
}

krb5_keyblock keyblock_of(const Block& key) {
  return {KV5M_KEYBLOCK, kEnctype, sizeof key, const_cast<uint8_t*>(key.data())};
}

krb5_pa_data padata_of(krb5_preauthtype type, std::string_view contents) {
  const krb5_data data = data_of(contents);
  return {KV5M_PA_DATA, type, data.length, reinterpret_cast<krb5_octet*>(data.data)};
}

krb5_enc_data encrypted_data_of(std::string_view ciphertext) {
  return {KV5M_ENC_DATA, kEnctype, 0, data_of(ciphertext)};
}

Principal::Principal(std::string_view realm, std::string_view name, std::string_view instance)
    : components_{data_of(name), data_of(instance)},
      principal_{KV5M_PRINCIPAL, data_of(realm), components_.data(), instance.empty() ? 1 : 2,
                 instance.empty() ? KRB5_NT_PRINCIPAL : KRB5_NT_SRV_INST} {}

Block oracle_key(std::string_view password, std::string_view salt) {
  static const auto kDerive = find<decltype(&krb5_c_string_to_key)>("krb5_c_string_to_key");
  static const auto kFree =
      find<decltype(&krb5_free_keyblock_contents)>("krb5_free_keyblock_contents");
  const krb5_data password_data = data_of(password);
  const krb5_data salt_data = data_of(salt);
  krb5_keyblock derived{};
  require(kDerive(nullptr, kEnctype, &password_data, &salt_data, &derived));
  Block key;
  std::copy_n(derived.contents, key.size(), key.begin());
  kFree(nullptr, &derived);
  return key;
}

std::string oracle_encrypt(const Block& key, Usage usage, std::string_view plaintext) {
  static const auto kEncrypt = find<decltype(&krb5_c_encrypt)>("krb5_c_encrypt");
  std::string ciphertext(plaintext.size() + kOverhead, '\0');
  const krb5_keyblock keyblock = keyblock_of(key);
  const krb5_data input = data_of(plaintext);
  krb5_enc_data output = encrypted_data_of(ciphertext);
  require(kEncrypt(nullptr, &keyblock, static_cast<int>(usage), nullptr, &input, &output));
  return ciphertext;
}

std::string oracle_decrypt(const Block& key, Usage usage, std::string_view ciphertext) {
  static const auto kDecrypt = find<decltype(&krb5_c_decrypt)>("krb5_c_decrypt");
  std::string plaintext(ciphertext.size(), '\0');
  const krb5_keyblock keyblock = keyblock_of(key);
  const krb5_enc_data input = encrypted_data_of(ciphertext);
  krb5_data output = data_of(plaintext);
  const bool valid =
      kDecrypt(nullptr, &keyblock, static_cast<int>(usage), nullptr, &input, &output) == 0;
  plaintext.resize(valid ? output.length : 0);
  return plaintext;
}

}  // namespace reprise::kdc
