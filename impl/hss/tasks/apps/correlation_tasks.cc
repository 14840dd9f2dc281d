// Section 5.3: bilinear forms, and the Beaver triples, matrix products and truth tables from them.
#include "hss/apps/correlations.h"
#include "hss/scheme/codec.h"
#include "hss/scheme/messages.h"
#include "hss/tasks/answers.h"
#include "hss/tasks/key_options.h"
#include "hss/tasks/server_options.h"
#include "hss/tasks/tasks.h"

namespace reprise::hss {
namespace {

struct CorrelationOptions : Options {
  size_t count = integer("count", 1, 1, 1'000'000, "Correlations");
  double failure = failure_option(*this, 0.0625, "each correlation");
  const Group* group = group_option(*this);
};

uint64_t modulus_option(const Options& options) {
  return options.integer("modulus", 2, 2, INT64_MAX, "Of the shares");
}

struct BeaverOptions : CorrelationOptions {
  size_t bits = integer("bits", 128, 1, 2048, "n, the bits that each party holds");
};

struct BilinearOptions : BeaverOptions {
  uint64_t modulus = modulus_option(*this);
};

struct MatrixOptions : CorrelationOptions {
  size_t size = integer("size", 16, 1, 128, "Rows and columns");
  uint64_t modulus = modulus_option(*this);
};

struct TruthTableOptions : CorrelationOptions {
  size_t size = integer("size", 128, 1, 256, "Values of each argument");
  bool compares =
      choice<bool>("function", {{"less-than", true}, {"product", false}}, "What is tabulated");
};

// One kind of correlation.
struct Recipe {
  size_t n;
  size_t blocks = 1;
  Integer modulus;
  bool unit_vectors = false;  // otherwise the bits are uniform
  std::function<Integers(const ProductShares&, Isa)> share{};
  std::function<Integers(const BitString& x, const BitString& y)> in_the_clear{};
};

Integer number_from(const BitString& bits) {
  Integer number = 0;
  for (size_t i = bits.size(); i-- > 0;) number = 2 * number + bits[i];
  return number;
}

Recipe bilinear(const BilinearOptions& options) {
  Recipe recipe{.n = options.bits, .modulus = options.modulus};
  recipe.share = [modulus = options.modulus](const ProductShares& products, Isa) {
    Integers shares;
    for (const int64_t share : products.shares) shares.emplace_back(residue(share, modulus));
    return shares;
  };
  recipe.in_the_clear = [](const BitString& x, const BitString& y) {
    Integers products;
    for (const uint8_t b : y) {
      for (const uint8_t a : x) products.emplace_back(a * b);
    }
    return products;
  };
  return recipe;
}

Recipe beaver(const BeaverOptions& options) {
  const size_t n = options.bits;
  Recipe recipe{.n = n, .modulus = Integer(1) << n};
  recipe.share = [n](const ProductShares& products, Isa) {
    return Integers{beaver_share(products, n)};
  };
  recipe.in_the_clear = [](const BitString& x, const BitString& y) {
    return Integers{number_from(x) * number_from(y)};
  };
  return recipe;
}

Recipe matrix(const MatrixOptions& options) {
  const size_t n = options.size;
  const uint64_t modulus = options.modulus;
  Recipe recipe{.n = n, .blocks = n, .modulus = modulus};
  recipe.share = [=](const ProductShares& products, Isa) {
    return matrix_share(products, n, modulus);
  };
  recipe.in_the_clear = [n](const BitString& columns, const BitString& rows) {
    Integers product(n * n);
    for (size_t i = 0; i < n * n; ++i) {
      for (size_t j = 0; j < n; ++j) product[i] += columns[j * n + i / n] * rows[j * n + i % n];
    }
    return product;
  };
  return recipe;
}

Recipe truth_table(const TruthTableOptions& options) {
  const size_t n = options.size;
  const bool compares = options.compares;
  const auto function = [compares](size_t a, size_t b) {
    return static_cast<uint32_t>(compares ? static_cast<size_t>(a < b) : a * b);
  };
  Recipe recipe{.n = n, .modulus = Integer(1) << 32, .unit_vectors = true};
  recipe.share = [=](const ProductShares& products, Isa isa) {
    std::vector<uint32_t> table(n * n);
    for (size_t i = 0; i < table.size(); ++i) table[i] = function(i / n, i % n);
    const std::vector<uint32_t> shares = truth_table_share(products, table, n, isa);
    return Integers(shares.begin(), shares.end());
  };
  recipe.in_the_clear = [=](const BitString& x, const BitString& y) {
    const size_t r0 = bit_length(number_from(x)) - 1;
    const size_t r1 = bit_length(number_from(y)) - 1;
    Integers shifted;
    for (size_t i = 0; i < n * n; ++i) {
      shifted.emplace_back(function((i / n + n - r0) % n, (i % n + n - r1) % n));
    }
    return shifted;
  };
  return recipe;
}

class CorrelationJob final : public Job {
 public:
  CorrelationJob(const CorrelationOptions& options, Recipe recipe)
      : parameters_(typical_parameters(*options.group, {})),
        recipe_(std::move(recipe)),
        count_(options.count) {
    const auto products = static_cast<double>(product_count());
    precision_ =
        precision_for_products(products, recipe_.unit_vectors ? 1 : products / 4, options.failure);
  }

  size_t memory_bytes(size_t /*id*/) const override {
    return key_memory_bytes(parameters_, 0) + ot::Transfers::memory_bytes(2, ot::Method::kIknp) +
           expansion_memory_bytes(parameters_, recipe_.n, precision_) + 64 * product_count() +
           recipe_.n * recipe_.n * 256 +
           recipe_.n * recipe_.blocks * 16 * parameters_.group().bytes();
  }

  void run(Session& session) override {
    std::optional<TwoParty> together;
    std::optional<EvaluationKey> key;
    session.timed("keygen", [&] {
      together.emplace(session.mesh(), session.prg());
      key = together->generate_key(parameters_.group(), parameters_.shape(), 0);
    });
    size_t flagged = 0;
    for (size_t i = 0; i < count_; ++i) {
      View view;
      Exchanged exchanged;
      session.timed("input", [&] {
        view.bits = draw_bits(session.prg().fork());
        exchanged = exchange_bits(session.mesh(), *together, *key, view.bits, session.prg());
      });
      session.timed("expand", [&] {
        const uint64_t modulus = recipe_.modulus.fits_slong_p() ? recipe_.modulus.get_ui() : 0;
        view.products = expand(*key, exchanged, recipe_.n, precision_, modulus, session.isa());
        view.shares = recipe_.share(view.products, session.isa());
      });
      session.untimed("check", [&] {
        if (session.id() == 1) return reveal(session.mesh(), view);
        if (!check(view, revealed(session.mesh(), view))) ++flagged;
      });
    }
    if (session.id() == 0) session.mark_verified();
    session.report("flagged", static_cast<double>(flagged));
    session.report("pattern", static_cast<double>(precision_.pattern));
    session.report("products_per_second", static_cast<double>(count_ * product_count()) /
                                              session.cost_of("expand").seconds);
  }

 private:
  struct View {
    BitString bits;
    ProductShares products;
    Integers shares;
  };

  size_t product_count() const { return recipe_.blocks * recipe_.n * recipe_.n; }

  BitString draw_bits(Prg prg) const {
    BitString bits(recipe_.blocks * recipe_.n);
    if (recipe_.unit_vectors) {
      bits[random_below(prg, bits.size()).get_ui()] = 1;
    } else {
      prg.fill(bits);
      for (uint8_t& bit : bits) bit &= 1;
    }
    return bits;
  }

  void reveal(net::Mesh& mesh, const View& view) const {
    send(mesh, {0}, [&](BinaryWriter& out) {
      out.put_bytes(view.bits);
      out.put_bytes(bytes_of(view.products.shares));
      put(out, view.products.flags);
      for (const Integer& share : view.shares) put_signed(out, share, bit_length(recipe_.modulus));
    });
  }

  View revealed(net::Mesh& mesh, View like) const {
    receive(mesh, 1, [&](BinaryReader& in) {
      for (uint8_t& bit : like.bits) bit = in.take<uint8_t>();
      for (int64_t& share : like.products.shares) share = in.take<int64_t>();
      like.products.flags = take_flags(in);
      for (Integer& share : like.shares) share = take_signed(in, bit_length(recipe_.modulus));
    });
    return like;
  }

  // False if it was flagged. Its other products must be right all the same.
  bool check(const View& a, const View& b) const {
    const auto expect = [&](Integer sum, const Integer& plain) {
      submit_number(sum);
      expect_answer((sum - plain) % recipe_.modulus == 0,
                    "shares without a flag differ from the plain value");
    };
    const size_t n = recipe_.n;
    bool sound = true;
    for (uint32_t i = 0; i < product_count(); ++i) {
      const auto flags_it = [i](const View& view) {
        return std::binary_search(view.products.flags.begin(), view.products.flags.end(), i);
      };
      if (flags_it(a) && flags_it(b)) {
        sound = false;
      } else {
        expect(Integer(a.products.shares[i]) + b.products.shares[i],
               a.bits[i / (n * n) * n + i % n] * b.bits[i / n]);
      }
    }
    if (!sound) return false;
    const Integers plain = recipe_.in_the_clear(a.bits, b.bits);
    for (size_t i = 0; i < plain.size(); ++i) expect(a.shares[i] + b.shares[i], plain[i]);
    return true;
  }

  KeyParameters parameters_;
  Recipe recipe_;
  size_t count_;
  Precision precision_{};
};

template <class Fields, Recipe (*RecipeOf)(const Fields&)>
Task correlation_task(const char* name, const char* summary) {
  return {.name = name,
          .summary = summary,
          .security = security_model("The two parties are the servers"),
          .parties = 2,
          .metrics = {{"products_per_second", "1/s", Metric::Combine::kMin,
                       "Terminal multiplications, with their tables"},
                      pattern_metric(),
                      flagged_metric("Correlations")},
          .make_job = +[](const Fields& options) -> std::unique_ptr<Job> {
            return std::make_unique<CorrelationJob>(options, RecipeOf(options));
          }};
}

}  // namespace

std::vector<Task> correlation_tasks() {
  return {
      correlation_task<BilinearOptions, bilinear>(
          "hss.bilinear", "Shares of all products of two parties' random bits"),
      correlation_task<BeaverOptions, beaver>("hss.beaver", "Beaver triples modulo 2^n"),
      correlation_task<MatrixOptions, matrix>(
          "hss.matrix", "Shares of the product of two random matrices of bits"),
      correlation_task<TruthTableOptions, truth_table>("hss.truth-table",
                                                       "One-time truth tables, modulo 2^32"),
  };
}

}  // namespace reprise::hss
