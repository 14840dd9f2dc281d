#include "hss/tasks/outsourcing.h"

#include "hss/scheme/messages.h"
#include "hss/scheme/two_party.h"

namespace reprise::hss {

void Outsourcing::deal_keys(const Group& group, const KeyShape& shape, size_t pads) {
  group_ = &group;
  session_->timed("keygen", [&] {
    if (is_server()) {
      receive(session_->mesh(), kClient, [&](BinaryReader& in) {
        evaluation_key_ = take_evaluation_key(in, session_->id());
        const KeyParameters& parameters = evaluation_key_->public_key.parameters;
        if (&parameters.group() != &group || parameters.shape() != shape ||
            evaluation_key_->pads.size() != pads) {
          fail(Fault::kProtocol, "{} has another kind of key than was agreed", in.source());
        }
      });
    }
    if (!is_client()) return;
    const Keys keys = generate_keys(group, shape, pads, session_->prg());
    for (const EvaluationKey& key : keys.evaluation) {
      send(session_->mesh(), {key.server}, [&](BinaryWriter& out) { put(out, key); });
    }
    secret_key_ = keys.secret;
    public_key_ = keys.secret.public_key;
  });
}

void Outsourcing::generate_keys_together(const Group& group, const KeyShape& shape, size_t pads) {
  group_ = &group;
  session_->timed("keygen", [&] {
    net::Mesh& mesh = session_->mesh();
    if (is_client()) receive(mesh, 0, [&](BinaryReader& in) { public_key_ = take_public_key(in); });
    if (!is_server()) return;
    evaluation_key_ = TwoParty(mesh, session_->prg()).generate_key(group, shape, pads);
    if (mesh.id() == 0)
      send(mesh, {kClient}, [&](BinaryWriter& out) { put(out, key().public_key); });
  });
}

std::vector<EncryptedInputs> Outsourcing::submit(const InputLayout& layout, size_t count,
                                                 const std::vector<Integers>& values) {
  std::vector<EncryptedInputs> received;
  session_->timed("encrypt", [&] {
    for (size_t i = 0; i < count && is_server(); ++i) {
      receive(session_->mesh(), kClient, [&](BinaryReader& in) {
        received.push_back(take_ciphertexts(in, key().public_key.parameters, layout));
      });
    }
    if (!is_client()) return;
    if (!encryptor_) {
      encryptor_ = layout.from_secret_key ? Encryptor(secret_key_.value(), session_->prg())
                                          : Encryptor(*public_key_, session_->prg());
    }
    for (const Integers& line : values) {
      send(session_->mesh(), {0, 1}, [&](BinaryWriter& out) {
        put(out, public_key_->parameters,
            encrypt_inputs(*encryptor_, layout.inputs, layout.shorts, line));
      });
    }
  });
  return received;
}

std::vector<std::optional<Answer>> Outsourcing::collect(const Program& program, size_t count,
                                                        const std::vector<OutputShare>& shares,
                                                        size_t receiver) {
  std::vector<std::optional<Answer>> answers;
  session_->timed("decode", [&] {
    if (is_server()) {
      send(session_->mesh(), {receiver}, [&](BinaryWriter& out) {
        for (const OutputShare& share : shares) put(out, *group_, program, share);
      });
    }
    if (session_->id() != receiver) return;
    std::vector<OutputShare> first;
    receive(session_->mesh(), 0, [&](BinaryReader& in) {
      while (first.size() < count) first.push_back(take_output_share(in, *group_, program));
    });
    receive(session_->mesh(), 1, [&](BinaryReader& in) {
      for (const OutputShare& share : first) {
        answers.push_back(decode(*group_, program, share, take_output_share(in, *group_, program)));
      }
    });
  });
  return answers;
}

Prg public_stream(Session& session) {
  Seed seed = session.prg().seed();
  if (session.id() == Outsourcing::kClient) {
    for (const size_t server : {0, 1}) session.mesh().send(server, seed);
  } else {
    session.mesh().receive(Outsourcing::kClient, seed);
  }
  return {seed, session.isa()};
}

}  // namespace reprise::hss
