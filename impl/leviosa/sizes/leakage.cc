#include "leviosa/sizes/leakage.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

namespace reprise::leviosa {
namespace {

// Counts in base `prime`. False once it is back at zero.
bool count_up(std::span<size_t> digits, size_t prime) {
  for (size_t& digit : digits) {
    digit = (digit + 1) % prime;
    if (digit != 0) return true;
  }
  return false;
}

// Share j leaks whether it is targets[j].
double distance_for(const std::vector<size_t>& targets, size_t prime, size_t slack) {
  const auto p = static_cast<double>(prime);
  std::vector<double> counts(size_t{1} << targets.size());
  std::vector<size_t> polynomial(slack);
  do {
    size_t leaked = 0;
    for (size_t point = 0; point < targets.size(); ++point) {
      size_t share = 0;
      for (const size_t coefficient : polynomial) share = (share * point + coefficient) % prime;
      leaked = 2 * leaked + (share == targets[point] ? 1 : 0);
    }
    ++counts[leaked];
  } while (count_up(polynomial, prime));

  double distance = 0;
  for (size_t leaked = 0; leaked < counts.size(); ++leaked) {
    const int hits = std::popcount(leaked);
    const double if_uniform =
        std::pow(1 / p, hits) * std::pow(1 - 1 / p, static_cast<int>(targets.size()) - hits);
    distance += std::abs(counts[leaked] / std::pow(p, slack) - if_uniform) / 2;
  }
  return distance;
}

}  // namespace

double log2_distance_bound(const Leakage& leakage, size_t slack) {
  const double per_share = std::log2(1 + 2 * std::exp2(-leakage.epsilon_bits) * leakage.prime);
  return std::log2((leakage.prime - 1) / 2) + static_cast<double>(leakage.length) * per_share -
         static_cast<double>(slack) * std::log2(leakage.prime);
}

size_t slack_against(const Leakage& leakage, double security_bits) {
  return static_cast<size_t>(
      std::ceil((security_bits + log2_distance_bound(leakage, 0)) / std::log2(leakage.prime)));
}

// Adding a codeword to the targets changes nothing, so the first tau of them may be zero.
double exact_distance(size_t prime, size_t length, size_t slack) {
  std::vector<size_t> targets(length);
  double largest = 0;
  do {
    largest = std::max(largest, distance_for(targets, prime, slack));
  } while (count_up(std::span(targets).subspan(slack), prime));
  return largest;
}

}  // namespace reprise::leviosa
