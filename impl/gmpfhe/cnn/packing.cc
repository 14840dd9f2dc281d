#include "gmpfhe/cnn/packing.h"

#include <algorithm>
#include <functional>

namespace reprise::gmpfhe::cnn {
namespace {

constexpr size_t kFirstFeature = Packing::kBlock - kFeatures;

// The output layer reads this far into a block, and sliding sums are right up to the first weight.
static_assert(kClasses + kHidden <= kFirstFeature - kHidden);

struct ClearMath {
  static Vector multiply(Vector a, const Vector& b) {
    std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::multiplies());
    return a;
  }
  static void add(Vector& a, const Vector& b) {
    std::transform(a.begin(), a.end(), b.begin(), a.begin(), std::plus());
  }
  static void rotate(Vector& a, size_t step) {
    std::rotate(a.begin(), a.begin() + static_cast<ptrdiff_t>(step), a.end());
  }
  static void reduce(Vector& /*a*/) {}
};

}  // namespace

template <class Value>
Vector Packing::fill(size_t first, size_t end, Value value) const {
  Vector slots(slots_);
  for (size_t block = 0; block < blocks(); ++block) {
    for (size_t i = first; i < end; ++i) slots[block * kBlock + i] = value(block, i);
  }
  return slots;
}

std::vector<size_t> Packing::rotations() const {
  std::vector<size_t> steps = {1};
  for (size_t step = diagonals(); step < slots_; step *= 2) steps.push_back(step);
  return steps;
}

std::vector<Vector> Packing::pack(const Image& image) const {
  std::vector<Vector> packed;
  for (size_t tap = 0; tap < kTaps; tap += blocks()) {
    packed.push_back(fill(kFirstFeature, kBlock, [&](size_t block, size_t i) {
      return input_of(image, i - kFirstFeature, tap + block);
    }));
  }
  return packed;
}

Model<Vector> Packing::pack(const Classifier& network) const {
  const auto kernel = [](size_t i) { return (i - kFirstFeature) % kKernels; };
  const auto unit = [&](size_t block, size_t i) { return block * diagonals() + i % diagonals(); };
  Model<Vector> model;
  for (size_t tap = 0; tap < kTaps; tap += blocks()) {
    model[0].weights.push_back(fill(kFirstFeature, kBlock, [&](size_t block, size_t i) {
      return network.convolution.of[tap + block][kernel(i)];
    }));
  }
  for (size_t d = 0; d < diagonals(); ++d) {
    model[1].weights.push_back(fill(kFirstFeature - d, kBlock - d, [&](size_t block, size_t i) {
      return network.hidden.of[i + d - kFirstFeature][unit(block, i)];
    }));
    model[2].weights.push_back(fill(0, kClasses, [&](size_t block, size_t i) {
      return network.output.of[unit(block, i + d)][i];
    }));
  }
  model[0].bias = fill(kFirstFeature, kBlock,
                       [&](size_t, size_t i) { return network.convolution.bias[kernel(i)]; });
  model[1].bias = fill(0, kClasses + diagonals(),
                       [&](size_t block, size_t i) { return network.hidden.bias[unit(block, i)]; });
  model[2].bias = fill(0, kClasses, [&](size_t, size_t i) { return network.output.bias[i]; });
  return model;
}

Vector Packing::pack(const Scores& scores) const {
  return fill(0, kClasses, [&](size_t, size_t i) { return scores[i]; });
}

Scores Packing::unpack(const Vector& output) const {
  Scores scores{};
  for (size_t block = 0; block < blocks(); ++block) {
    for (size_t i = 0; i < kClasses; ++i) {
      scores[i] += output[block * kBlock + i] / static_cast<double>(blocks());
    }
  }
  return scores;
}

Vector Packing::evaluate_in_clear(const Model<Vector>& model, const Image& image) const {
  ClearMath math;
  return evaluate(math, model, pack(image));
}

}  // namespace reprise::gmpfhe::cnn
