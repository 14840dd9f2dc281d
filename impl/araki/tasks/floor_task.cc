// The yardstick for araki.aes: what it costs only to move the protocol's bytes around the ring.
#include <numeric>

#include "araki/sharing.h"
#include "araki/tasks/segments.h"
#include "araki/tasks/tasks.h"
#include "task/benchmark.h"

namespace reprise::araki {
namespace {

constexpr size_t kFloorMessageBytes = 256 * kKiB;
constexpr size_t kSboxesOfABlock = 160;

struct FloorOptions : AesServerOptions {
  size_t blocks = integer("blocks", 1'000'000, 1, 1'000'000'000'000,
                          "AES blocks, rounded up to whole messages of 256 KiB");
};

// In each round a server passes on what it got in the one before. So the last message has been
// through every round, and one comparison checks them all.
class FloorJob final : public Job {
 public:
  explicit FloorJob(const FloorOptions& options)
      : block_bytes_(kSboxesOfABlock *
                     total_before(bits_sent(options.variant), kSboxLayers.size()) / 8),
        rounds_(divide_up(options.blocks * block_bytes_, kFloorMessageBytes)) {}

  size_t memory_bytes(size_t /*id*/) const override { return 3 * kFloorMessageBytes; }

  void run(Session& session) override {
    const size_t id = session.id();
    Message held = first_message_of(id);
    Message arriving(held.size());
    session.timed("protocol", [&] {
      for (size_t round = 0; round < rounds_; ++round) {
        session.mesh().exchange({next_of(id), bytes_of(held)},
                                {previous_of(id), mutable_bytes_of(arriving)});
        held.swap(arriving);
      }
    });

    submit_answer(held);
    const size_t origin = (id + kServers - rounds_ % kServers) % kServers;
    expect_answer(held == first_message_of(origin), "a message changed on its way around the ring");
    session.mark_verified();

    const double blocks =
        static_cast<double>(rounds_ * kFloorMessageBytes) / static_cast<double>(block_bytes_);
    session.report("blocks_per_second", blocks / session.timed_cost().seconds);
  }

 private:
  using Message = std::vector<uint64_t>;

  static Message first_message_of(size_t server) {
    Message message(kFloorMessageBytes / sizeof(uint64_t));
    std::iota(message.begin(), message.end(), server * message.size());
    return message;
  }

  size_t block_bytes_;
  size_t rounds_;
};

}  // namespace

Task floor_task() {
  return {.name = "araki.floor",
          .summary = "A yardstick: three servers pass on the bytes of AES, and compute nothing",
          .security = "Handles no secrets.",
          .parties = kServers,
          .metrics = {{"blocks_per_second", "1/s", Metric::Combine::kMin,
                       "AES blocks whose bytes were moved"}},
          .make_job = job_of<FloorJob, FloorOptions>};
}

}  // namespace reprise::araki
