// One party of GMPFHE-GHS, phase by phase. Party 0 owns the inputs and learns the outputs, the last
// party evaluates, and all of them make the keys and decrypt.
#pragma once

#include "gmpfhe/ghs/key_plan.h"
#include "gmpfhe/mpc/additive_mpc.h"
#include "task/task.h"

namespace reprise::gmpfhe::ghs {

class ThresholdParty {
 public:
  using Computation =
      std::function<bgv::Ciphertext(bgv::Evaluator&, std::span<const bgv::Ciphertext>)>;

  // Adds the options and metrics that this class reads and reports.
  static Task declare(Task task);
  // Refuses options that do not go together.
  static void check(const Options& options);
  // Levels and keys come from floating point, so the parties compare them.
  static net::Terms terms(const KeyPlan& plan);
  static size_t memory_bytes(const Options& options, const KeyPlan& plan, size_t id, size_t inputs);

  // Generates the keys.
  ThresholdParty(Session& session, const Options& options, const KeyPlan& plan);

  // Encrypts, evaluates and decrypts. Only party 0 calls `input`, and only it gets the result.
  bgv::Plaintext compute(size_t inputs, const std::function<bgv::Plaintext(size_t)>& input,
                         const Computation& circuit);

  // For a benchmark, since it opens the key: measures the noise of the last result.
  void report_noise();

  bool evaluates() const { return session_.id() == evaluator_id(); }

 private:
  size_t evaluator_id() const { return session_.parties() - 1; }
  void generate_keys(const Options& options);
  void make_rows(std::span<const bgv::KeyRow> rows);
  void send(const bgv::Ciphertext& ciphertext, std::span<const size_t> peers);
  bgv::Ciphertext receive(size_t peer, bgv::Ciphertext outline);
  bgv::Ciphertext evaluate(std::span<const bgv::Ciphertext> inputs, const Computation& circuit);
  void await_evaluation();

  Session& session_;
  const KeyPlan& plan_;
  const bgv::Chain& chain_;
  std::optional<AdditiveMpc> mpc_;
  std::optional<bgv::SecretKeys> shares_;
  bgv::PublicKeys keys_;
  std::optional<bgv::Ciphertext> result_;  // the evaluator's, before it drops to one prime
};

}  // namespace reprise::gmpfhe::ghs
