#include "gmpfhe/cnn/packing.h"

#include <gtest/gtest.h>

#include "testing/support.h"

namespace reprise::gmpfhe::cnn {
namespace {

TEST(Packing, LeavesTheScoresAndNothingElseAtEverySize) {
  std::mt19937_64 generator = testing::seeded_generator();
  for (size_t slots = 1024; slots <= 16384; slots *= 2) {
    Image image;
    testing::fill_randomly(generator, image);
    const Packing packing(slots);
    const Vector output = packing.evaluate_in_clear(packing.pack(Classifier::trained()), image);
    const Scores scores = Classifier::trained().scores(image);
    const Vector expected = packing.pack(scores);
    for (size_t i = 0; i < slots; ++i) ASSERT_NEAR(output[i], expected[i], 1e-9) << slots;
    EXPECT_LT(largest_difference(packing.unpack(output), scores), 1e-9);
  }
}

}  // namespace
}  // namespace reprise::gmpfhe::cnn
