// The users' side of a benchmark, which is also its oracle.
#pragma once

#include <memory>

#include "kdc/protocol.h"

namespace reprise::kdc {

class Crowd {
 public:
  virtual ~Crowd() = default;
  virtual Packet request(uint32_t login) = 0;
  // Decrypts and checks a reply. Gives its login, or nothing if the request was shed.
  virtual std::optional<uint32_t> check(std::string_view reply) = 0;
};

// Its cryptography is OpenSSL's.
std::unique_ptr<Crowd> make_counter_mode_crowd(const Enrolment& enrolment, Isa isa);
// With a ticket-granting server. Their cryptography is libkrb5's.
std::unique_ptr<Crowd> make_kerberos_crowd(const Enrolment& enrolment, Isa isa);

}  // namespace reprise::kdc
