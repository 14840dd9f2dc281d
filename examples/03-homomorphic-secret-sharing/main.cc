// Two servers evaluate a formula on a client's encrypted bits, and never talk to each other.
//
// So there is no network here: each role is a function. docs/protocols/hss.md has the formulas.
#include <iostream>

#include "hss/rms/formula.h"
#include "hss/scheme/evaluate.h"

using namespace reprise;
using namespace reprise::hss;

namespace {

// An evaluation fails with at most this probability, and the client sees when it may have.
constexpr double kFailure = 1e-4;

// A server has its key, the ciphertexts and the public plan.
OutputShare serve(const EvaluationKey& key, const EncryptedInputs& inputs,
                  const EvaluationPlan& plan, const std::string& nonce) {
  const Precision precision = plan.precision_for(key.public_key.parameters, kFailure);
  return ShareEvaluator(key, inputs, {precision}, select_isa()).run(plan, bytes_of(nonce));
}

}  // namespace

int main() {
  // The formula becomes a program in which every product is of an input and a memory value.
  const Formula formula("(member & paid) | !restricted", "the example");
  const EvaluationPlan plan(formula.compile(), Conversion::kRandomised, false);

  // The client makes the keys. The paper's group has about 80 bits of security.
  Prg prg = Prg::from_system(select_isa());
  const Group& group = Group::of_size(1536);
  const Keys keys = generate_keys(group, KeyShape{}, 0, prg);

  // Anyone who has the public key can encrypt. The inputs go in alphabetical order.
  const Formula::Assignment bits = {{"member", true}, {"paid", true}, {"restricted", true}};
  Encryptor encryptor(keys.secret.public_key, prg);
  EncryptedInputs inputs;
  for (const auto& [name, bit] : bits) inputs.push_back(encryptor.encrypt(bit ? 1 : 0));

  // Each output share is a random bit. With another nonce, the failures are independent. A real
  // client does not ask again like this: servers that hear of a failure learn about its secrets.
  std::optional<Answer> answer;
  for (uint64_t attempt = 0; !answer; ++attempt) {
    const OutputShare first = serve(keys.evaluation[0], inputs, plan, nonce_of({attempt}));
    const OutputShare second = serve(keys.evaluation[1], inputs, plan, nonce_of({attempt}));
    answer = decode(group, plan.program, first, second);
  }

  const bool granted = answer->front() == Integer(1);
  std::cout << "Access is " << (granted ? "granted" : "denied") << ".\n";
  return granted == formula.holds_for(bits) ? 0 : 1;
}
