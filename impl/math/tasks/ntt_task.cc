#include <seal/modulus.h>
#include <seal/util/ntt.h>

#include "core/buffer.h"
#include "core/warning.h"
#include "math/rns_ring.h"
#include "math/tasks/tasks.h"
#include "task/benchmark.h"

namespace reprise::math {
namespace {

#ifdef SEAL_USE_INTEL_HEXL
constexpr bool kSealHasHexl = true;
#else
constexpr bool kSealHasHexl = false;
#endif

struct NttOptions : Options {
  size_t degree = integer("degree", 16'384, 2, SEAL_POLY_MOD_DEGREE_MAX, "N, a power of two");
  size_t bits =
      integer("bits", 50, 2, SEAL_USER_MOD_BIT_COUNT_MAX, "Of the prime, which SEAL chooses");
  size_t count = integer("count", 1000, 1, 1'000'000'000, "Transforms each way");
};

seal::Modulus prime_for(const NttOptions& options) {
  if (!std::has_single_bit(options.degree)) {
    fail(Fault::kUsage, "--degree is {}, not a power of two", options.degree);
  }
  try {
    return seal::CoeffModulus::Create(options.degree, {static_cast<int>(options.bits)}).front();
  } catch (const std::logic_error&) {
    fail(Fault::kUsage, "no prime of {} --bits is 1 modulo twice the --degree, {}", options.bits,
         2 * options.degree);
  }
}

// The two take turns, so that both see the machine in the same state. In a turn, each transforms
// its own copy of one polynomial again and again, and one wrong word would spread to the end.
class NttJob final : public Job {
 public:
  explicit NttJob(const NttOptions& options)
      : degree_(options.degree), count_(options.count), prime_(prime_for(options)) {}

  size_t memory_bytes(size_t /*id*/) const override { return 16 * kMiB + 128 * degree_; }

  void run(Session& session) override {
    constexpr size_t kWordsPerTurn = size_t{1} << 20;
    const RnsRing ring(degree_, std::array{prime_.value()}, session.isa());
    const seal::util::NTTTables tables(std::countr_zero(degree_), prime_);
    const Buffer<uint64_t> ours(degree_);
    const Buffer<uint64_t> seals(degree_);
    for (size_t done = 0; done < count_; done += kWordsPerTurn / degree_) {
      const auto take_turns = [&](const std::string& way, auto our_way, auto seals_way) {
        const size_t count = std::min(kWordsPerTurn / degree_, count_ - done);
        ring.sample_uniform(session.prg(), ours);
        std::ranges::copy(ours, seals.begin());
        session.timed(way, [&] {
          for (size_t i = 0; i < count; ++i) our_way();
        });
        session.untimed("seal-" + way, [&] {
          for (size_t i = 0; i < count; ++i) seals_way();
        });
        submit_answer(ours);
        expect_answer(std::ranges::equal(ours, seals), "a transform differs from SEAL's");
      };
      take_turns(
          "forward", [&] { ring.to_points(ours); },
          [&] { seal::util::ntt_negacyclic_harvey(seals.data(), tables); });
      take_turns(
          "inverse", [&] { ring.to_coefficients(ours); },
          [&] { seal::util::inverse_ntt_negacyclic_harvey(seals.data(), tables); });
    }
    session.mark_verified();
    report(session, "forward", "speedup_over_seal");
    report(session, "inverse", "inverse_speedup_over_seal");
    if (kSealHasHexl) warn("this SEAL was built with HEXL, so no speed-up is reported");
  }

 private:
  void report(Session& session, const std::string& way, const std::string& speedup) const {
    const double seconds = session.cost_of(way).cpu_seconds;
    session.report(way + "_seconds", seconds / static_cast<double>(count_));
    if (!kSealHasHexl)
      session.report(speedup, session.cost_of("seal-" + way).cpu_seconds / seconds);
  }

  size_t degree_;
  size_t count_;
  seal::Modulus prime_;
};

}  // namespace

Task ntt_task() {
  using enum Metric::Combine;
  return {.name = "math.ntt",
          .summary = "A benchmark of the negacyclic NTT modulo one prime, beside SEAL's",
          .security = "Handles no secrets.",
          .metrics = {{"forward_seconds", "s", kMax, "CPU time of one transform"},
                      {"inverse_seconds", "s", kMax, "And of its inverse"},
                      {"speedup_over_seal", "ratio", kMin,
                       "SEAL's CPU time over ours, forward. Only for a SEAL without HEXL"},
                      {"inverse_speedup_over_seal", "ratio", kMin, "The same for the inverse"}},
          .make_job = job_of<NttJob, NttOptions>};
}

}  // namespace reprise::math
