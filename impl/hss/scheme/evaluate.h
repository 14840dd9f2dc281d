// Eval (Section 3.3), and the decoding of its shares: each server runs an RMS program on the same
// ciphertexts, with no message, and the two output shares add up to the program's value.
//
//   const EvaluationPlan plan(program, Conversion::kRandomised, false);
//   ShareEvaluator evaluator(key, ciphertexts, {plan.precision_for(parameters, 0.001)}, isa);
//   const OutputShare share = evaluator.run(plan, nonce);
//   decode(group, program, share_of_server_0, share_of_server_1);
//
// The servers are semi-honest and do not collude. An answer is right unless decode() says that it
// may not be, and a server that hears of that learns about the inputs and the key.
#pragma once

#include <map>

#include "hss/scheme/encrypt.h"
#include "hss/scheme/plan.h"

namespace reprise::hss {

using EncryptedInputs = std::vector<EncryptedInput>;  // one for each input

EncryptedInputs encrypt_inputs(Encryptor& encryptor, const std::vector<Input>& inputs,
                               const std::vector<bool>& shorts, const Integers& values);

struct OutputShare {
  Integers values;  // additive shares, or multiplicative ones of disclosures
  Flags flags;
};

// One server's evaluations on one set of inputs.
class ShareEvaluator {
 public:
  // A window that is chosen keeps all tables within this, unless it is 1.
  static constexpr size_t kTableBudget = 256 * kMiB;

  struct Settings {
    Precision precision;
    size_t window = 0;  // R, or 0 to choose it from how often an input is used
    size_t pad = 0;     // which one masks
    size_t runs = 1;    // to be expected. With more than one, tables are kept
  };

  // The key and the inputs must outlive it.
  ShareEvaluator(const EvaluationKey& key, const EncryptedInputs& inputs, Settings settings,
                 Isa isa);

  static size_t memory_bytes(const KeyParameters& parameters, const EvaluationPlan& plan,
                             Settings settings);

  // Both servers give the same `nonce`. With another, failures are independent.
  OutputShare run(const EvaluationPlan& plan, Bytes nonce);

 private:
  class Run;
  using TableName = std::pair<size_t, bool>;  // the input, and whether it is flipped

  const EvaluationKey* key_;
  const EncryptedInputs* inputs_;
  Settings settings_;
  Isa isa_;
  std::map<TableName, Multiplicand> tables_;
  std::map<size_t, bool> flips_;
};

// An output's value. A large input that was not disclosed has none.
using Answer = std::vector<std::optional<Integer>>;

// Nothing if the servers may have failed.
std::optional<Answer> decode(const Group& group, const Program& program, const OutputShare& first,
                             const OutputShare& second);

Answer answer_in_the_clear(const Program& program, const Integers& inputs);

// The window that makes building a table and using it this often cheapest.
size_t best_window(size_t uses);

}  // namespace reprise::hss
