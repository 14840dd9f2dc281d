// The yardstick for hss.rms: the most that scalar code on GMP could reach. It times a bare product
// and a bare scan, and gives Table 2's operation counts at those speeds.
#include <array>
#include <cmath>

#include "hss/kernels/scan.h"
#include "hss/tasks/key_options.h"
#include "hss/tasks/tasks.h"
#include "task/benchmark.h"

namespace reprise::hss {
namespace {

struct BoundOptions : Options {
  uint32_t base = base_option(*this);
  size_t window = integer("window", 8, 1, 12, "R, the window of the tables");
  size_t pattern = integer("pattern", 11, 1, kLongestPattern, "d, the zeros in the pattern");
  size_t count = integer("count", 300'000, 1, 1'000'000'000,
                         "Products to time. The scan takes a hundred words for each");
};

class BoundJob final : public Job {
 public:
  explicit BoundJob(const BoundOptions& options)
      : shape_{options.base},
        window_(static_cast<double>(options.window)),
        pattern_(static_cast<double>(options.pattern)),
        count_(options.count) {}

  size_t memory_bytes(size_t /*id*/) const override { return kMiB; }

  void run(Session& session) override {
    const double products = products_per_cpu_second(session);
    const double steps = steps_per_cpu_second(session);
    session.mark_verified();
    session.report("products_per_cpu_second", products);
    session.report("conversion_steps_per_cpu_second", steps);

    // Table 2: a multiplication takes s + 1 pairings. Each has a product for every nonzero digit of
    // exponents of l + 2d bits in base 2^R, and a conversion of 2^(d+1) steps.
    const auto pairings = static_cast<double>(typical_parameters(group_, shape_).rows());
    const double digits = (static_cast<double>(group_.key_bits()) + 2 * pattern_) / window_;
    const double pairing_seconds =
        (1 - std::exp2(-window_)) * digits / products + std::exp2(pattern_ + 1) / steps;
    session.report("mults_per_cpu_second", 1 / (pairings * pairing_seconds));
  }

 private:
  static constexpr size_t kBits = 1536;
  static constexpr size_t kWords = kBits / 64;
  using Words = std::array<mp_limb_t, kWords>;

  static Words words_of(const Integer& element) {
    Words words{};
    to_bytes(element, mutable_bytes_of(words));
    return words;
  }

  void expect_element(Words& found, const Integer& expected) const {
    submit_answer(found);
    expect_answer(from_bytes(bytes_of(found)) % group_.prime() == expected,
                  "an element differs from that of GMP's exponentiation");
  }

  // x <- x y, where the high half folds down as 2^1536 = gamma.
  double products_per_cpu_second(Session& session) const {
    const Integer first = group_.random_element(session.prg());
    const Integer factor = group_.random_element(session.prg());
    Words x = words_of(first);
    const Words y = words_of(factor);
    const mp_limb_t gamma = group_.gamma();
    session.timed("products", [&] {
      std::array<mp_limb_t, 2 * kWords> wide{};
      for (size_t i = 0; i < count_; ++i) {
        mpn_mul_n(wide.data(), x.data(), y.data(), kWords);
        const mp_limb_t over = mpn_addmul_1(wide.data(), &wide[kWords], kWords, gamma);
        if (mpn_add_1(x.data(), wide.data(), kWords, over * gamma) != 0)
          mpn_add_1(x.data(), x.data(), kWords, gamma);
      }
    });
    expect_element(x, group_.multiply(first, group_.power(factor, count_)));
    return static_cast<double>(count_) / session.cost_of("products").cpu_seconds;
  }

  // x <- x 2^64, which is 64 steps, with the most significant word first in a circular buffer. A
  // word is only tested for a zero byte, which any run of 15 zeros holds, and no match is looked
  // for.
  double steps_per_cpu_second(Session& session) const {
    constexpr size_t kSlots = 32;
    constexpr uint64_t kEveryByte = 0x0101010101010101;
    const size_t shifts = 100 * count_;
    const uint64_t gamma = group_.gamma();
    const Integer first = group_.random_element(session.prg());
    Words x = words_of(first);
    size_t candidates = 0;
    session.timed("scan", [&] {
      std::array<uint64_t, kSlots> ring{};
      std::reverse_copy(x.begin(), x.end(), ring.begin());
      size_t found = 0;
      for (size_t i = 0; i < shifts; ++i) {
        const uint64_t top = ring[i % kSlots];
        if (((top - kEveryByte) & ~top & (kEveryByte << 7)) != 0) ++found;
        const __uint128_t folded = __uint128_t{top} * gamma;
        size_t at = i + kWords;
        ring[at % kSlots] = static_cast<uint64_t>(folded);
        auto carry = static_cast<uint64_t>(folded >> 64);
        while ((ring[--at % kSlots] += carry) < carry) carry = 1;
      }
      for (size_t word = 0; word < kWords; ++word)
        x[word] = ring[(shifts + kWords - 1 - word) % kSlots];
      candidates = found;
    });
    expect_element(x, group_.multiply(first, group_.generator_to(64 * shifts)));
    session.report("candidate_rate", static_cast<double>(candidates) / static_cast<double>(shifts));
    return 64 * static_cast<double>(shifts) / session.cost_of("scan").cpu_seconds;
  }

  const Group& group_ = Group::of_size(kBits);
  KeyShape shape_;
  double window_;
  double pattern_;
  size_t count_;
};

}  // namespace

Task bound_task() {
  using enum Metric::Combine;
  return {
      .name = "hss.gmp-bound",
      .summary = "A yardstick: the most RMS multiplications that scalar code on GMP could reach",
      .security = "Handles no secrets. The 1536-bit group gives about 80 bits of security",
      .metrics = {{"mults_per_cpu_second", "1/s", kMin,
                   "Projected: Table 2's operation counts at the next two speeds"},
                  {"products_per_cpu_second", "1/s", kMin, "In the group, on GMP"},
                  {"conversion_steps_per_cpu_second", "1/s", kMin, "Of a scan, a word at a time"},
                  {"candidate_rate", "ratio", kMax, "Words that a real scan would look into"}},
      .make_job = job_of<BoundJob, BoundOptions>};
}

}  // namespace reprise::hss
