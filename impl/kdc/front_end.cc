#include "kdc/front_end.h"

#include <sys/eventfd.h>
#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <filesystem>

namespace reprise::kdc {
namespace {

constexpr size_t kMostConnections = 512;
constexpr size_t kMostOrigins = 4;  // of one pending request
constexpr size_t kMostUnsent = 32 * kMiB;
constexpr size_t kUnsentBeforePause = 64 * kKiB;
constexpr size_t kMostReplies = 16'384;
constexpr Seconds kReplyLife{120};

Descriptor datagrams_beside(const Descriptor& listener, const net::Address& address) {
  sockaddr_storage own{};
  socklen_t size = sizeof own;
  getsockname(listener.get(), reinterpret_cast<sockaddr*>(&own), &size);
  Descriptor datagrams(socket(own.ss_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const int buffer = 4 * kMiB;  // the system may give less
  setsockopt(datagrams.get(), SOL_SOCKET, SO_RCVBUF, &buffer, sizeof buffer);
  if (bind(datagrams.get(), reinterpret_cast<sockaddr*>(&own), size) != 0) {
    fail(Fault::kUsage, "cannot listen on UDP port {} of {}: {}", address.port, address.host,
         last_system_error());
  }
  return datagrams;
}

// As many as the limit on open files leaves, with a few to spare for reading shares.
size_t most_connections() {
  constexpr size_t kSpare = 8;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  std::error_code unreadable;
  const size_t taken =
      kSpare + std::distance(std::filesystem::directory_iterator("/proc/self/fd", unreadable), {});
  if (files.rlim_cur <= taken) {
    fail(Fault::kSystem, "the limit of {} open files leaves none for logins; raise ulimit -n",
         files.rlim_cur);
  }
  return std::min<size_t>(kMostConnections, files.rlim_cur - taken);
}

}  // namespace

FrontEnd::FrontEnd(const net::Address& address, const Protocol& protocol,
                   std::shared_ptr<const Database> database, Limits limits)
    : protocol_(protocol),
      limits_(limits),
      listener_(net::listen_at(address)),
      datagrams_(address.port == 0 ? Descriptor() : datagrams_beside(listener_, address)),
      alarm_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)),
      most_connections_(most_connections()),
      database_(std::move(database)),
      thread_([this] { run(); }) {}

FrontEnd::~FrontEnd() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake();
  thread_.join();
}

void FrontEnd::use(std::shared_ptr<const Database> database) {
  const std::lock_guard lock(mutex_);
  database_ = std::move(database);
  replies_.clear();
  reply_ages_.clear();
}

std::vector<Packet> FrontEnd::take(size_t most, Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  queued_.wait_until(lock, deadline, [&] { return !queue_.empty(); });
  if (failure_) std::rethrow_exception(failure_);
  const auto end = queue_.begin() + static_cast<ptrdiff_t>(std::min(most, queue_.size()));
  std::vector<Packet> batch(std::make_move_iterator(queue_.begin()), std::make_move_iterator(end));
  queue_.erase(queue_.begin(), end);
  return batch;
}

std::vector<double> FrontEnd::deliver(std::span<const Packet> requests,
                                      std::vector<Packet> replies) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  std::vector<double> stays;
  for (size_t i = 0; i < requests.size(); ++i) {
    auto entry = pending_.extract(requests[i]);
    settle(entry.mapped(), replies[i]);
    stays.push_back(Seconds(now - entry.mapped().arrived).count());
    reply_ages_.emplace_back(now,
                             replies_.emplace(std::move(entry.key()), std::move(replies[i])).first);
  }
  tidy_up();
  wake();
  return stays;
}

void FrontEnd::close(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  closing_reply_ = protocol_.refuse(*database_, Refusal::kFailed, reason);
  for (const auto& entry : pending_) settle(entry.second, *closing_reply_);
  pending_.clear();
  queue_.clear();
  wake();
}

void FrontEnd::wake() const { eventfd_write(alarm_.get(), 1); }

void FrontEnd::run() {
  try {
    for (;;) {
      serve_once();
      const std::lock_guard lock(mutex_);
      if (stopping_) return;
    }
  } catch (...) {
    const std::lock_guard lock(mutex_);
    failure_ = std::current_exception();
  }
}

void FrontEnd::serve_once() {
  std::unique_lock lock(mutex_);
  std::vector<pollfd> events = {
      {alarm_.get(), POLLIN, 0}, {datagrams_.get(), POLLIN, 0}, {listener_.get(), POLLIN, 0}};
  std::vector<uint64_t> numbers;
  for (const auto& [number, connection] : connections_) {
    events.push_back(connection.stream.events(connection.stream.unsent() < kUnsentBeforePause));
    numbers.push_back(number);
  }
  lock.unlock();
  net::wait_for(events, after(limits_.idle / 4));
  lock.lock();

  eventfd_t ignored = 0;
  if (events[0].revents != 0) eventfd_read(alarm_.get(), &ignored);
  if (events[1].revents != 0) read_datagrams();
  for (size_t i = 0; i < numbers.size(); ++i) {
    const auto found = connections_.find(numbers[i]);
    if (found == connections_.end() || (events[3 + i].revents & ~POLLOUT) == 0) continue;
    found->second.stream.read(kLongestRequest, [&](std::string_view request) {
      found->second.last_request = Clock::now();
      handle(request, {numbers[i]});
    });
  }
  if (events[2].revents != 0) accept_connections();
  tidy_up();
  if (!queue_.empty()) queued_.notify_one();
}

// When all places are taken, the connection that has been silent longest gives up its own.
void FrontEnd::accept_connections() {
  for (size_t accepted = 0; accepted < 64; ++accepted) {
    Descriptor socket = net::accept_from(listener_);
    if (!socket) return;
    if (connections_.size() == most_connections_) {
      connections_.erase(
          std::min_element(connections_.begin(), connections_.end(), [](auto& a, auto& b) {
            return std::pair(a.second.awaited > 0, a.second.last_request) <
                   std::pair(b.second.awaited > 0, b.second.last_request);
          }));
    }
    connections_.emplace(++last_connection_, Connection{Stream(std::move(socket))});
  }
}

void FrontEnd::read_datagrams() {
  std::array<char, kLongestRequest + 1> packet;
  for (size_t count = 0; count < 256; ++count) {
    Origin origin{0, {}, sizeof origin.source};
    const ssize_t size = recvfrom(datagrams_.get(), packet.data(), packet.size(), 0,
                                  reinterpret_cast<sockaddr*>(&origin.source), &origin.source_size);
    if (size < 0) return;
    if (size <= ssize_t{kLongestRequest})
      handle({packet.data(), static_cast<size_t>(size)}, origin);
  }
}

void FrontEnd::handle(std::string_view request, const Origin& origin) {
  if (const auto cached = replies_.find(request); cached != replies_.end()) {
    return send(origin, cached->second);
  }
  auto waiting = pending_.find(request);
  if (waiting == pending_.end()) {
    if (const auto reply = protocol_.screen(*database_, request, std::time(nullptr))) {
      return send(origin, closing_reply_ && !reply->empty() ? *closing_reply_ : *reply);
    }
    if (closing_reply_) return send(origin, *closing_reply_);
    if (pending_.size() == limits_.pending) {
      return send(origin,
                  protocol_.refuse(*database_, Refusal::kOverloaded, "the KDC is overloaded"));
    }
    waiting = pending_.emplace(request, Pending{Clock::now(), {}}).first;
    queue_.emplace_back(request);
  }
  if (waiting->second.origins.size() == kMostOrigins) return;
  waiting->second.origins.push_back(origin);
  if (origin.connection != 0) ++connections_.at(origin.connection).awaited;
}

void FrontEnd::settle(const Pending& pending, const Packet& reply) {
  for (const Origin& origin : pending.origins) {
    if (const auto found = connections_.find(origin.connection); found != connections_.end()) {
      --found->second.awaited;
      found->second.last_request = Clock::now();
    }
    send(origin, reply);
  }
}

// An empty reply drops the request, and its connection.
void FrontEnd::send(const Origin& origin, const Packet& reply) {
  ++replies_given_;
  if (const auto found = connections_.find(origin.connection); found != connections_.end()) {
    reply.empty() ? found->second.stream.give_up() : found->second.stream.queue(reply);
  } else if (origin.connection == 0 && !reply.empty()) {
    sendto(datagrams_.get(), reply.data(), reply.size(), 0,
           reinterpret_cast<const sockaddr*>(&origin.source), origin.source_size);
  }
}

void FrontEnd::tidy_up() {
  const Clock::time_point now = Clock::now();
  size_t unsent = 0;
  for (auto at = connections_.begin(); at != connections_.end();) {
    Connection& connection = at->second;
    connection.stream.flush();
    const Stream::State state = connection.stream.state();
    const bool done = state == Stream::State::kEnded && connection.stream.unsent() == 0;
    const bool idle = now - connection.last_request > limits_.idle;
    const bool drop = state == Stream::State::kBroken ||
                      (connection.awaited == 0 && (done || idle)) ||
                      unsent + connection.stream.unsent() > kMostUnsent;
    if (!drop) unsent += connection.stream.unsent();
    at = drop ? connections_.erase(at) : std::next(at);
  }
  while (!reply_ages_.empty() &&
         (reply_ages_.size() > kMostReplies || now - reply_ages_.front().first > kReplyLife)) {
    replies_.erase(reply_ages_.front().second);
    reply_ages_.pop_front();
  }
}

}  // namespace reprise::kdc
