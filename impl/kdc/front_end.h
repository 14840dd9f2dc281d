// Server 0's door: a thread that takes requests on UDP and TCP while the MPC is busy, answers what
// needs no key, and queues the rest. Everything that it holds is bounded.
//
// It sees only what the network sees. The service calls take() for a batch of requests, and
// deliver() with their replies.
#pragma once

#include <sys/socket.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

#include "kdc/protocol.h"
#include "kdc/stream.h"
#include "net/transport/socket.h"

namespace reprise::kdc {

class FrontEnd {
 public:
  static constexpr size_t kMemoryBytes = 192 * kMiB;  // without the queue

  struct Limits {
    size_t pending;  // requests that wait or run
    Seconds idle;
  };

  // Port 0 lets the system choose one, for TCP alone.
  FrontEnd(const net::Address& address, const Protocol& protocol,
           std::shared_ptr<const Database> database, Limits limits);
  ~FrontEnd();

  uint16_t port() const { return net::port_of(listener_); }
  size_t replies_given() const { return replies_given_; }
  void use(std::shared_ptr<const Database> database);

  // Up to `most` queued requests, as soon as there is one, and none at the deadline.
  std::vector<Packet> take(size_t most, Clock::time_point deadline);
  // Gives how long each request was here, in seconds.
  std::vector<double> deliver(std::span<const Packet> requests, std::vector<Packet> replies);
  // From now on every login fails with this reason, the pending ones too.
  void close(const std::string& reason);

 private:
  // A connection, or else a datagram's source.
  struct Origin {
    uint64_t connection = 0;
    sockaddr_storage source{};
    socklen_t source_size = 0;
  };
  struct Pending {
    Clock::time_point arrived;
    std::vector<Origin> origins;
  };
  struct Connection {
    Stream stream;
    Clock::time_point last_request = Clock::now();
    size_t awaited = 0;
  };
  using Replies = std::map<Packet, Packet, std::less<>>;

  void run();
  void serve_once();
  void accept_connections();
  void read_datagrams();
  void handle(std::string_view request, const Origin& origin);
  void settle(const Pending& pending, const Packet& reply);
  void send(const Origin& origin, const Packet& reply);
  void tidy_up();
  void wake() const;

  const Protocol& protocol_;
  Limits limits_;
  Descriptor listener_;
  Descriptor datagrams_;
  Descriptor alarm_;
  size_t most_connections_;
  std::atomic<size_t> replies_given_ = 0;

  std::mutex mutex_;  // guards all below
  std::condition_variable queued_;
  std::shared_ptr<const Database> database_;
  std::map<uint64_t, Connection> connections_;
  uint64_t last_connection_ = 0;
  std::map<Packet, Pending, std::less<>> pending_;
  std::deque<Packet> queue_;
  Replies replies_;  // for requests that come again
  std::deque<std::pair<Clock::time_point, Replies::iterator>> reply_ages_;
  std::optional<Packet> closing_reply_;
  std::exception_ptr failure_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace reprise::kdc
