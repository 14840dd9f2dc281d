#include <ctime>
#include <set>

#include "kdc/messages.h"
#include "kdc/tasks/crowd.h"
#include "task/benchmark.h"

namespace reprise::kdc {
namespace {

std::string_view key_of(const krb5_keyblock& key) {
  return {reinterpret_cast<const char*>(key.contents), key.length};
}

class KerberosCrowd final : public Crowd {
 public:
  KerberosCrowd(const Enrolment& enrolment, Isa /*isa*/) : enrolment_(enrolment) {
    for (size_t user = 0; user < enrolment.names.size(); ++user)
      users_[enrolment.names[user]] = user;
  }

  // These clients know that they must pre-authenticate, so they ask once.
  Packet request(uint32_t login) override {
    const size_t user = login % users_.size();
    const auto now = static_cast<krb5_timestamp>(std::time(nullptr));
    const std::string proof = krb5().encrypted.encode(encrypted_data_of(oracle_encrypt(
        enrolment_.keys[user], Usage::kTimestamp, krb5().timestamp.encode({now, 123'456}))));
    krb5_pa_data method = padata_of(KRB5_PADATA_ENC_TIMESTAMP, proof);
    std::array<krb5_pa_data*, 2> methods = {&method, nullptr};
    Principal client(kBenchmarkRealm, enrolment_.names[user]);
    Principal server(kBenchmarkRealm, "krbtgt", kBenchmarkRealm);
    krb5_enctype enctype = kEnctype;
    krb5_kdc_req request{};
    request.msg_type = KRB5_AS_REQ;
    request.padata = methods.data();
    request.client = client.get();
    request.server = server.get();
    request.nonce = static_cast<krb5_int32>(login);
    request.nktypes = 1;
    request.ktype = &enctype;
    return krb5().request.encode(request);
  }

  std::optional<uint32_t> check(std::string_view packet) override {
    const auto reply = krb5().reply.decode(packet);
    if (!reply) {
      const auto error = krb5().error.decode(packet);
      expect_answer(error && error->error == static_cast<uint32_t>(ErrorCode::kUnavailable),
                    "a login was denied");
      return std::nullopt;
    }
    const auto user = users_.find(name_of(reply->client));
    expect_answer(user != users_.end(), "a reply is for an unknown user");
    const auto part = krb5().reply_part.decode(oracle_decrypt(
        enrolment_.keys[user->second], Usage::kReply, text_of(reply->enc_part.ciphertext)));
    const auto ticket = krb5().ticket_part.decode(oracle_decrypt(
        *enrolment_.realm_key, Usage::kTicket, text_of(reply->ticket->enc_part.ciphertext)));
    expect_answer(part && ticket, "libkrb5 cannot decrypt a reply or its ticket");
    expect_answer(
        name_of(ticket->client) == user->first && part->nonce % users_.size() == user->second,
        "a ticket is for another user");
    expect_answer(key_of(*part->session) == key_of(*ticket->session),
                  "a ticket has another session key");
    // Under one key, a first block of ciphertext repeats just if the confounder does.
    for (const std::string_view fresh :
         {key_of(*part->session), text_of(reply->enc_part.ciphertext),
          text_of(reply->ticket->enc_part.ciphertext)}) {
      expect_answer(seen_.emplace(fresh.substr(0, 15)).second,
                    "a session key or a confounder came twice");
    }
    return part->nonce;
  }

 private:
  static std::string name_of(krb5_const_principal principal) {
    return principal->length == 1 ? std::string(text_of(principal->data[0])) : std::string();
  }

  const Enrolment& enrolment_;
  std::map<std::string, size_t> users_;
  std::set<std::string> seen_;
};

}  // namespace

std::unique_ptr<Crowd> make_kerberos_crowd(const Enrolment& enrolment, Isa isa) {
  return std::make_unique<KerberosCrowd>(enrolment, isa);
}

}  // namespace reprise::kdc
