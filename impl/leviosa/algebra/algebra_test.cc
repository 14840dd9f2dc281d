// NTL is the reference throughout.
#include <NTL/ZZ_pX.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "leviosa/algebra/code.h"
#include "testing/support.h"

namespace reprise::leviosa {
namespace {

using Elements = std::vector<Element>;

NTL::ZZ_p reference(Element value) { return NTL::conv<NTL::ZZ_p>(NTL::conv<NTL::ZZ>(value)); }

Elements random_elements(const Field& field, size_t count) {
  static auto generator = testing::seeded_generator();
  Elements elements(count);
  for (Element& element : elements) {
    const uint64_t kind = generator() % 8;  // a quarter are at the field's edges
    element = kind == 0 ? field.prime() - 1 - generator() % 2
                        : generator() % (kind == 1 ? 2 : field.prime());
  }
  return elements;
}

template <class Check>
void for_each_field(Check check) {
  for (const uint64_t prime : {kPrime20, kPrime25, kPrime64}) {
    NTL::ZZ_p::init(NTL::conv<NTL::ZZ>(prime));
    for (const Isa isa : supported_isas()) {
      SCOPED_TRACE(std::to_string(prime) + " on " + std::string(name_of(isa)));
      check(Field(prime, isa));
    }
  }
}

NTL::ZZ_pX polynomial_through(const Code& code, const Elements& word) {
  NTL::vec_ZZ_p points;
  NTL::vec_ZZ_p values;
  for (size_t j = 0; j < word.size(); ++j) {
    points.append(reference(code.server_point(j)));
    values.append(reference(word[j]));
  }
  return NTL::interpolate(points, values);
}

TEST(Field, VectorArithmeticIsNtls) {
  for_each_field([](const Field& field) {
    for (const size_t size : {1, 8, 15, 16, 301}) {
      const Elements a = random_elements(field, size);
      const Elements b = random_elements(field, size);
      Elements sum = a;
      Elements difference = a;
      Elements product = a;
      Elements multiple = a;
      field.add(sum, b);
      field.subtract(difference, b);
      field.add_product(product, a, b);
      field.add_multiple(multiple, b, a[0]);
      for (size_t i = 0; i < size; ++i) {
        const NTL::ZZ_p x = reference(a[i]);
        const NTL::ZZ_p y = reference(b[i]);
        ASSERT_LT(std::max({sum[i], difference[i], product[i], multiple[i]}), field.prime());
        ASSERT_EQ(reference(sum[i]), x + y);
        ASSERT_EQ(reference(difference[i]), x - y);
        ASSERT_EQ(reference(product[i]), x + x * y);
        ASSERT_EQ(reference(multiple[i]), x + reference(a[0]) * y);
        const Wide wide = Wide{~a[i]} << 64 | ~b[i];
        ASSERT_EQ(field.reduce(wide), static_cast<Element>(wide % field.prime()));
      }
    }
  });
}

TEST(Field, PackingKeepsElementsAndRefusesThePrime) {
  for_each_field([](const Field& field) {
    for (const size_t size : {1, 3, 8, 16, 17, 64, 67, 1000}) {
      Elements elements = random_elements(field, size);
      std::vector<uint8_t> packed(field.packed_bytes(size));
      std::vector<uint8_t> plainly_packed(packed.size());
      Elements unpacked(size);
      field.pack(elements, packed);
      for (size_t bit = 0; bit < size * field.bits(); ++bit) {
        plainly_packed[bit / 8] |= (elements[bit / field.bits()] >> bit % field.bits() & 1)
                                   << bit % 8;
      }
      EXPECT_EQ(packed, plainly_packed);
      EXPECT_TRUE(field.unpack(packed, unpacked));
      EXPECT_EQ(unpacked, elements);
      elements[size / 2] = field.prime();
      field.pack(elements, packed);
      EXPECT_FALSE(field.unpack(packed, unpacked));
    }
  });
}

TEST(Transform, EvaluatesAsNtlDoesAndInverts) {
  for_each_field([](const Field& field) {
    for (size_t size = 2; size <= 8192; size *= 2) {
      const auto transform = math::Ntt<Element>::on_coset(field, size, 7, field.isa());
      const Elements coefficients = random_elements(field, size);
      NTL::ZZ_pX polynomial;
      for (size_t i = size; i-- > 0;) {
        NTL::SetCoeff(polynomial, static_cast<long>(i), reference(coefficients[i]));
      }
      Elements values = coefficients;
      transform.forward(values);
      for (size_t i = 0; i < size; i += 1 + size / 9) {
        ASSERT_EQ(reference(values[i]), NTL::eval(polynomial, reference(transform.point(i))));
      }
      transform.inverse(values);
      ASSERT_EQ(values, coefficients);
    }
  });
}

TEST(Expander, StreamsAreTheSameAtAnyPositionAndOnEveryTier) {
  const Seed seed = random_seed();
  for_each_field([&](const Field& field) {
    Elements whole(1500);
    Elements part(700);
    Expander(Field(field.prime(), Isa::kPortable)).elements(seed, Stream::kSlope, 0, whole);
    Expander(field).elements(seed, Stream::kSlope, 37, part);
    EXPECT_TRUE(std::equal(part.begin(), part.end(), &whole[37]));
    Expander(field).elements(seed, Stream::kPoint, 37, part);
    EXPECT_FALSE(std::equal(part.begin(), part.begin() + 4, &whole[37]));
    std::vector<size_t> counts(16);
    for (const Element element : whole) ++counts.at(element / (field.prime() / 16 + 1));
    EXPECT_TRUE(testing::looks_uniform(counts));
  });
}

TEST(Code, WordsAreNtlsPolynomialsThroughTheBlock) {
  for_each_field([](const Field& field) {
    Code code(field, 32, 75, 9);
    Coins coins(field, random_seed());
    for (const Degree degree : {Degree::kSingle, Degree::kDouble}) {
      const Elements block = random_elements(field, 9);
      Elements word(75);
      code.encode(block, degree, coins, word);
      const NTL::ZZ_pX polynomial = polynomial_through(code, word);
      const long bound = degree == Degree::kSingle ? 32 : 64;
      EXPECT_LT(NTL::deg(polynomial), bound);
      EXPECT_GE(NTL::deg(polynomial), bound - 2);
      for (size_t i = 0; i < block.size(); ++i) {
        EXPECT_EQ(NTL::eval(polynomial, reference(code.slot_point(i))), reference(block[i]));
      }
      Elements decoded(9);
      code.decode(word, decoded);
      EXPECT_EQ(decoded, block);
      EXPECT_TRUE(code.contains(word, Degree::kDouble));
      EXPECT_EQ(code.contains(word, Degree::kSingle), degree == Degree::kSingle);
      for (Element& entry : word) {
        entry = field.add(entry, 1);
        EXPECT_FALSE(code.contains(word, degree));
        entry = field.subtract(entry, 1);
      }
    }
  });
}

TEST(Code, NoServerSitsAtASlotEvenInTheLongestCodes) {
  for (const auto& [prime, k] : {std::pair{kPrime20, 1 << 16}, {kPrime25, 1 << 18}}) {
    const Field field(prime, select_isa());
    const Code code(field, k, 3 * k, 1);
    std::set<Element> cosets{field.power(code.slot_point(0), k)};
    for (const int coset : {0, 1, 2}) cosets.insert(field.power(code.server_point(coset * k), k));
    EXPECT_EQ(cosets.size(), 4);
  }
}

TEST(Code, AnyKMinusWEntriesAreUniformWhateverTheBlock) {
  const Field field(97, select_isa());
  Code code(field, 4, 10, 2);
  Coins coins(field, random_seed());
  for (const Elements& block : {Elements{0, 0}, Elements{5, 96}}) {
    std::vector<size_t> counts(97 * 97);
    Elements word(10);
    for (size_t i = 0; i < 100'000; ++i) {
      code.encode(block, Degree::kSingle, coins, word);
      ++counts[word[1] * 97 + word[8]];
    }
    EXPECT_TRUE(testing::looks_uniform(counts));
  }
}

}  // namespace
}  // namespace reprise::leviosa
