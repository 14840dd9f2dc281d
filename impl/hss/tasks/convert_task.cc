// Section 4.3: how often conversions fail, by the paper's method and by the one before it.
#include <cmath>

#include "hss/group/convert.h"
#include "hss/kernels/scan.h"
#include "hss/tasks/key_options.h"
#include "hss/tasks/tasks.h"
#include "task/benchmark.h"

namespace reprise::hss {
namespace {

struct ConversionOptions : Options {
  KeyOptions key{*this};
  std::string method = choice("method", {"improved", "earlier"},
                              "Section 4.3's conversion, or the one that it improves on");
  size_t pattern = integer("pattern", 16, 4, kLongestPattern, "d, the zeros in the pattern");
  size_t count = integer("count", 10'000, 1, 10'000'000, "Conversions of each payload's range");
};

// The share of all starts at which both servers flag, for a uniform payload from `least` on.
//
// Server 1 flags only within M steps of a point. So this follows one stream from point to point,
// and converts at one of the starts before each, which stands for all of them. That sees a failure
// in about every second trial, however long the pattern is.
template <class Method>
double failure_rate(const std::array<Method, 2>& servers, const Group& group, Range payload,
                    int64_t least, size_t trials, Prg& prg) {
  const auto below = [&](int64_t bound) { return random_below(prg, bound).get_si(); };
  const auto ahead = [&](const Integer& element, int64_t steps) {
    return group.multiply(element, group.generator_to(steps));
  };
  int64_t starts = 0;
  int64_t failures = 0;
  Integer element = group.random_element(prg);
  for (size_t i = 0; i < trials; ++i) {
    const int64_t last = servers[1].next_point(element, head_start(payload)) - head_start(payload);
    const int64_t near = std::min(last + 1, payload.width());
    const int64_t z = least + below(payload.high - least + 1);
    const int64_t back = below(near);
    const Integer start = ahead(element, last - back);

    const Converted first = servers[0].convert(ahead(start, z), payload);
    const Converted second = servers[1].convert(start, payload);
    const bool failed = first.flagged && second.flagged;
    std::array difference{first.share - second.share};
    if (!failed) submit_answer(difference);
    expect_answer(failed || difference[0] == z, "a conversion is wrong without both flags");

    starts += last + 1;
    failures += failed ? near : 0;
    element = ahead(start, back + 1);
  }
  return static_cast<double>(failures) / static_cast<double>(starts);
}

class ConversionJob final : public Job {
 public:
  explicit ConversionJob(const ConversionOptions& options)
      : options_(options), parameters_(options.key.typical()) {
    if (size_t{1} << options.pattern < 4 * parameters_.shape().base) {
      fail(Fault::kUsage, "--pattern is too short: 2^d must be at least four times the base");
    }
  }

  size_t memory_bytes(size_t /*id*/) const override { return 8 * kMiB; }

  void run(Session& session) override {
    const Converter first{&parameters_.group(), 0, options_.pattern, session.isa()};
    const Converter second{&parameters_.group(), 1, options_.pattern, session.isa()};
    if (options_.method == "earlier") {
      sample(session, std::array<EarlierConverter, 2>{{{first}, {second}}}, 1);
    } else {
      // Section 4.3.3: random flips make three products in four zero, and then nothing fails.
      sample(session, std::array{first, second}, 0.25);
    }
  }

 private:
  // A product of 1 converts the payload 1, and then each of the key's s digits.
  template <class Method>
  void sample(Session& session, const std::array<Method, 2>& servers, double share_of_ones) const {
    const Group& group = parameters_.group();
    const Range digit = {0, static_cast<int64_t>(parameters_.shape().base) - 1};
    double of_digit = 0;
    double of_one = 0;
    session.timed("convert", [&] {
      of_digit = failure_rate(servers, group, digit, 0, options_.count, session.prg());
      of_one = failure_rate(servers, group, kBit, 1, options_.count, session.prg());
    });
    session.mark_verified();
    const auto digits = static_cast<double>(parameters_.digits());
    session.report("digit_failure_rate", of_digit);
    session.report("multiplication_failure_rate",
                   share_of_ones * (1 - (1 - of_one) * std::pow(1 - of_digit, digits)));
  }

  ConversionOptions options_;
  KeyParameters parameters_;
};

}  // namespace

Task convert_task() {
  using enum Metric::Combine;
  return {.name = "hss.convert",
          .summary = "How often conversions fail, by the paper's method or the earlier one",
          .security = "Handles no secrets",
          .metrics = {{"digit_failure_rate", "ratio", kMax,
                       "Conversions of a uniform digit in which both servers raise a flag"},
                      {"multiplication_failure_rate", "ratio", kMax,
                       "Projected for 1 × 1 under a random key, from its conversions"}},
          .make_job = job_of<ConversionJob, ConversionOptions>};
}

}  // namespace reprise::hss
