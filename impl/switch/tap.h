// Sees a network namespace's packets, through rings of memory that the kernel fills.
//
// Without root, a socket's buffer is too small for a burst of packets. A ring may have any size.
#pragma once

#include <poll.h>

#include <functional>
#include <memory>
#include <vector>

#include "core/clock.h"
#include "switch/packet.h"

namespace reprise::switching {

struct Frame {
  Packet packet;
  int device;
  Clock::time_point seen;
  // As a packet socket sends it again: the kernel's note on offloads, and then the frame.
  MutableBytes whole;
  MutableBytes ip;
};

class Tap {
 public:
  enum class Sees { kIncomingFrames, kOutgoingHeaders };

  explicit Tap(Sees sees);
  ~Tap();

  // Hands over the oldest frame, which lasts for the call. False if there is none.
  bool take(const std::function<void(const Frame&)>& handle);
  // For `poll`.
  std::vector<pollfd> events() const;
  // How many packets it has had no room for.
  uint64_t missed();

 private:
  class Ring;

  Sees sees_;
  std::vector<std::unique_ptr<Ring>> rings_;
  uint64_t missed_ = 0;
};

// Makes a packet socket keep the notes on offloads, so that 64 KiB pass as one frame.
void keep_offloads(int socket);

}  // namespace reprise::switching
