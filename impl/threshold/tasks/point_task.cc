// Algorithm 3 beside Algorithm 2, which it is meant to improve on.
#include "threshold/tasks/committee.h"
#include "threshold/tasks/oracles.h"
#include "threshold/tasks/tasks.h"

namespace reprise::threshold {
namespace {

struct PointOptions : Options {
  size_t parties = committee_size(*this);
  size_t algorithm = integer("algorithm", 3, 2, 3, "2 has complete additions, and 3 only chords");
};

class PointJob final : public Job {
 public:
  explicit PointJob(PointOptions options) : options_(std::move(options)) {}

  size_t memory_bytes(size_t /*id*/) const override { return mpc_memory_bytes(options_.parties); }

  void run(Session& session) override {
    std::optional<ShamirMpc<BaseField>> mpc;
    SharedBits<BaseField> factor;
    SharedPoints product;
    session.untimed("input", [&] {
      mpc.emplace(session.mesh(), session.prg());
      factor = mpc->random_bits(kMostFactorBits, 1);
      mpc->verify();
    });
    session.timed("multiply", [&] {
      const auto multiply = options_.algorithm == 2 ? double_and_add : multiply_points;
      product = multiply(*mpc, factor, {&generator(), 1});
      mpc->verify();
    });
    session.untimed("output", [&] {
      Shares<BaseField> bits;
      for (const Shares<BaseField>& bit : factor) append(bits, bit);
      std::vector<Point> opened = open_points(*mpc, product);
      const Values<BaseField> plain = mpc->open(bits);
      submit_answer(opened);
      expect_answer(ClearKey<ElGamal>::of(opened[0], plain).is_consistent(),
                    "the point is not libsecp256k1's");
    });
    session.mark_verified();
  }

 private:
  PointOptions options_;
};

}  // namespace

Task point_task() {
  return {.name = "threshold.multiply-point",
          .summary = "A benchmark of a public point times a shared factor of 254 bits",
          .security = committee_security(),
          .metrics = {},
          .make_job = job_of<PointJob, PointOptions>};
}

}  // namespace reprise::threshold
