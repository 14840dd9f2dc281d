#include <cmath>

#include "core/error.h"
#include "leviosa/sizes/leakage.h"
#include "leviosa/tasks/plan.h"
#include "leviosa/tasks/tasks.h"
#include "task/benchmark.h"

namespace reprise::leviosa {
namespace {

// Small enough to enumerate, and yet its bound is well below 1.
constexpr size_t kTinyPrime = 17;
constexpr size_t kTinyLength = 5;
constexpr size_t kTinySlack = 4;

struct LeakageOptions : Options {
  uint64_t prime = field_option(*this, {"20", "25", "64"});
  size_t length = integer("length", 4640, 1, 1'000'000'000, "n, the shares in a word");
  double leakage_bits = number("leakage-bits", 25, 1, 128, "-log2 of epsilon");
  size_t security = integer("security", 40, 1, 128, "Bits of statistical security");
  size_t slack = integer("slack", 0, 0, 1'000'000'000,
                         "tau, how many shares are uniform; 0 takes what is needed");
};

class LeakageJob final : public Job {
 public:
  explicit LeakageJob(const LeakageOptions& options)
      : leakage_{static_cast<double>(options.prime), options.length, options.leakage_bits},
        security_(static_cast<double>(options.security)),
        slack_(options.slack) {
    if (slack_ > leakage_.length) fail(Fault::kUsage, "--slack cannot exceed --length");
  }

  size_t memory_bytes(size_t /*id*/) const override { return 0; }

  void run(Session& session) override {
    session.timed("bound", [&] {
      const size_t needed = slack_against(leakage_, security_);
      session.report("slack_needed", static_cast<double>(needed));
      session.report("feasible", 2 * needed < leakage_.length ? 1 : 0);
      session.report("log2_distance", log2_distance_bound(leakage_, slack_ > 0 ? slack_ : needed));
    });
    session.untimed("check", [&] {
      double exact = exact_distance(kTinyPrime, kTinyLength, kTinySlack);
      const double bound = std::exp2(
          log2_distance_bound({kTinyPrime, kTinyLength, std::log2(kTinyPrime)}, kTinySlack));
      submit_number(exact);
      expect_answer(exact <= bound, "a tiny code exceeds the bound");
      session.report("tiny_exact_distance", exact);
      session.report("tiny_bound", bound);
    });
    session.mark_verified();
  }

 private:
  Leakage leakage_;
  double security_;
  size_t slack_;
};

}  // namespace

Task leakage_task() {
  using enum Metric::Combine;
  return {
      .name = "leviosa.leakage",
      .summary = "The bound on what an imperfect OLE leaks from a Reed-Solomon word",
      .security = "Handles no secrets. That the model covers Ring-LWE is conjectural.",
      .metrics = {{"log2_distance", "bit", kMax, "log2 of the bound mu, at --slack"},
                  {"slack_needed", "", kMax, "The least tau that reaches --security"},
                  {"feasible", "", kMin, "1 if that is below n / 2, as multiplication needs"},
                  {"tiny_exact_distance", "", kMax, "By enumeration, for p = 17, n = 5, tau = 4"},
                  {"tiny_bound", "", kMax, "The bound for that code"}},
      .make_job = job_of<LeakageJob, LeakageOptions>,
  };
}

}  // namespace reprise::leviosa
