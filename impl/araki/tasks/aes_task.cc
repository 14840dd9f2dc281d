#include "araki/tasks/aes_client.h"
#include "araki/tasks/aes_server.h"
#include "araki/tasks/tasks.h"
#include "task/aes_line.h"

namespace reprise::araki {
namespace {

class AesJob final : public Job {
 public:
  explicit AesJob(const Options& options)
      : options_(options),
        plan_{{options.text("key-schedule") == "mpc" ? KeySchedule::kMpc : KeySchedule::kShared},
              randomness_of(options),
              options.count("threads"),
              options.count("batch")} {}

  net::Terms load(size_t id) override {
    if (id != kClient) return {};
    files_ = LineFiles::open(options_, aes_lines(), [](const TextInput& line) {
      Block key;
      Block block;
      read_aes_line(line, key, block);
    });
    return {{"blocks", std::to_string(files_ ? files_->lines() : benchmark_blocks())}};
  }

  size_t memory_bytes(size_t id) const override {
    return id == kClient ? AesClient::memory_bytes(plan_, plan_.segment())
                         : AesServer::memory_bytes(plan_, plan_.segment());
  }

  size_t threads() const override { return plan_.threads; }

  void run(Session& session) override {
    const size_t blocks = session.announced("blocks");
    const size_t segment = std::min(plan_.segment(), blocks);
    if (session.id() == kClient) {
      AesClient client(session, plan_, segment, files_.get());
      run_in_segments(session, client, blocks, segment);
    } else {
      AesServer server(session, plan_, segment);
      run_in_segments(session, server, blocks, segment);
    }
  }

 private:
  size_t benchmark_blocks() const {
    const size_t batches = options_.count("batches");
    return batches > 0 ? batches * plan_.threads * plan_.batch : options_.count("blocks");
  }

  Options options_;
  AesPlan plan_;
  std::unique_ptr<LineFiles> files_;
};

}  // namespace

Task aes_task() {
  return with_three_servers({
      .name = "araki.aes",
      .summary = "AES-128 on shared blocks, each under its own shared key",
      .options =
          {
              Option::input_file("input", "client", "Lines of KEY BLOCK, in hex"),
              Option::output_file("output", "client", "Gets one ciphertext per line"),
              Option::integer("blocks", 1'024'000, 1, 1'000'000'000'000, "Blocks in a benchmark"),
              Option::integer("batches", 0, 0, 1'000'000,
                              "If above 0, benchmark this many batches per thread, not --blocks"),
              Option::integer("threads", 1, 1, 64, "Rings that run side by side"),
              Option::integer("batch", 12'800, 1, 1 << 20, "Blocks that share each round trip"),
              Option::choice("key-schedule", {"shared", "mpc"},
                             "Share round keys already expanded, or expand them in the protocol"),
          },
      .metrics = aes_metrics(),
      .make_job = job_of<AesJob>,
  });
}

}  // namespace reprise::araki
