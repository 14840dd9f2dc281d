// A protocol of one's own, as a task: the parties learn the sums of their lists, and nothing else.
//
// Without arguments it runs all parties here. Under `reprise run sums.toml` each party is a
// process, with TLS, an emulated link, a record of each phase, and a report.
#include <algorithm>
#include <iostream>

#include "net/broadcast.h"
#include "task/benchmark.h"
#include "task/program.h"

using namespace reprise;

namespace {

using Words = std::vector<uint32_t>;

// Adds up lists that lie end to end.
Words add_up(Bytes lists, size_t count) {
  Words words(lists.size() / sizeof(uint32_t));
  std::ranges::copy(lists, mutable_bytes_of(words).begin());
  for (size_t i = count; i < words.size(); ++i) words[i % count] += words[i];
  words.resize(count);
  return words;
}

// The protocol. Each pair of parties has a mask, which one adds and the other subtracts.
Words secure_sums(net::Mesh& mesh, Prg& prg, Words own) {
  for (size_t peer = 0; peer < mesh.size(); ++peer) {
    if (peer == mesh.id()) continue;
    Seed seed = prg.seed();
    peer > mesh.id() ? mesh.send(peer, seed) : mesh.receive(peer, seed);
    Words mask(own.size());
    Prg(seed, prg.isa()).fill(mutable_bytes_of(mask));
    for (size_t i = 0; i < own.size(); ++i) own[i] += peer > mesh.id() ? mask[i] : -mask[i];
  }
  return add_up(net::exchange_with_all(mesh, bytes_of(own)), own.size());
}

struct SumOptions : Options {
  size_t parties = party_count(3, 16, "How many have a list");
  size_t count = integer("count", 1000, 1, 1'000'000, "Values in a list");
};

struct SumJob final : Job {
  explicit SumJob(SumOptions given) : options(std::move(given)) {}
  size_t memory_bytes(size_t /*id*/) const override { return 32 * options.parties * options.count; }

  void run(Session& session) override {
    Words own(options.count);
    session.prg().fill(mutable_bytes_of(own));
    Words sums;
    session.timed("sum", [&] { sums = secure_sums(session.mesh(), session.prg(), own); });
    session.untimed("check", [&] {
      const Words plain = add_up(net::exchange_with_all(session.mesh(), bytes_of(own)), own.size());
      expect_answer(sums == plain, "a sum differs from the plain one");
    });
    session.mark_verified();
  }

  SumOptions options;
};

}  // namespace

int main(int argc, char** argv) {
  const Task task{.name = "example.sums",
                  .summary = "Sums of private lists, modulo 2^32",
                  .security = "Passive, against all parties but two",
                  .make_job = job_of<SumJob, SumOptions>};
  if (argc > 1) return run_tasks(argc, argv, {task});
  const Record record = run_locally(task).front();
  std::cout << "The sums are " << (record.verified ? "right" : "not checked") << ".\n";
  return record.verified ? 0 : 1;
}
