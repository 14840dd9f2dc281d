#include <algorithm>

#include "core/buffer.h"
#include "core/error.h"
#include "gmpfhe/ckks/opening.h"
#include "gmpfhe/tasks/parties.h"
#include "gmpfhe/tasks/tasks.h"
#include "math/word_field.h"
#include "task/benchmark.h"

namespace reprise::gmpfhe::ckks {
namespace {

constexpr int kPrimeBits = 60;
constexpr size_t kSegmentWords = size_t{1} << 18;

// The oracle: remainders modulo ever smaller factors of x^N + 1, by plain arithmetic.
class PlainTransform {
 public:
  explicit PlainTransform(const Ring& ring) : field_(ring.prime(0)), degree_(ring.degree()) {
    const uint64_t root = field_.from_integer(ring.root(0));
    powers_.push_back(field_.from_integer(1));
    while (powers_.size() < 2 * degree_) powers_.push_back(field_.multiply(powers_.back(), root));
  }

  void evaluate(Polynomial polynomial) const { split(polynomial, degree_); }

 private:
  // x^n - root^exponent is (x^(n/2) - r)(x^(n/2) + r), where r = root^(exponent/2).
  void split(Polynomial remainder, size_t exponent) const {
    const size_t half = remainder.size() / 2;
    if (half == 0) return;
    for (size_t i = 0; i < half; ++i) {
      const uint64_t high = field_.multiply(remainder[half + i], powers_[exponent / 2]);
      remainder[half + i] = field_.subtract(remainder[i], high);
      remainder[i] = field_.add(remainder[i], high);
    }
    split(remainder.first(half), exponent / 2);
    split(remainder.last(half), exponent / 2 + degree_);
  }

  math::WordField field_;
  size_t degree_;
  std::vector<uint64_t> powers_;
};

struct NttOptions : Options {
  size_t parties = parties_option(*this);
  size_t degree = integer("degree", 16384, RingParameters::kSmallestDegree,
                          RingParameters::kLargestDegree, "N, a power of two");
  size_t count = integer("count", 200, 1, 1'000'000'000, "Polynomials to transform");
};

class NttJob final : public Job {
 public:
  explicit NttJob(const NttOptions& options)
      : parties_(options.parties), degree_(options.degree), count_(options.count) {
    if (!is_degree(degree_)) fail(Fault::kUsage, "--degree is {}, not a power of two", degree_);
  }

  size_t memory_bytes(size_t /*id*/) const override {
    return (parties_ + 8) * kSegmentWords * sizeof(uint64_t);
  }

  void run(Session& session) override {
    const Ring ring(parameters_with(degree_, {kPrimeBits}), session.isa());
    const PlainTransform plain(ring);
    Prg prg = session.prg().fork();
    Opener opener(session.mesh(), parties_, ring, 1);
    for (size_t done = 0; done < count_;) {
      const size_t count = std::min(count_ - done, kSegmentWords / degree_);
      const Buffer<uint64_t> inputs(count * degree_);
      const Buffer<uint64_t> outputs(count * degree_);
      const auto nth = [&](Polynomial all, size_t i) { return ring.limb(all, i); };
      for (size_t i = 0; i < count; ++i) ring.sample_uniform(prg, nth(inputs, i));
      std::copy(inputs.begin(), inputs.end(), outputs.begin());

      session.timed("transform", [&] {
        for (size_t i = 0; i < count; ++i) ring.to_points(nth(outputs, i));
      });
      session.untimed("check", [&] {
        opener.to_party_zero(inputs);
        opener.to_party_zero(outputs);
        if (session.id() != 0) return;
        for (size_t i = 0; i < count; ++i) plain.evaluate(nth(inputs, i));
        submit_answer(outputs);
        expect_answer(std::ranges::equal(inputs, outputs),
                      "a transform differs from plain arithmetic");
      });
      done += count;
    }
    if (session.id() == 0) session.mark_verified();
  }

 private:
  size_t parties_;
  size_t degree_;
  size_t count_;
};

}  // namespace

Task ntt_task() {
  return {
      .name = "gmpfhe.ntt",
      .summary = "A benchmark of the NTT on additive shares, modulo x^N + 1 and one 60-bit prime",
      .security = passive_security("The transform is local, so it reveals nothing."),
      .make_job = job_of<NttJob, NttOptions>,
  };
}

}  // namespace reprise::gmpfhe::ckks
