#include "threshold/tasks/committee.h"
#include "threshold/tasks/oracles.h"
#include "threshold/tasks/tasks.h"

namespace reprise::threshold {
namespace {

enum class FieldName { kLwe, kBase, kScalar };

struct MultiplyOptions : Options {
  size_t parties = committee_size(*this);
  FieldName field = choice<FieldName>("field",
                                      {{"lwe", FieldName::kLwe},
                                       {"secp256k1", FieldName::kBase},
                                       {"secp256k1-order", FieldName::kScalar}},
                                      "The 56-bit Ring-LWE prime, or a 256-bit prime of the curve");
  size_t count = integer("count", 1'000'000, 1, 1'000'000'000'000, "Multiplications");
};

template <class F>
class MultiplyJob final : public Job {
 public:
  explicit MultiplyJob(const MultiplyOptions& options)
      : parties_(options.parties), count_(options.count) {}

  size_t memory_bytes(size_t /*id*/) const override { return mpc_memory_bytes(parties_); }

  void run(Session& session) override {
    std::optional<ShamirMpc<F>> mpc;
    session.timed("setup", [&] { mpc.emplace(session.mesh(), session.prg()); });
    for (size_t done = 0; done < count_; done += Verifier<F>::kCapacity) {
      run_segment(session, *mpc, std::min(Verifier<F>::kCapacity, count_ - done));
    }
    if (session.id() == 0) session.mark_verified();
    const Cost cost = session.timed_cost();
    const auto count = static_cast<double>(count_);
    session.report("multiplications_per_second", count / cost.seconds);
    session.report("bytes_per_multiplication",
                   static_cast<double>(cost.traffic.bytes_sent) / count);
  }

 private:
  static void run_segment(Session& session, ShamirMpc<F>& mpc, size_t count) {
    Shares<F> a;
    Shares<F> b;
    Shares<F> products;
    session.untimed("input", [&] {
      a = mpc.random(count);
      b = mpc.random(count);
      mpc.verify();
    });
    session.timed("multiply", [&] { products = mpc.multiply(a * b); });
    session.timed("verify", [&] { mpc.verify(); });
    session.untimed("output", [&] {
      for (Shares<F>* shares : {&a, &b, &products}) *shares = mpc.open(*shares);
      // The opening has checked that all parties hold the same values.
      submit_answer(products);
      if (session.id() == 0) expect_answer(are_products(a, b, products), "a product is not GMP's");
    });
  }

  size_t parties_;
  size_t count_;
};

std::unique_ptr<Job> make_job(const MultiplyOptions& options) {
  if (options.field == FieldName::kLwe) return job_of<MultiplyJob<LweField>>(options);
  if (options.field == FieldName::kBase) return job_of<MultiplyJob<BaseField>>(options);
  return job_of<MultiplyJob<ScalarField>>(options);
}

}  // namespace

Task multiply_task() {
  using enum Metric::Combine;
  return {
      .name = "threshold.multiply",
      .summary = "A benchmark of checked multiplication on Shamir shares",
      .security = committee_security(),
      .metrics = {{"multiplications_per_second", "1/s", kMin, "Multiplications per second"},
                  {"bytes_per_multiplication", "B", kMax,
                   "What a party sends for each, checks and framing included"}},
      .make_job = make_job,
  };
}

}  // namespace reprise::threshold
