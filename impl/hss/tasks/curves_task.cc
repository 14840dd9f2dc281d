// Section 6.2: what the scheme's steps would cost on a 160-bit elliptic curve.
#include <openssl/ec.h>
#include <openssl/objects.h>

#include "core/openssl.h"
#include "hss/tasks/answers.h"
#include "hss/tasks/key_options.h"
#include "hss/tasks/tasks.h"

namespace reprise::hss {
namespace {

struct CurvesOptions : Options {
  std::string curve = choice("curve", {"secp160k1", "secp160r1"}, "The curve");
  size_t count = integer("count", 200'000, 1, 1'000'000'000, "Point additions");
  uint32_t base = base_option(*this);
};

class CurvesJob final : public Job {
 public:
  explicit CurvesJob(const CurvesOptions& options)
      : curve_(EC_GROUP_new_by_curve_name(OBJ_sn2nid(options.curve.c_str()))),
        context_(BN_CTX_new()),
        count_(options.count),
        shape_{options.base, true} {
    if (!curve_) fail(Fault::kUsage, "this OpenSSL has no curve {}", options.curve);
  }

  size_t memory_bytes(size_t /*id*/) const override { return 4 * kMiB; }

  void run(Session& session) override {
    // A conversion step must also see the point, which takes an inversion.
    constexpr size_t kAdditionsPerStep = 50;
    walk(session, "operations", count_, false);
    walk(session, "conversion_steps", divide_up(count_, kAdditionsPerStep), true);
    session.mark_verified();

    const KeyParameters parameters = typical_parameters(Group::of_size(1536), shape_);
    const size_t points = parameters.rows() + divide_up(parameters.rows(), parameters.keys());
    session.report(
        "ciphertext_bytes",
        static_cast<double>(points * encode(EC_GROUP_get0_generator(curve_.get())).size()));
  }

 private:
  using Point = Owned<EC_POINT, EC_POINT_free>;

  std::vector<uint8_t> encode(const EC_POINT* point) const {
    std::array<uint8_t, 32> bytes;
    const size_t size = EC_POINT_point2oct(curve_.get(), point, POINT_CONVERSION_COMPRESSED,
                                           bytes.data(), bytes.size(), context_.get());
    require_openssl(size != 0);
    return {bytes.begin(), bytes.begin() + static_cast<ptrdiff_t>(size)};
  }

  Point generator_times(const BIGNUM* scalar) const {
    Point point(EC_POINT_new(curve_.get()));
    require_openssl(point && EC_POINT_mul(curve_.get(), point.get(), scalar, nullptr, nullptr,
                                          context_.get()) == 1);
    return point;
  }

  void walk(Session& session, const std::string& name, size_t steps, bool encodes) const {
    const Owned<BIGNUM, BN_free> scalar(BN_new());
    require_openssl(scalar && BN_rand_range(scalar.get(), EC_GROUP_get0_order(curve_.get())) == 1);
    const Point point = generator_times(scalar.get());
    session.timed(name, [&] {
      for (size_t i = 0; i < steps; ++i) {
        require_openssl(EC_POINT_add(curve_.get(), point.get(), point.get(),
                                     EC_GROUP_get0_generator(curve_.get()), context_.get()) == 1);
        if (encodes) encode(point.get());
      }
    });
    require_openssl(BN_add_word(scalar.get(), steps) == 1);
    std::vector<uint8_t> reached = encode(point.get());
    submit_answer(reached);
    expect_answer(reached == encode(generator_times(scalar.get()).get()),
                  "the additions differ from a scalar multiplication");
    session.report(name + "_per_second",
                   static_cast<double>(steps) / session.cost_of(name).seconds);
  }

  Owned<EC_GROUP, EC_GROUP_free> curve_;
  Owned<BN_CTX, BN_CTX_free> context_;
  size_t count_;
  KeyShape shape_;
};

}  // namespace

Task curves_task() {
  using Combine = Metric::Combine;
  return {.name = "hss.curves",
          .summary = "Group operations on OpenSSL's 160-bit curves, for comparison",
          .security = "Handles no secrets. These curves give about 80 bits of security",
          .metrics = {{"operations_per_second", "1/s", Combine::kMin, "Point additions"},
                      {"conversion_steps_per_second", "1/s", Combine::kMin,
                       "Additions that also encode the point"},
                      {"ciphertext_bytes", "B", Combine::kMax,
                       "A compressed ciphertext's elements times the size of a point"}},
          .make_job = job_of<CurvesJob, CurvesOptions>};
}

}  // namespace reprise::hss
