// The load generator: many users' logins, pipelined on one TCP connection.
#pragma once

#include "kdc/tasks/crowd.h"
#include "net/transport/socket.h"
#include "task/task.h"

namespace reprise::kdc {

// As long as a batch may take on a slow link. A dead server closes the socket sooner.
constexpr Seconds kLoadPatience{600};

struct Load {
  size_t logins;
  double rate;       // offered each second whatever comes back; 0 waits for replies instead
  size_t in_flight;  // without a rate
};

struct LoadResult {
  double seconds;
  std::vector<double> latencies;  // of the logins that were not shed
};

LoadResult generate_load(const net::Address& address, Crowd& crowd, const Load& load);

// The mean, the median and the 99th percentile, at "server" or "client".
void report_latencies(Session& session, const std::string& where, std::vector<double> seconds);
std::vector<Metric> latency_metrics(const std::string& where);

}  // namespace reprise::kdc
