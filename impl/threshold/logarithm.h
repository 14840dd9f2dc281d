// Algorithm 4, baby steps and giant steps in the clear, with the giant steps dealt out among the
// parties. One table serves all the points of a run.
//
// It finds z with Z = z G as z = i * giant +- j, where the table has x(j G) and a party walks Z - i
// * giant * G. The points are public. Every claim is broadcast and checked, so a cheat can only
// keep one back.
#pragma once

#include "core/buffer.h"
#include "net/mesh.h"
#include "threshold/curve.h"

namespace reprise::threshold {

// The x-coordinates of centre + i * step, for i from -kReach to kReach. They share one inversion,
// and each pair of opposite steps one slope's denominator.
class Stride {
 public:
  static constexpr size_t kReach = 256;
  static constexpr size_t kPoints = 2 * kReach + 1;

  explicit Stride(const Projective& step);

  std::vector<BaseField> around(const Point& centre) const;

 private:
  std::vector<BaseField> around_plainly(const Point& centre) const;

  std::vector<Point> multiples_;  // of the step, from one
};

class LogarithmSearch {
 public:
  // For logarithms below `limit`, which is at most 2^60. The table is sized for `count` of them.
  LogarithmSearch(net::Mesh& mesh, uint64_t limit, size_t count);

  // Of each party's table. Those of all parties together stay within 1.25 GiB.
  static size_t memory_bytes(size_t parties, uint64_t limit, size_t count);

  // All honest parties get the same answers, and have checked each. Nothing means that there is
  // none below the limit, or that a party kept it back.
  std::vector<std::optional<uint64_t>> find(std::span<const Point> points);

 private:
  size_t slot_of(const BaseField& x) const;
  size_t next_slot(size_t slot) const { return slot + 1 == table_.size() ? 0 : slot + 1; }
  std::optional<uint64_t> search_block(const Point& point, uint64_t block) const;
  std::optional<uint64_t> search_own_blocks(const Point& point, uint64_t first, uint64_t end) const;

  struct Entry {
    uint32_t fingerprint;
    uint32_t logarithm_plus_one;  // zero in an empty slot
  };

  net::Mesh& mesh_;
  uint64_t limit_;
  uint64_t baby_steps_;  // the table has x(j * G) for j below this, and so serves -j too
  uint64_t giant_step_;
  uint64_t blocks_;  // of Stride::kPoints giant steps
  Stride giant_stride_;
  Buffer<Entry> table_;
};

}  // namespace reprise::threshold
