// The long-term keys of aes128-cts-hmac-sha1-96 (RFC 3961 and 3962), prepared so that the servers
// need no key schedule and no key derivation. Only enrolment sees them in the clear.
//
// Call key_from_password() and then derive_user_keys(), and share the result among the servers.
#pragma once

#include <string>
#include <string_view>

#include "araki/aes_linear.h"
#include "core/aes.h"
#include "core/isa.h"

namespace reprise::kdc {

using namespace araki;  // the KDC is written in its terms throughout

constexpr int32_t kEnctype = 17;
constexpr size_t kMacBytes = 12;
constexpr size_t kDigestBytes = 20;

// The key usage numbers of RFC 4120.
enum class Usage : uint8_t { kTimestamp = 1, kTicket = 2, kReply = 3 };

// Five big-endian words, and then zeros.
using Sha1State = std::array<Block, 2>;

// What one key is for one usage.
struct UsageKeys {
  std::array<Block, kAesRounds + 1> round_keys;
  Sha1State inner;  // after HMAC's first block
  Sha1State outer;
};

struct UserKeys {
  UsageKeys timestamp;
  UsageKeys reply;
};

struct RealmKeys {
  Block key;  // of krbtgt, so that it can be exported
  UsageKeys ticket;
};

// With the default salt and iteration count. A name's components are split by '/'.
Block key_from_password(std::string_view realm, std::string_view name, std::string_view password);

UsageKeys prepare_keys(const Block& cipher_key, const Block& mac_key, Isa isa);
UsageKeys derive_keys(const Block& key, Usage usage, Isa isa);

inline UserKeys derive_user_keys(const Block& key, Isa isa) {
  return {derive_keys(key, Usage::kTimestamp, isa), derive_keys(key, Usage::kReply, isa)};
}

// A keytab, in MIT's format, with the one key of krbtgt/REALM.
std::string keytab_of(std::string_view realm, const Block& key);

}  // namespace reprise::kdc
