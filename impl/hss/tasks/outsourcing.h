// The pattern of Section 5.1: a client sends ciphertexts to two servers, and each sends back a
// share. Every role makes the same calls, and plays its own part in them.
#pragma once

#include "hss/scheme/codec.h"
#include "task/session.h"

namespace reprise::hss {

class Outsourcing {
 public:
  static constexpr size_t kClient = 2;

  explicit Outsourcing(Session& session) : session_(&session) {}

  bool is_server() const { return session_->id() < kClient; }
  bool is_client() const { return session_->id() == kClient; }

  // Each is the phase "keygen". The second is the only time that the servers talk.
  void deal_keys(const Group& group, const KeyShape& shape, size_t pads);
  void generate_keys_together(const Group& group, const KeyShape& shape, size_t pads);

  // The phase "encrypt". Only the client has `values`, and only servers get ciphertexts.
  std::vector<EncryptedInputs> submit(const InputLayout& layout, size_t count,
                                      const std::vector<Integers>& values);

  // The phase "decode". Only servers have `shares`, and only the `receiver` gets answers.
  std::vector<std::optional<Answer>> collect(const Program& program, size_t count,
                                             const std::vector<OutputShare>& shares,
                                             size_t receiver = kClient);

  // A server's.
  const EvaluationKey& key() const { return *evaluation_key_; }

 private:
  Session* session_;
  const Group* group_ = nullptr;
  std::optional<PublicKey> public_key_;
  std::optional<SecretKey> secret_key_;
  std::optional<EvaluationKey> evaluation_key_;
  std::optional<Encryptor> encryptor_;
};

// The servers are silent while they evaluate, so --timeout counts for each 5,000 multiplications.
inline void allow_for(Session& session, size_t multiplications) {
  session.mesh().multiply_patience(1 + multiplications / 5000);
}

// The same stream for the client and both servers, to make up a benchmark's public data.
Prg public_stream(Session& session);

}  // namespace reprise::hss
