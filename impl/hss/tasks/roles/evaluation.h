// One server's evaluation of a file of ciphertexts, as its options ask.
#pragma once

#include "hss/tasks/files.h"
#include "hss/tasks/server_options.h"
#include "hss/tasks/spent_pads.h"
#include "task/session.h"

namespace reprise::hss {

struct EvaluationRequest {
  ServerChoices server;
  size_t pad = 0;
  std::optional<size_t> pads_from{};
  std::string nonce{};

  // For a task without the options of hss.eval.
  static EvaluationRequest suiting(size_t pads_of_key) {
    return {{0.01, pads_of_key > 0 ? Conversion::kMasked : Conversion::kRandomised}};
  }
};

// What both servers must do alike, and how this one does it.
struct Evaluation {
  // Refuses pads that a key with this many does not have.
  Evaluation(const EvaluationRequest& request, const Program& program,
             const KeyParameters& parameters, const InputLayout& layout, size_t lines,
             size_t pads_of_key);

  ShareFile run(Session& session, const EvaluationKey& key, const CiphertextFile& input) const;

  EvaluationPlan plan;
  ShareEvaluator::Settings settings;
  PadUse pads;
  std::string nonce;
};

}  // namespace reprise::hss
