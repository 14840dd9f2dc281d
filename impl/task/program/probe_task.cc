#include "task/program/probe_task.h"

#include <algorithm>
#include <limits>

#include "net/probe.h"

namespace reprise {
namespace {

constexpr size_t kMostProbed = 2 * net::kMostParties;  // a resharing joins two committees

struct ProbeOptions : Options {
  size_t parties = party_count(2, kMostProbed, "How many parties");
  bool neighbours = flag("neighbours", "Measure each party only with the next");
  size_t among =
      integer("among", kMostProbed, 2, kMostProbed, "Measure only among the first so many parties");
};

class ProbeJob final : public Job {
 public:
  explicit ProbeJob(const ProbeOptions& options)
      : neighbours_(options.neighbours), among_(options.among) {}

  size_t memory_bytes(size_t /*id*/) const override { return kMiB; }

  void run(Session& session) override {
    const size_t end = std::min(session.parties(), among_);
    for (size_t from = 0; from < end; ++from) {
      for (size_t to = from + 1; to < end && !(neighbours_ && to > from + 1); ++to) {
        session.timed("probe", [&] {
          if (session.id() == to) net::answer_probe(session.mesh(), from);
          if (session.id() == from) measure(session, to);
        });
      }
    }
  }

 private:
  void measure(Session& session, size_t to) {
    const net::Link link = net::measure_link(session.mesh(), to);
    longest_trip_ = std::max(longest_trip_, link.round_trip_seconds);
    least_bandwidth_ = std::min(least_bandwidth_, link.bits_per_second);
    session.report("round_trip_seconds", longest_trip_);
    session.report("bits_per_second", least_bandwidth_);
    session.report_row("links", {{"from", static_cast<double>(session.id())},
                                 {"to", static_cast<double>(to)},
                                 {"rtt_ms", link.round_trip_seconds * 1e3},
                                 {"bandwidth_mbit", link.bits_per_second / 1e6}});
  }

  bool neighbours_;
  size_t among_;
  double longest_trip_ = 0;
  double least_bandwidth_ = std::numeric_limits<double>::infinity();
};

}  // namespace

Task probe_task() {
  return {.name = "net.probe",
          .summary = "Measures the round trip and bandwidth of every pair, one idle pair at a time",
          .security = "Handles no secrets.",
          .metrics = {{"round_trip_seconds", "s", Metric::Combine::kMax, "The longest of any pair"},
                      {"bits_per_second", "bit/s", Metric::Combine::kMin, "The least of any pair"}},
          .make_job = job_of<ProbeJob, ProbeOptions>};
}

}  // namespace reprise
