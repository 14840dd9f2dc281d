// Correlated OT by extension, with a repetition code: 127 bits of traffic each, from the receiver.
//
// Passively secure. Its two ends are called as correlated.h says, and Transfers does that.
#pragma once

#include "ot/correlated.h"
#include "ot/matrix.h"

namespace reprise::ot {

constexpr size_t kIknpColumns = 127;

class IknpSender final : public CorrelatedEnd {
 public:
  IknpSender(Bytes choices, std::span<const Seed> base, Isa isa);

  bool speaks() const override { return false; }
  size_t message_bytes(size_t count) const override;
  void extend(size_t count, MutableBytes message, const Visit& visit) override;

 private:
  MatrixSender matrix_;
  Buffer<Label> rows_;
};

class IknpReceiver final : public CorrelatedEnd {
 public:
  IknpReceiver(std::span<const KeyPair> base, Prg& prg);

  bool speaks() const override { return true; }
  size_t message_bytes(size_t count) const override;
  void extend(size_t count, MutableBytes message, const Visit& visit) override;

 private:
  MatrixReceiver matrix_;
  Prg choices_;
  Buffer<Label> rows_;
};

}  // namespace reprise::ot
