// Emulates one role's outgoing link inside the process.
//
// Bytes queue for the bandwidth, which all of the role's connections share, and then travel for
// half the round trip before a background thread writes them to the socket. The sender goes on
// meanwhile, so messages in flight together pay the delay once. Loss and TCP's slow start are not
// modelled.
#pragma once

#include <deque>
#include <list>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "core/bytes.h"
#include "core/clock.h"
#include "core/files/descriptor.h"
#include "net/link.h"

namespace reprise::net {

class Emulator {
  struct Packet {
    Clock::time_point arrival;
    std::vector<uint8_t> bytes;
    size_t written = 0;
  };

 public:
  // What is on its way to one socket.
  class Line {
   public:
    // Readable when submit() is worth calling again.
    int room_signal() const { return room_signal_.get(); }

   private:
    friend class Emulator;
    Descriptor socket_;
    Descriptor room_signal_;
    std::deque<Packet> packets_;
    size_t queued_bytes_ = 0;
    bool sender_waits_ = false;
    bool broken_ = false;
  };

  explicit Emulator(const Link& link);
  Emulator(const Emulator&) = delete;
  Emulator& operator=(const Emulator&) = delete;
  ~Emulator();  // gives what is queued a moment to leave

  // How many bytes a line holds before its sender has to wait.
  static size_t capacity_for(const Link& link);

  Line& attach(const Descriptor& socket);

  // Queues a prefix of head and body and returns its size, or nothing if the socket broke. Bytes
  // that are not `shaped` keep their order but take no time.
  std::optional<size_t> submit(Line& line, Bytes head, Bytes body, bool shaped);

 private:
  void deliver();
  bool write_arrived(Line& line) const;

  Link link_;
  size_t packet_size_;
  size_t line_capacity_;
  Descriptor work_signal_;
  std::mutex mutex_;
  std::list<Line> lines_;
  Clock::time_point busy_until_;
  std::optional<Clock::time_point> stop_by_;
  std::thread thread_;
};

}  // namespace reprise::net
