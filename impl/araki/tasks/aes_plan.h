// How araki.aes cuts its blocks up. A segment is some batches for each thread.
#pragma once

#include <algorithm>

#include "araki/aes.h"

namespace reprise::araki {

struct AesPlan {
  AesShape shape;
  Randomness randomness;
  size_t threads;
  size_t batch;

  // The block and its keys.
  size_t values_per_block() const { return 1 + shape.shared_keys(); }
  size_t share_bytes(size_t blocks) const {
    return blocks * values_per_block() * 2 * sizeof(Block);
  }

  // Enough batches that the barriers around a segment do not count, if memory allows.
  size_t segment() const {
    constexpr size_t kShareBudget = 64 * kMiB;
    constexpr size_t kMostBatches = 8;
    const size_t sweep = threads * batch;
    return sweep * std::clamp<size_t>(kShareBudget / share_bytes(sweep), 1, kMostBatches);
  }

  // Calls visit(first block, blocks) for every `stride`-th batch of a segment.
  template <class Visit>
  void for_each_batch(size_t count, Visit visit, size_t start = 0, size_t stride = 1) const {
    for (size_t first = start * batch; first < count; first += stride * batch) {
      visit(first, std::min(batch, count - first));
    }
  }
};

}  // namespace reprise::araki
