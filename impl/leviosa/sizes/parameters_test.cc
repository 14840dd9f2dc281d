#include "leviosa/sizes/parameters.h"

#include <gtest/gtest.h>

#include <cmath>

#include "leviosa/sizes/leakage.h"
#include "testing/support.h"

namespace reprise::leviosa {
namespace {

using testing::contains;
using testing::error_of;

const Field kField(kPrime25, Isa::kPortable);
constexpr std::array<size_t, 8> kPublishedWidths{1317,  3065,  6749,   14332,
                                                 29864, 61386, 125195, 253781};

TEST(CodeParameters, TheSearchFindsThePublishedWidths) {
  const std::vector<CodeParameters> found = efficient_parameters(kField, {40});
  for (size_t row = 0; row < kPublishedWidths.size(); ++row) {
    const auto width = static_cast<double>(found[found.size() - 8 + row].width);
    EXPECT_NEAR(width / static_cast<double>(kPublishedWidths[row]), 1, row < 3 ? 0 : 0.002);
  }
}

TEST(CodeParameters, EveryWidthMeetsTheConstraints) {
  for (const size_t width : {1, 1317, 1318, 14332, 253781}) {
    const CodeParameters p = parameters_for(kField, {40}, width);
    EXPECT_EQ(p.width, width);
    EXPECT_GE(p.dimension, p.width + p.watched + p.spoiled);
    EXPECT_GT(p.length, 2 * p.dimension + p.spoiled);
    EXPECT_LT(3 * p.spoiled, p.length - p.dimension + 1);
    double escapes = 1;
    for (size_t i = 0; i < p.watched; ++i) {
      escapes *= 1 - static_cast<double>(p.spoiled) / static_cast<double>(p.length);
    }
    EXPECT_LE(escapes, std::exp2(-40));
    EXPECT_EQ(p.repetitions, 3);
  }
  const CodeParameters p = parameters_for(Field(kPrime64, Isa::kPortable), {40}, 1317);
  EXPECT_EQ((std::array{p.dimension, p.spoiled, p.watched, p.length, p.repetitions}),
            (std::array<size_t, 5>{2048, 272, 459, 4640, 1}));
}

TEST(CodeParameters, WhatCannotReachTheSecurityIsRefused) {
  EXPECT_PRED2(contains, error_of([] { parameters_for(kField, {128}, 253781); }),
               "usage: a width of 253781 cannot reach 128 bits");
  EXPECT_PRED2(contains, error_of([] { efficient_parameters(Field(257, Isa::kPortable), {40}); }),
               "usage: the 9-bit field cannot reach 40 bits");
  EXPECT_PRED2(contains, error_of([] { parameters_for(kField, {40, 12}, 1); }), "leaks so much");
}

TEST(CodeParameters, AnImperfectOleGetsSlack) {
  const CodeParameters p = parameters_for(Field(kPrime20, Isa::kPortable), {40, 22}, 1000);
  EXPECT_EQ(p.dimension, p.width + p.watched + p.spoiled + p.slack);
  EXPECT_LE(log2_distance_bound({kPrime20, p.length, 22}, p.slack), -40);
}

TEST(Leakage, TheBoundHoldsOnTinyCodes) {
  for (const auto& [p, n, tau] : std::vector<std::array<size_t, 3>>{
           {5, 4, 3}, {7, 4, 3}, {7, 5, 3}, {11, 4, 3}, {11, 5, 4}, {13, 3, 2}}) {
    const auto prime = static_cast<double>(p);
    const double exact = exact_distance(p, n, tau);
    EXPECT_GT(exact, 1e-6);
    EXPECT_LE(exact, std::exp2(log2_distance_bound({prime, n, std::log2(prime)}, tau)));
  }
  EXPECT_NEAR(exact_distance(7, 3, 3), 0, 1e-12);
  // Two equal shares hit together with probability 1/5, and two uniform ones with 1/25.
  EXPECT_NEAR(exact_distance(5, 2, 1), 2 * (1.0 / 5 - 1.0 / 25), 1e-12);
}

TEST(Leakage, ThePapersEquationOneDoesNotBoundTheDistance) {
  constexpr double kPrime = 1 << 20;
  EXPECT_GT(log2_distance_bound({kPrime, 4640, 10 + 40.0 / 4640}, 2320), 4600);
  EXPECT_EQ(slack_against({kPrime, 4640, 25}, 40), 24);
  EXPECT_EQ(slack_against({kPrime, 4640, 20}, 40), 371);
}

}  // namespace
}  // namespace reprise::leviosa
