

#include <optional>

#include "core/error.h"
#include "gmpfhe/mpc/arithmetic.h"
#include "gmpfhe/mpc/conversions.h"
#include "gmpfhe/mpc/samplers.h"
#include "gmpfhe/tasks/parties.h"
#include "gmpfhe/tasks/tasks.h"
#include "ot/silent.h"
#include "task/benchmark.h"

namespace reprise::gmpfhe {
namespace {

using Values = std::vector<int64_t>;

// Opens shares and compares them with plain arithmetic, off the clock.
class Checker {
 public:
  explicit Checker(AdditiveMpc& mpc) : mpc_(mpc) {}

  Shares open(const Modulus& modulus, Shares shares) const {
    mpc_.open(mpc_.everyone(), modulus, shares);
    return shares;
  }

  Shares open(std::span<const Bits> number) const {
    Shares values = from_wires(number);
    mpc_.open_bits(mpc_.everyone(), values);
    return values;
  }

  Values open(const WeightedBits& bits) const {
    const Shares wires = open(bits.wires);
    Values values(wires.size(), bits.constant);
    for (size_t i = 0; i < values.size(); ++i) {
      for (size_t j = 0; j < bits.weights.size(); ++j) {
        values[i] += (wires[i] >> j & 1) != 0 ? bits.weights[j] : 0;
      }
    }
    return values;
  }

  template <class Opened, class Expected>
  static void expect(const Opened& opened, Expected expected) {
    for (size_t i = 0; i < opened.size(); ++i) {
      std::array value{opened[i]};
      submit_answer(value);
      expect_answer(value[0] == static_cast<typename Opened::value_type>(expected(i)),
                    "value {} differs from plain arithmetic", i);
    }
  }

 private:
  AdditiveMpc& mpc_;
};

// A benchmark runs on the clock, and gives back the check of its outputs.
using Check = std::function<void(const Checker&, Session&)>;

struct MpcOptions : Options {
  MpcParameters mpc{parties_option(*this, "Number of parties"), variant_option(*this)};
};

template <int64_t Most = 1 << 18>
struct BatchOptions : MpcOptions {
  size_t count = integer("count", 16'384, 1, Most, "Values in the batch");
};

Modulus prime_option(const Options& options) {
  uint64_t candidate = ~uint64_t{0} >> (64 - options.integer("prime-bits", 64, 8, 64,
                                                             "q is the largest prime this long"));
  while (!math::is_prime(candidate)) candidate -= 2;
  return Modulus(candidate);
}

struct TupleOptions : BatchOptions<1 << 20> {
  std::string kind = choice("kind", {"z2", "z3", "zq", "square", "quartic"},
                            "Triples over a ring, or powers modulo q");
  Modulus prime = prime_option(*this);
};

struct ResidueOptions : BatchOptions<> {
  Modulus prime = prime_option(*this);
};

struct ConvertOptions : ResidueOptions {
  std::string conversion = choice("conversion", {"z2-to-zq", "zq-to-bits", "z3-to-zq"},
                                  "A value in binary is a six-bit sample, or as wide as q");
};

struct GaussianOptions : BatchOptions<> {
  size_t threshold_bits = integer("threshold-bits", 64, 8, 64, "Precision of the probabilities");
};

struct WeightOptions : MpcOptions {
  size_t length = integer("length", 23'040, 2, 1 << 18, "Entries of the vector");
  size_t weight = integer("weight", 64, 1, 256, "Entries that are 1 or -1");
  size_t count = 1;
};

uint64_t plain_product(uint64_t a, uint64_t b, const Modulus& modulus) {
  return Wide{a} * b % modulus.value();
}

uint64_t plain_residue(int64_t value, const Modulus& modulus) {
  return (static_cast<__int128_t>(value) + modulus.value()) % modulus.value();
}

Check bit_triples(AdditiveMpc& mpc, size_t count) {
  Number wires(3);
  while (wires[0].size() < words_for(count)) {
    const BitTriples batch = make_bit_triples(
        mpc, mpc.everyone(),
        std::min(words_for(count) - wires[0].size(), bit_triples_per_call(mpc, mpc.everyone())));
    wires[0].append(batch.a);
    wires[1].append(batch.b);
    wires[2].append(batch.product);
  }
  return [wires = std::move(wires)](const Checker& checker, Session&) {
    const Shares opened = checker.open(wires);
    Checker::expect(opened, [&](size_t i) { return opened[i] % 4 == 3 ? 7 : opened[i] % 4; });
  };
}

Check tuples(AdditiveMpc& mpc, const TupleOptions& options) {
  const std::string& kind = options.kind;
  const size_t count = options.count;
  if (kind == "z2") return bit_triples(mpc, count);
  const Modulus modulus = kind == "z3" ? Modulus(3) : options.prime;
  if (kind == "z3" || kind == "zq") {
    return [modulus, triples = make_triples(mpc, mpc.everyone(), modulus, count)](
               const Checker& checker, Session&) {
      const Shares a = checker.open(modulus, triples.a);
      const Shares b = checker.open(modulus, triples.b);
      Checker::expect(checker.open(modulus, triples.product),
                      [&](size_t i) { return plain_product(a[i], b[i], modulus); });
    };
  }
  const size_t degree = kind == "square" ? 2 : 4;
  return [modulus, powers = make_powers(mpc, mpc.everyone(), modulus, count, degree)](
             const Checker& checker, Session&) {
    const Shares a = checker.open(modulus, powers[0]);
    Shares plain = a;
    for (size_t k = 1; k < powers.size(); ++k) {
      Checker::expect(checker.open(modulus, powers[k]),
                      [&](size_t i) { return plain[i] = plain_product(plain[i], a[i], modulus); });
    }
  };
}

Check gaussian(AdditiveMpc& mpc, const GaussianOptions& options) {
  const GaussianTable table(options.threshold_bits);
  const GaussianCoins coins = draw_gaussian_coins(mpc, table, options.count);
  size_t and_words = 0;
  const WeightedBits samples = sample_gaussian(mpc, table, coins, &and_words);
  return [=, variant = mpc.variant()](const Checker& checker, Session& session) {
    const Shares uniform = checker.open(coins.uniform);
    const Shares signs = checker.open({&coins.sign, 1});
    Checker::expect(checker.open(samples), [&](size_t i) {
      const uint64_t magnitude = variant == Variant::kPaper
                                     ? table.magnitude_by_thresholds(uniform[i])
                                     : table.magnitude_by_alias(uniform[i]);
      return signs[i] != 0 ? -magnitude : magnitude;
    });
    session.report("and_gates_per_sample",
                   static_cast<double>(and_words) / static_cast<double>(coins.sign.size()));
  };
}

Check fixed_weight(AdditiveMpc& mpc, const WeightOptions& options) {
  const WeightCoins coins = draw_weight_coins(mpc, options.length, options.weight);
  return [coins, samples = sample_fixed_weight(mpc, coins)](const Checker& checker, Session&) {
    const Shares signs = checker.open({&coins.signs, 1});
    Values plain(signs.size());
    std::fill_n(plain.begin(), coins.distances.size(), 1);
    for (size_t i = 0; i < coins.distances.size(); ++i) {
      const uint64_t distance = checker.open(Modulus(coins.length - i), {coins.distances[i]})[0];
      std::swap(plain[i], plain[i + distance]);
    }
    Checker::expect(checker.open(samples),
                    [&](size_t i) { return signs[i] != 0 ? -plain[i] : plain[i]; });
  };
}

Check trits_plus(int64_t constant, AdditiveMpc& mpc, const ResidueOptions& options) {
  const Modulus modulus = options.prime;
  const Shares trits = mpc.random_shares(Modulus(3), options.count);
  Shares converted;
  trits_to_residues(mpc, trits, constant, std::array{modulus.value()},
                    [&](size_t, const Shares& shares) { converted = shares; });
  return [=](const Checker& checker, Session&) {
    const Shares plain = checker.open(Modulus(3), trits);
    Checker::expect(checker.open(modulus, converted), [&](size_t i) {
      return plain_residue(static_cast<int64_t>(plain[i]) + constant, modulus);
    });
  };
}

Check ternary(AdditiveMpc& mpc, const ResidueOptions& options) {
  return trits_plus(-1, mpc, options);
}

Check convert(AdditiveMpc& mpc, const ConvertOptions& options) {
  if (options.conversion == "z3-to-zq") return trits_plus(0, mpc, options);
  const Modulus modulus = options.prime;
  const size_t count = options.count;
  if (options.conversion == "zq-to-bits") {
    const Shares shares = mpc.random_shares(modulus, count);
    return [=, bits = residues_to_bits(mpc, modulus, shares)](const Checker& checker, Session&) {
      const Shares plain = checker.open(modulus, shares);
      Checker::expect(checker.open(bits), [&](size_t i) { return plain[i]; });
    };
  }
  WeightedBits sample{{}, {1, 2, 4, 8, 16, -31}};  // the shape of a Gaussian one
  while (sample.wires.size() < sample.weights.size()) {
    sample.wires.push_back(mpc.random_bits(words_for(count)));
  }
  Shares converted;
  bits_to_residues(mpc, sample, std::array{modulus.value()},
                   [&](size_t, const Shares& shares) { converted = shares; });
  return [=](const Checker& checker, Session&) {
    const Values plain = checker.open(sample);
    Checker::expect(checker.open(modulus, converted),
                    [&](size_t i) { return plain_residue(plain[i], modulus); });
  };
}

template <class Fields, Check (*Benchmark)(AdditiveMpc&, const Fields&)>
class MpcJob final : public Job {
 public:
  explicit MpcJob(Fields options) : options_(std::move(options)) {}

  size_t memory_bytes(size_t /*id*/) const override { return mpc_memory_bytes(options_.mpc); }

  void run(Session& session) override {
    std::optional<AdditiveMpc> mpc;
    Check check;
    session.timed("setup", [&] { mpc.emplace(session.mesh(), session.prg(), options_.mpc); });
    session.timed("protocol", [&] { check = Benchmark(*mpc, options_); });
    session.untimed("check", [&] { check(Checker(*mpc), session); });
    session.mark_verified();

    session.report("values_per_second",
                   static_cast<double>(options_.count) / session.timed_cost().seconds);
    if (options_.mpc.variant == Variant::kBest) {
      session.report("lpn_dimension", ot::kMainLpn.dimension);
      session.report("lpn_trees", ot::kMainLpn.trees);
      session.report("lpn_depth", ot::kMainLpn.depth);
    }
  }

 private:
  Fields options_;
};

template <class Fields, Check (*Benchmark)(AdditiveMpc&, const Fields&)>
constexpr auto kJobFor = job_of<MpcJob<Fields, Benchmark>, Fields>;

std::unique_ptr<Job> weight_job(const WeightOptions& options) {
  if (options.weight >= options.length) fail(Fault::kUsage, "--weight must be below --length");
  return kJobFor<WeightOptions, fixed_weight>(options);
}

Task benchmark_task(std::string name, std::string summary, JobMaker make_job,
                    std::vector<Metric> metrics = {}) {
  metrics.push_back({"values_per_second", "1/s", Metric::Combine::kMin,
                     "Results per second, base OTs and tuples included"});
  metrics.insert(
      metrics.end(),
      {{"lpn_dimension", "bits", Metric::Combine::kMin, "Unknowns of silent OT's main LPN set"},
       {"lpn_trees", "trees", Metric::Combine::kMin, "Its trees, each with one noisy sample"},
       {"lpn_depth", "levels", Metric::Combine::kMin, "The depth of a tree"}});
  return {.name = std::move(name),
          .summary = std::move(summary),
          .security = "Passive, against all parties but one",
          .metrics = std::move(metrics),
          .make_job = std::move(make_job)};
}

}  // namespace

std::vector<Task> mpc_tasks() {
  return {
      benchmark_task("gmpfhe.tuples", "Multiplication triples and power tuples from OT",
                     kJobFor<TupleOptions, tuples>),
      benchmark_task("gmpfhe.sample-ternary", "Shares modulo q of uniform values in {-1, 0, 1}",
                     kJobFor<ResidueOptions, ternary>),
      benchmark_task(
          "gmpfhe.sample-gaussian", "Binary shares of discrete Gaussian integers",
          kJobFor<GaussianOptions, gaussian>,
          {{"and_gates_per_sample", "gates", Metric::Combine::kMax, "AND gates for one sample"}}),
      benchmark_task("gmpfhe.sample-weight", "Binary shares of a vector of fixed Hamming weight",
                     weight_job),
      benchmark_task("gmpfhe.convert", "Conversions between binary, ternary and arithmetic shares",
                     kJobFor<ConvertOptions, convert>),
  };
}

}  // namespace reprise::gmpfhe
