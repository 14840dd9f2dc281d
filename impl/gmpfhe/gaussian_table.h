// The discrete Gaussian with deviation 3.2, as exact integer tables. A magnitude is drawn from
// `bits` uniform bits, and a further bit gives its sign.
//
// The tables are public. magnitude_by_thresholds() and magnitude_by_alias() are the plain twins of
// the circuits in mpc/samplers.cc.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace reprise::gmpfhe {

class GaussianTable {
 public:
  static constexpr size_t kMagnitudeBits = 5;
  static constexpr size_t kBins = size_t{1} << kMagnitudeBits;

  // Walker's alias method: the low bits pick a bin. The magnitude is the bin's number if the other
  // bits are below its threshold, and its alias otherwise.
  struct Bin {
    uint64_t threshold;
    uint64_t alias;
  };

  // From 8 to 64 bits.
  explicit GaussianTable(size_t bits);

  size_t bits() const { return bits_; }
  // Entry i is 2^bits times the probability that the magnitude exceeds i, rounded. None is zero.
  const std::vector<uint64_t>& tails() const { return tails_; }
  const std::array<Bin, kBins>& bins() const { return bins_; }

  // The plain twins of the two circuits. They give the same distribution.
  uint64_t magnitude_by_thresholds(uint64_t uniform) const;
  uint64_t magnitude_by_alias(uint64_t uniform) const;

 private:
  void fill_bins();

  size_t bits_;
  std::vector<uint64_t> tails_;
  std::array<Bin, kBins> bins_{};
};

}  // namespace reprise::gmpfhe
