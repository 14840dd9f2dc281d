// MIT's libkrb5, for ASN.1 and as the benchmarks' oracle. Debian has no static build, so it is
// loaded when first needed. It exports its encoders without a header: these are their types.
#pragma once

#include <krb5.h>

#include <memory>
#include <string>
#include <string_view>

#include "kdc/keys.h"

namespace reprise::kdc {

struct EncryptedTimestamp {
  krb5_timestamp seconds;
  krb5_int32 microseconds;
};

template <class T>
class Codec {
 public:
  struct Free {
    void (*release)(krb5_context, T*);
    void operator()(T* value) const { release(nullptr, value); }
  };
  using Decoded = std::unique_ptr<T, Free>;

  // encode_krb5_NAME, decode_krb5_NAME and krb5_free_FREED.
  Codec(const std::string& name, const std::string& freed);

  std::string encode(const T& value) const;
  // Null if it is malformed.
  Decoded decode(std::string_view der) const;

 private:
  krb5_error_code (*encode_)(const T*, krb5_data**);
  krb5_error_code (*decode_)(const krb5_data*, T**);
  Free free_;
};

struct Krb5 {
  Codec<krb5_kdc_req> request{"as_req", "kdc_req"};
  Codec<krb5_kdc_req> ticket_request{"tgs_req", "kdc_req"};
  Codec<krb5_kdc_rep> reply{"as_rep", "kdc_rep"};
  Codec<krb5_error> error{"error", "error"};
  Codec<krb5_enc_data> encrypted{"enc_data", "enc_data"};
  Codec<EncryptedTimestamp> timestamp{"pa_enc_ts", "pa_enc_ts"};
  Codec<krb5_enc_tkt_part> ticket_part{"enc_tkt_part", "enc_tkt_part"};
  Codec<krb5_enc_kdc_rep_part> reply_part{"enc_kdc_rep_part", "enc_kdc_rep_part"};
  Codec<krb5_pa_data*> methods{"padata_sequence", "pa_data"};
};

// A usage error if the library is not installed.
const Krb5& krb5();

inline std::string_view text_of(const krb5_data& data) { return {data.data, data.length}; }
krb5_data data_of(std::string_view text);
krb5_keyblock keyblock_of(const Block& key);
krb5_pa_data padata_of(krb5_preauthtype type, std::string_view contents);
krb5_enc_data encrypted_data_of(std::string_view ciphertext);

// A name of one or two components. It points to the strings that it is given.
class Principal {
 public:
  Principal(std::string_view realm, std::string_view name, std::string_view instance = {});
  Principal(const Principal&) = delete;
  Principal& operator=(const Principal&) = delete;

  krb5_principal get() { return &principal_; }

 private:
  std::array<krb5_data, 2> components_;
  krb5_principal_data principal_;
};

// The library's own cryptography, which checks ours. A failed decryption gives an empty string.
Block oracle_key(std::string_view password, std::string_view salt);
std::string oracle_encrypt(const Block& key, Usage usage, std::string_view plaintext);
std::string oracle_decrypt(const Block& key, Usage usage, std::string_view ciphertext);

}  // namespace reprise::kdc
