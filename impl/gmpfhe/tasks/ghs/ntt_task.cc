#include <NTL/lzz_pX.h>

#include "core/error.h"
#include "gmpfhe/bgv/polynomial.h"
#include "gmpfhe/tasks/ghs/party.h"
#include "gmpfhe/tasks/tasks.h"
#include "task/benchmark.h"

namespace reprise::gmpfhe::ghs {
namespace {

// The first of the longest primes.
constexpr size_t kPrime = 5;

// The oracle: a polynomial at every power of zeta, by Bluestein's chirp and one product in NTL.
class PlainTransform {
 public:
  explicit PlainTransform(const bgv::Chain& chain)
      : m_(chain.ring().m()), context_(chain.prime(kPrime).value()) {
    const NTL::zz_pPush push(context_);
    NTL::zz_p zeta(1);
    for (size_t a = 0; a < chain.ring().axes().size(); ++a) zeta *= chain.transform(kPrime).root(a);
    for (int64_t k = 0; k < m_; ++k) {
      chirp_.push_back(NTL::power(zeta, k * k % m_ * ((m_ + 1) / 2) % m_));
      NTL::SetCoeff(kernel_, k, NTL::inv(chirp_.back()));
    }
    for (size_t i = 0; i < chain.degree(); ++i) {
      int64_t unit = 1;
      for (const bgv::Axis& axis : chain.ring().axes()) {
        const auto steps = static_cast<int64_t>(i / axis.stride % axis.size());
        unit = chain.ring().compose(unit, chain.ring().power(axis.generator, steps));
      }
      units_.push_back(unit);
    }
  }

  bool agrees(std::span<const uint64_t> coefficients, std::span<const uint64_t> values) const {
    const NTL::zz_pPush push(context_);
    NTL::zz_pX product;
    for (int64_t k = 0; k < std::ssize(coefficients); ++k) {
      NTL::SetCoeff(product, k, chirp_[k] * static_cast<int64_t>(coefficients[k]));
    }
    product *= kernel_;
    for (size_t i = 0; i < values.size(); ++i) {
      const int64_t t = units_[i];
      const NTL::zz_p value = chirp_[t] * (NTL::coeff(product, t) + NTL::coeff(product, t + m_));
      if (value != static_cast<int64_t>(values[i])) return false;
    }
    return true;
  }

 private:
  int64_t m_;
  NTL::zz_pContext context_;
  std::vector<NTL::zz_p> chirp_;  // zeta^(k^2 / 2)
  NTL::zz_pX kernel_;
  std::vector<int64_t> units_;  // value i is at zeta to this power
};

struct NttOptions : Options {
  int64_t m = ring_option(*this, 53'261);
  size_t count = integer("count", 40, 1, 1'000'000, "Polynomials to transform");
};

class NttJob final : public Job {
 public:
  explicit NttJob(const NttOptions& options)
      : chain_({options.m, kPrime + 1}, select_isa()), count_(options.count) {}

  size_t memory_bytes(size_t /*id*/) const override { return 32 * kMiB; }

  void run(Session& session) override {
    const PlainTransform plain(chain_);
    Prg prg = session.prg().fork();
    const Buffer<uint64_t> share(chain_.degree());
    for (size_t done = 0; done < count_; ++done) {
      math::sample_below(
          chain_.prime(kPrime).value(), [&](MutableBytes out) { prg.fill(out); }, share);
      std::optional<bgv::Polynomial> values;
      session.timed("transform", [&] {
        values = bgv::Polynomial::from_power_basis(chain_, bgv::only(kPrime), share, 0);
      });
      session.untimed("check", [&] {
        const Buffer<uint64_t> words = values->to_words();
        submit_answer(words);
        expect_answer(plain.agrees(share, words), "a transform differs from NTL's");
      });
    }
    session.mark_verified();
  }

 private:
  bgv::Chain chain_;
  size_t count_;
};

}  // namespace

Task ntt_task() {
  return {
      .name = "gmpfhe.ghs-ntt",
      .summary = "A benchmark of the NTT on one party's share, modulo Phi_m and one 48-bit prime",
      .security = "The transform is local, so it reveals nothing.",
      .make_job = job_of<NttJob, NttOptions>,
  };
}

}  // namespace reprise::gmpfhe::ghs
