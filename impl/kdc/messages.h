// The messages of the authentication exchange (RFC 4120, Section 3.1), and the realm's policy.
// Nothing here is secret.
#pragma once

#include <variant>

#include "kdc/krb5_library.h"
#include "kdc/protocol.h"

namespace reprise::kdc {

enum class ErrorCode : uint32_t {
  kUnknownClient = 6,
  kUnknownServer = 7,
  kCannotPostdate = 10,
  kNeverValid = 11,
  kPolicy = 12,
  kBadOption = 13,
  kUnsupportedEnctype = 14,
  kPreauthFailed = 24,
  kPreauthRequired = 25,
  kUnavailable = 29,
  kClockSkew = 37,
  kGeneric = 60,
};

Packet error_message(const Database& database, ErrorCode code, int64_t now,
                     const std::string& text = {});

// A request that only the keys can decide.
class Application {
 public:
  // Otherwise gives the error to send, or an empty packet for what is no request at all.
  static std::variant<Application, Packet> read(const Database& database, std::string_view packet,
                                                int64_t now);

  const User& user() const { return *user_; }
  // A confounder and a timestamp, and then their MAC.
  std::string_view proof() const { return text_of(proof_->ciphertext); }

  // The two plaintexts, each with zeros for the session key.
  std::string ticket_part() const;
  std::string reply_part() const;
  static size_t session_key_offset(std::string_view part);

  // For a timestamp whose MAC was right.
  std::optional<ErrorCode> objection_to(std::string_view timestamp) const;

  Packet error(ErrorCode code) const;
  Packet reply(std::string_view encrypted_ticket, std::string_view encrypted_reply) const;

 private:
  Application(Codec<krb5_kdc_req>::Decoded request, int64_t now);

  std::optional<ErrorCode> examine(const Database& database);
  krb5_flags flags() const;
  krb5_ticket_times times() const;

  Codec<krb5_kdc_req>::Decoded request_;
  Codec<krb5_enc_data>::Decoded proof_;
  const User* user_ = nullptr;
  int64_t now_;
};

}  // namespace reprise::kdc
