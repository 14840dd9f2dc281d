// The task of a single role, without files: it makes up what comes before it, times its own step,
// and runs the rest in the same process to check the answers.
#pragma once

#include "hss/tasks/key_options.h"
#include "hss/tasks/program_options.h"
#include "hss/tasks/roles/evaluation.h"
#include "task/benchmark.h"
#include "task/task.h"

namespace reprise::hss {

// What a rehearsal makes up.
struct MadeUp {
  KeyOptions key;
  size_t pads;
  size_t lines = 4;
  bool from_secret_key = false;
  EvaluationRequest request = EvaluationRequest::suiting(pads);
  std::optional<size_t> timed_server{};  // or both
};

// Declares the options of the key, --pads and --count.
MadeUp made_up_options(const Options& options);

class Rehearsal final : public Job {
 public:
  // `timed_step` is keygen, encrypt, evaluate or decode, or empty.
  Rehearsal(MadeUp made_up, Program program, std::string timed_step);

  size_t memory_bytes(size_t id) const override;
  size_t threads() const override { return made_up_.request.server.threads; }
  void run(Session& session) override;

  // The steps after the keys. With no timed step, they stay within the caller's phase.
  void try_out(Session& session, const std::array<EvaluationKey, 2>& keys,
               const SecretKey* secret) const;

 private:
  void step(Session& session, const std::string& name, const std::function<void()>& work) const;
  Evaluation evaluation_for(const KeyParameters& parameters) const;

  MadeUp made_up_;
  KeyParameters parameters_;
  InputLayout layout_;
  Program program_;
  std::string timed_step_;
};

}  // namespace reprise::hss
