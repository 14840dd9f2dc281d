// The client of araki.aes: reads or draws keys and blocks, and writes or checks the ciphertexts.
#pragma once

#include "araki/client.h"
#include "araki/tasks/aes_plan.h"
#include "araki/tasks/segments.h"
#include "task/line_files.h"

namespace reprise::araki {

class AesClient final : public Side {
 public:
  // Without files, it benchmarks.
  AesClient(Session& session, const AesPlan& plan, size_t segment, LineFiles* files);
  static size_t memory_bytes(const AesPlan& plan, size_t segment);

  void input(size_t count) override;
  void output(size_t count) override;
  void finish() override;

 private:
  void deal_round_keys(std::span<const Block> keys);
  void check(size_t first, std::span<const Block> ciphertexts);

  Session& session_;
  AesPlan plan_;
  LineFiles* files_;
  Client client_;
  Aes128 oracle_;
  Buffer<Block> keys_;
  Buffer<Block> blocks_;
  Buffer<Block> batch_;
  Buffer<Slice> sliced_keys_;
};

}  // namespace reprise::araki
