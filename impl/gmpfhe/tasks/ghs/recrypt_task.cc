#include "gmpfhe/bgv/recryption.h"
#include "gmpfhe/bgv/scheme.h"
#include "gmpfhe/tasks/ghs/party.h"
#include "gmpfhe/tasks/ghs/tasks.h"

namespace reprise::gmpfhe::ghs {
namespace {

class RecryptJob final : public Job {
 public:
  explicit RecryptJob(const Options& options)
      : options_(options),
        ring_(static_cast<int64_t>(options.count("m"))),
        slots_(ring_),
        recryption_(std::in_place, slots_),
        plan_(make_plan({ring_.m(), options.count("levels"), bgv::Recryption::kPlainModulus},
                        select_isa(), [&](bgv::Evaluator& evaluator) {
                          const bgv::Ciphertext fresh = bgv::fresh_outline(evaluator.chain());
                          evaluator.smallest(recryption_->recrypt(evaluator, fresh));
                          return true;
                        })) {
    ThresholdParty::check(options);
  }

  net::Terms load(size_t /*id*/) override { return ThresholdParty::terms(plan_); }

  size_t memory_bytes(size_t id) const override {
    return ThresholdParty::memory_bytes(options_, plan_, id, 1);
  }

  void run(Session& session) override {
    bgv::Plaintext plaintext(ring_.degree());
    system_random(plaintext);
    for (uint8_t& coefficient : plaintext) coefficient &= 1;

    ThresholdParty party(session, options_, plan_);
    // The constants were encoded for planning, but that is the evaluator's work too.
    session.timed("evaluate", [&] {
      if (party.evaluates()) recryption_.emplace(slots_);
    });
    const bgv::Plaintext result = party.compute(
        1, [&](size_t) { return plaintext; },
        [&](bgv::Evaluator& evaluator, auto inputs) {
          return recryption_->recrypt(evaluator, inputs[0]);
        });
    party.report_noise();
    if (session.id() != 0) return;
    if (result != plaintext)
      fail(Fault::kWrongAnswer, "wrong answer: recryption changed the plaintext");
    session.mark_verified();
  }

 private:
  Options options_;
  bgv::Cyclotomic ring_;
  bgv::Slots slots_;
  std::optional<bgv::Recryption> recryption_;
  KeyPlan plan_;
};

}  // namespace

Task recrypt_task() {
  return ThresholdParty::declare({
      .name = "gmpfhe.ghs-recrypt",
      .summary =
          "A benchmark of one recryption of a random plaintext, under GHS keys from generic MPC",
      .options = {ring_option(28'679)},
      .metrics = {},
      .make_job = job_of<RecryptJob>,
  });
}

}  // namespace reprise::gmpfhe::ghs
