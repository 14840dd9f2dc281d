#include "net/transport/emulator.h"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

#include "core/error.h"
#include "net/transport/socket.h"

namespace reprise::net {
namespace {

// How far a sender may run ahead of the link, so that a descheduled one does not leave it idle.
constexpr double kSendBufferSeconds = 0.02;

Descriptor make_signal() {
  Descriptor signal(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC));
  if (!signal) fail(Fault::kSystem, "cannot emulate the link: {}", last_system_error());
  return signal;
}

// A virtual machine wakes a sleeper late, by a good part of a LAN's delay. So this alarm is set
// early by the least lateness of its last few rings. Whoever it wakes too soon just asks again.
class Alarm {
 public:
  void wait(std::span<pollfd> events, Clock::time_point until) {
    const Clock::time_point set_for = until - lateness_;
    const bool sleeps = Clock::now() < set_for;
    if (wait_for(events, set_for) || !sleeps) return;
    lateness_ = std::min({Clock::now() - set_for, lateness_ + kRise, kMost});
  }

 private:
  static constexpr Clock::duration kRise = std::chrono::microseconds(5);
  static constexpr Clock::duration kMost = std::chrono::microseconds(100);

  Clock::duration lateness_{};
};

void raise_signal(const Descriptor& signal) { eventfd_write(signal.get(), 1); }

void clear_signal(const Descriptor& signal) {
  eventfd_t count = 0;
  eventfd_read(signal.get(), &count);
}

size_t bytes_in(double seconds, const Link& link) {
  return static_cast<size_t>(seconds * link.bits_per_second / 8);
}

}  // namespace

Emulator::Emulator(const Link& link)
    : link_(link),
      packet_size_(std::clamp(bytes_in(1e-3, link), kKiB, 120 * kKiB)),
      line_capacity_(capacity_for(link)),
      work_signal_(make_signal()),
      thread_([this] { deliver(); }) {}

Emulator::~Emulator() {
  {
    const std::scoped_lock lock(mutex_);
    stop_by_ = after(Seconds(1));
  }
  raise_signal(work_signal_);
  thread_.join();
}

size_t Emulator::capacity_for(const Link& link) {
  return std::max(bytes_in(link.round_trip_seconds / 2 + kSendBufferSeconds, link), 16 * kKiB);
}

Emulator::Line& Emulator::attach(const Descriptor& socket) {
  Line line;
  line.socket_ = Descriptor(fcntl(socket.get(), F_DUPFD_CLOEXEC, 0));
  line.room_signal_ = make_signal();
  const std::scoped_lock lock(mutex_);
  return lines_.emplace_back(std::move(line));
}

std::optional<size_t> Emulator::submit(Line& line, Bytes head, Bytes body, bool shaped) {
  const Clock::time_point now = Clock::now();
  const size_t offered = head.size() + body.size();
  std::unique_lock lock(mutex_);
  if (line.broken_) return std::nullopt;
  const bool was_idle = line.packets_.empty();
  // One packet a call, so that connections take turns on the link.
  if (line.queued_bytes_ >= line_capacity_) {
    clear_signal(line.room_signal_);
    line.sender_waits_ = true;
    return 0;
  }
  Packet packet{now, {head.begin(), head.end()}};
  const Bytes taken = body.first(std::min(body.size(), packet_size_));
  packet.bytes.insert(packet.bytes.end(), taken.begin(), taken.end());
  const size_t size = packet.bytes.size();
  if (shaped) {
    const Seconds on_the_wire(8 * static_cast<double>(size) / link_.bits_per_second);
    busy_until_ = after(on_the_wire, std::max(busy_until_, now));
    packet.arrival = after(Seconds(link_.round_trip_seconds / 2), busy_until_);
  }
  line.queued_bytes_ += size;
  line.packets_.push_back(std::move(packet));
  lock.unlock();
  if (size < offered) raise_signal(line.room_signal_);
  if (was_idle) raise_signal(work_signal_);
  return size;
}

// Returns false if the socket is full.
bool Emulator::write_arrived(Line& line) const {
  bool has_room = true;
  while (has_room && !line.packets_.empty() && line.packets_.front().arrival <= Clock::now()) {
    Packet& packet = line.packets_.front();
    const Bytes left = Bytes(packet.bytes).subspan(packet.written);
    const ssize_t written = send(line.socket_.get(), left.data(), left.size(), MSG_NOSIGNAL);
    if (written < 0 && errno != EAGAIN) {
      line.broken_ = true;
      line.packets_.clear();
      line.queued_bytes_ = 0;
      break;
    }
    packet.written += static_cast<size_t>(std::max<ssize_t>(written, 0));
    has_room = packet.written == packet.bytes.size();
    if (has_room) {
      line.queued_bytes_ -= packet.bytes.size();
      line.packets_.pop_front();
    }
  }
  if (line.sender_waits_ && line.queued_bytes_ < line_capacity_) {
    line.sender_waits_ = false;
    raise_signal(line.room_signal_);
  }
  return has_room;
}

void Emulator::deliver() {
  prctl(PR_SET_TIMERSLACK, 1);  // the default 50 microseconds are a fifth of a LAN's delay
  std::vector<pollfd> events;
  Alarm alarm;
  for (;;) {
    clear_signal(work_signal_);
    events.assign({{work_signal_.get(), POLLIN, 0}});
    std::unique_lock lock(mutex_);
    Clock::time_point wake_at = stop_by_.value_or(after(Seconds(60)));
    bool idle = true;
    for (Line& line : lines_) {
      if (!write_arrived(line)) {
        events.push_back({line.socket_.get(), POLLOUT, 0});
      } else if (!line.packets_.empty()) {
        wake_at = std::min(wake_at, line.packets_.front().arrival);
      }
      idle = idle && line.packets_.empty();
    }
    if (stop_by_ && (idle || Clock::now() >= *stop_by_)) return;
    lock.unlock();
    alarm.wait(events, wake_at);
  }
}

}  // namespace reprise::net
