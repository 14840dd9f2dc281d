#include "leviosa/sizes/parameters.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "leviosa/sizes/leakage.h"

namespace reprise::leviosa {
namespace {

constexpr size_t kSmallestDimension = 16;
constexpr size_t kLargestDimension = size_t{1} << 18;

double real(size_t count) { return static_cast<double>(count); }

// The server points need a root of unity of order 4k.
size_t largest_dimension(const Field& field) {
  return std::min(kLargestDimension, (size_t{1} << std::countr_zero(field.prime() - 1)) / 4);
}

// The widest block for this dimension and this many spoiled servers, if there is room for one.
std::optional<CodeParameters> widest(const Field& field, const Goal& goal, size_t k, size_t e) {
  const size_t n = 2 * (k + e);
  const double bits_per_watch = -std::log2(1 - real(e) / real(n));
  const auto t = static_cast<size_t>(goal.security_bits / bits_per_watch) + 1;
  const size_t slack = goal.leakage_bits
                           ? slack_against({real(field.prime()), n, *goal.leakage_bits},
                                           goal.security_bits + std::log2(goal.leaking_words))
                           : 0;
  if (t + e + slack >= k) return std::nullopt;
  return CodeParameters{k, n, k - t - e - slack, e, t, 1, slack};
}

CodeParameters with_enough_repetitions(const Field& field, const Goal& goal,
                                       CodeParameters parameters) {
  while (parameters.soundness_bits(field) < goal.security_bits) ++parameters.repetitions;
  return parameters;
}

// In the order of their length. A code has three cosets of server points, so e is at most k / 2.
std::vector<CodeParameters> candidates(const Field& field, const Goal& goal, size_t dimension) {
  std::vector<CodeParameters> all;
  for (size_t spoiled = 1; spoiled <= dimension / 2; ++spoiled) {
    if (const auto found = widest(field, goal, dimension, spoiled)) all.push_back(*found);
  }
  return all;
}

[[noreturn]] void refuse_field(const Field& field, const Goal& goal) {
  fail(Fault::kUsage,
       "the {}-bit field cannot reach {:g} bits of security{}: even its longest code, of dimension "
       "{}, has no room for a block",
       field.bits(), goal.security_bits, goal.leakage_bits ? " with an OLE that leaks so much" : "",
       largest_dimension(field));
}

}  // namespace

double CodeParameters::soundness_bits(const Field& field) const {
  const double escapes = std::pow(1 - real(spoiled) / real(length), real(watched));
  const double distance = real(length - dimension + 1);
  return -std::log2(escapes + (distance + 2) / std::pow(real(field.prime()), real(repetitions)));
}

CodeParameters parameters_for(const Field& field, const Goal& goal, size_t width) {
  size_t widest_seen = 0;
  for (size_t k = kSmallestDimension; k <= largest_dimension(field); k *= 2) {
    for (CodeParameters found : candidates(field, goal, k)) {
      widest_seen = std::max(widest_seen, found.width);
      if (found.width < width) continue;
      found.watched += found.width - width;
      found.width = width;
      return with_enough_repetitions(field, goal, found);
    }
  }
  if (widest_seen == 0) refuse_field(field, goal);
  fail(Fault::kUsage,
       "a width of {} cannot reach {:g} bits of security: the {}-bit field's longest code, of "
       "dimension {}, leaves room for a width of {} beside the watched and the spoiled servers",
       width, goal.security_bits, field.bits(), largest_dimension(field), widest_seen);
}

std::vector<CodeParameters> efficient_parameters(const Field& field, const Goal& goal) {
  const auto is_leaner = [](const CodeParameters& a, const CodeParameters& b) {
    return a.length * b.width < b.length * a.width;
  };
  std::vector<CodeParameters> best;
  for (size_t k = kSmallestDimension; k <= largest_dimension(field); k *= 2) {
    const std::vector<CodeParameters> all = candidates(field, goal, k);
    if (all.empty()) continue;
    best.push_back(
        with_enough_repetitions(field, goal, *std::min_element(all.begin(), all.end(), is_leaner)));
  }
  if (best.empty()) refuse_field(field, goal);
  return best;
}

}  // namespace reprise::leviosa
