#include "kdc/tasks/load.h"

#include <algorithm>
#include <numeric>

#include "kdc/stream.h"
#include "task/benchmark.h"

namespace reprise::kdc {

LoadResult generate_load(const net::Address& address, Crowd& crowd, const Load& load) {
  constexpr Seconds kBurst{0.001};
  std::string why_not;
  Descriptor socket = net::dial(address, after(Seconds(10)), why_not);
  if (!socket) fail(Fault::kUsage, "the client cannot reach {}: {}", address.text(), why_not);
  Stream stream(std::move(socket));

  const Clock::time_point start = Clock::now();
  std::vector<std::optional<Clock::time_point>> asked;  // until it is answered
  LoadResult result{};
  // With a rate, a login counts from when it was due, so that a slow client hides no delay.
  const auto due = [&] {
    return load.rate > 0 ? after(Seconds(static_cast<double>(asked.size()) / load.rate), start)
                         : Clock::now();
  };
  for (size_t ended = 0; ended < load.logins;) {
    const auto may_ask = [&] {
      return load.rate > 0 ? due() <= Clock::now() : asked.size() - ended < load.in_flight;
    };
    while (asked.size() < load.logins && may_ask() && stream.unsent() < kMiB) {
      stream.queue(crowd.request(static_cast<uint32_t>(asked.size())));
      asked.emplace_back(due());
    }
    stream.flush();
    const bool paced = load.rate > 0 && asked.size() < load.logins;
    pollfd events = stream.events(true);
    if (!net::wait_for({&events, 1},
                       paced ? std::max(due(), after(kBurst)) : after(kLoadPatience)) &&
        !paced) {
      fail(Fault::kTimeout, "the client got no reply from party 0 for {:g} s",
           kLoadPatience.count());
    }
    stream.read(4 * kLongestRequest, [&](std::string_view packet) {
      ++ended;
      std::string reply(packet);
      submit_answer(std::span(reply).last(std::min<size_t>(reply.size(), 1)));
      const std::optional<uint32_t> login = crowd.check(reply);
      if (!login) return;
      expect_answer(*login < asked.size() && asked[*login], "a reply matches no waiting request");
      result.latencies.push_back(seconds_since(*asked[*login]));
      asked[*login].reset();
    });
    if (stream.state() != Stream::State::kOpen) fail(Fault::kPeerLost, "the client lost party 0");
  }
  result.seconds = seconds_since(start);
  return result;
}

void report_latencies(Session& session, const std::string& where, std::vector<double> seconds) {
  if (seconds.empty()) return;
  std::sort(seconds.begin(), seconds.end());
  const std::vector<Metric> metrics = latency_metrics(where);
  const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
  session.report(metrics[0].name, total / static_cast<double>(seconds.size()));
  session.report(metrics[1].name, seconds[seconds.size() / 2]);
  session.report(metrics[2].name, seconds[seconds.size() * 99 / 100]);
}

std::vector<Metric> latency_metrics(const std::string& where) {
  const std::string span = "from request to reply at the " + where;
  return {{where + "_latency_seconds", "s", Metric::Combine::kMax, "Mean time " + span},
          {where + "_latency_median_seconds", "s", Metric::Combine::kMax, "Median time " + span},
          {where + "_latency_p99_seconds", "s", Metric::Combine::kMax, "99th percentile " + span}};
}

}  // namespace reprise::kdc
