// Section 4.1: sampling inside the MPC. A sampler is a function of uniform shares, its coins, which
// are drawn apart so that a benchmark can open them and check every sample.
//
// Passively secure against all parties but one. Nothing but masked gates is opened.
//
//   const GaussianCoins coins = draw_gaussian_coins(mpc, table, count);
//   const WeightedBits samples = sample_gaussian(mpc, table, coins);
#pragma once

#include "gmpfhe/gaussian_table.h"
#include "gmpfhe/mpc/additive_mpc.h"

namespace reprise::gmpfhe {

// Section 4.1.2.
struct GaussianCoins {
  Number uniform;
  Bits sign;
};

GaussianCoins draw_gaussian_coins(AdditiveMpc& mpc, const GaussianTable& table, size_t count);

// The paper's variant compares with every threshold, and the best looks one up in the alias table.
// `and_words` grows by the gates used.
WeightedBits sample_gaussian(AdditiveMpc& mpc, const GaussianTable& table,
                             const GaussianCoins& coins, size_t* and_words = nullptr);

// Section 4.1.3: `weight` entries of a vector are 1 or -1, and the others 0.
struct WeightCoins {
  size_t length;
  Shares distances;  // entry i is a share modulo length - i: how far swap i reaches
  Bits signs;
};

WeightCoins draw_weight_coins(AdditiveMpc& mpc, size_t length, size_t weight);
// The paper's variant compares a swap's index with every place, and the best decodes it once.
WeightedBits sample_fixed_weight(AdditiveMpc& mpc, const WeightCoins& coins);

}  // namespace reprise::gmpfhe
