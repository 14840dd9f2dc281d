// Each special form of arithmetic beside the general one, on the same numbers. A form belongs in
// math/ only while it wins here. hss.group measures the wide products.
#include <gmpxx.h>

#include "math/batch_field.h"
#include "math/field256.h"
#include "math/ntt.h"
#include "math/real_field.h"
#include "math/tasks/tasks.h"
#include "math/word_field.h"
#include "task/benchmark.h"

namespace reprise::math {
namespace {

constexpr size_t kLength = 2048;
constexpr uint64_t kPrime30 = (1 << 30) - 3 * (1 << 15) + 1;
constexpr uint64_t kPrime31 = 15 * (1 << 27) + 1;
constexpr uint64_t kPrime48 = (uint64_t{1} << 48) - 59;
constexpr uint64_t kPrime61 = (uint64_t{1} << 61) - 1;

using Words = std::vector<uint64_t>;
using Work = std::function<void()>;

struct FormsOptions : Options {
  size_t count =
      integer("count", 5000, 1, 1'000'000'000, "Passes over 2,048 numbers, for each form");
};

template <class To, class From, class Convert>
std::vector<To> each_as(const From& numbers, Convert convert) {
  std::vector<To> converted(numbers.size());
  std::ranges::transform(numbers, converted.begin(), convert);
  return converted;
}

class Contest {
 public:
  Contest(Session& session, size_t passes) : session_(session), passes_(passes) {}

  void montgomery() {
    const WordField field = WordField::checked(kPrime61);
    Sums plain = draw(kPrime61);
    Words sums(kLength);
    const auto b = each_as<uint64_t>(plain.b, [&](uint64_t x) { return field.from_integer(x); });
    race("montgomery", std::ref(plain), [&, field] {
      for (size_t i = 0; i < kLength; ++i)
        sums[i] = field.add(sums[i], field.multiply(plain.a[i], b[i]));
    });
    expect_same(sums, plain.sums);
  }

  template <class Word>
  void batch(const std::string& form, uint64_t prime) {
    const BatchField field(prime, session_.isa());
    Sums plain = draw(prime);
    const std::vector<Word> a(plain.a.begin(), plain.a.end());
    const std::vector<Word> b(plain.b.begin(), plain.b.end());
    std::vector<Word> sums(kLength);
    race(form, std::ref(plain), [&] { field.add_product(std::span(sums), a, b); });
    expect_same({sums.begin(), sums.end()}, plain.sums);
  }

  void reals() {
    const RealField field(kPrime48, session_.isa());
    Sums plain = draw(kPrime48);
    const auto to_real = [&](uint64_t word) { return field.from_word(word); };
    const auto a = each_as<double>(plain.a, to_real);
    const auto b = each_as<double>(plain.b, to_real);
    const std::vector<double> ones(kLength, 1);
    std::vector<double> sums(kLength);
    const std::array<RealField::Product, 2> terms{
        {{sums.data(), ones.data()}, {a.data(), b.data()}}};
    race("reals", std::ref(plain), [&] { field.sum(terms, sums); });
    expect_same(each_as<uint64_t>(sums, [&](double x) { return field.to_word(x); }), plain.sums);
  }

  void small_ntt() {
    const auto general = Ntt<uint64_t>::negacyclic(Modulus(kPrime31), kLength, session_.isa());
    const auto special = Ntt<uint64_t>::negacyclic(Modulus(kPrime30), kLength, session_.isa());
    Words wide = draw(kPrime31).a;
    Words narrow = draw(kPrime30).a;
    race("small_ntt", [&] { general.forward(wide); }, [&] { special.forward(narrow); });
    Words plain = narrow;
    special.forward(narrow);
    special.plain_twin().forward(plain);
    expect_same(narrow, plain);
  }

  void field256() {
    using Field = Field256<Secp256k1Prime>;
    const mpz_class prime = (mpz_class(1) << 256) - Secp256k1Prime::kGap[0];
    std::array<Field, 1> factor;
    Field::sample(session_.prg(), factor);
    mpz_class plain_factor;
    mpz_import(plain_factor.get_mpz_t(), 4, -1, 8, 0, 0, factor[0].limbs().data());
    Field power = Field::of(1);
    mpz_class plain = 1;
    mpz_class product;
    const auto by_gmp = [&] {
      for (size_t i = 0; i < kLength; ++i) plain = (product = plain * plain_factor) % prime;
    };
    race("field256", by_gmp, [&] {
      for (size_t i = 0; i < kLength; ++i) power = power * factor[0];
    });
    Words limbs(4);
    mpz_export(limbs.data(), nullptr, -1, 8, 0, 0, plain.get_mpz_t());
    expect_same({power.limbs().begin(), power.limbs().end()}, limbs);
  }

 private:
  // sums += a b, in the general form.
  struct Sums {
    void operator()() {
      const Modulus local = modulus;  // stores cannot alias a local
      for (size_t i = 0; i < kLength; ++i) sums[i] = local.add(sums[i], local.multiply(a[i], b[i]));
    }

    Modulus modulus;
    Words a = Words(kLength);
    Words b = Words(kLength);
    Words sums = Words(kLength);
  };

  Sums draw(uint64_t prime) {
    Sums drawn{Modulus(prime)};
    for (Words* words : {&drawn.a, &drawn.b}) {
      sample_below(prime, [&](MutableBytes out) { session_.prg().fill(out); }, *words);
    }
    return drawn;
  }

  // The two take turns, so that both see the machine in the same state.
  void race(const std::string& form, const Work& general, const Work& special) {
    constexpr size_t kPassesPerTurn = 1000;
    for (size_t done = 0; done < passes_; done += kPassesPerTurn) {
      const auto turn_of = [&](const Work& work) {
        return [&] {
          for (size_t i = done; i < std::min(passes_, done + kPassesPerTurn); ++i) work();
        };
      };
      session_.untimed("general-" + form, turn_of(general));
      session_.timed(form, turn_of(special));
    }
    session_.report(form + "_speedup", session_.cost_of("general-" + form).cpu_seconds /
                                           session_.cost_of(form).cpu_seconds);
  }

  static void expect_same(Words special, const Words& general) {
    submit_answer(special);
    expect_answer(special == general, "a special form differs from the general one");
  }

  Session& session_;
  size_t passes_;
};

class FormsJob final : public Job {
 public:
  explicit FormsJob(const FormsOptions& options) : passes_(options.count) {}

  size_t memory_bytes(size_t /*id*/) const override { return 4 * kMiB; }

  void run(Session& session) override {
    Contest contest(session, passes_);
    contest.montgomery();
    contest.batch<uint64_t>("goldilocks", kGoldilocks);
    contest.batch<uint32_t>("small_prime", kPrime30);
    contest.reals();
    contest.small_ntt();
    contest.field256();
    session.mark_verified();
  }

 private:
  size_t passes_;
};

}  // namespace

Task forms_task() {
  const auto speedup = [](const std::string& form, std::string help) {
    return Metric{form + "_speedup", "ratio", Metric::Combine::kMin, std::move(help)};
  };
  return {
      .name = "math.forms",
      .summary = "A benchmark of each special form of arithmetic, beside the general one",
      .security = "Handles no secrets.",
      .metrics = {speedup("montgomery", "Modulus's CPU time over WordField's, for products"),
                  speedup("goldilocks", "The same over BatchField's, modulo 2^64 - 2^32 + 1"),
                  speedup("small_prime", "And modulo a 30-bit prime"),
                  speedup("reals", "And over RealField's, modulo a 48-bit prime"),
                  speedup("small_ntt", "An NTT at 31 bits, in 64-bit lanes, over one at 30 bits"),
                  speedup("field256", "GMP's products modulo secp256k1's prime over Field256's")},
      .make_job = job_of<FormsJob, FormsOptions>};
}

}  // namespace reprise::math
