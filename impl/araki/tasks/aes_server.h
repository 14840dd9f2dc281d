// A server of araki.aes: holds a segment's shares, and runs one ring per thread over them.
#pragma once

#include <deque>

#include "araki/tasks/aes_plan.h"
#include "araki/tasks/segments.h"

namespace reprise::araki {

std::vector<Metric> aes_metrics();

class AesServer final : public Side {
 public:
  AesServer(Session& session, const AesPlan& plan, size_t segment);
  static size_t memory_bytes(const AesPlan& plan, size_t segment);

  void set_up_randomness() override;
  void input(size_t count) override;
  void protocol(size_t count) override;
  void output(size_t count) override;
  void finish() override;

 private:
  struct Worker {
    Worker(net::Mesh& mesh, Isa isa, AesShape shape, size_t batch)
        : server(mesh, isa, shape.widest_layer(), batch), aes(server, shape, batch) {}

    BooleanServer server;
    SharedAes aes;
    size_t batches = 0;
    double batch_seconds = 0;
  };

  std::vector<SharedBlocks> batch_at(size_t first, size_t size) const;
  void report_breakdown();

  Session& session_;
  AesPlan plan_;
  std::deque<Worker> workers_;
  Buffer<Block> shares_;
  size_t blocks_done_ = 0;
};

}  // namespace reprise::araki
