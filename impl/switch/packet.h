// What the switch reads in an IP packet.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "core/bytes.h"

namespace reprise::switching {

// IPv6, or IPv4 in its first four bytes.
using Address = std::array<uint8_t, 16>;

Address address_of(const std::string& text);

struct Packet {
  enum class Kind { kTcp, kUdp, kOther };

  Kind kind = Kind::kOther;
  Address from{};
  Address to{};
  uint16_t from_port = 0;
  uint16_t to_port = 0;
  // Of TCP.
  uint32_t sequence = 0;
  bool opens = false;
  bool only_acknowledges = false;
  // The bytes of IP's and the transport's headers, and those after them.
  size_t headers = 0;
  size_t load = 0;
  // What the program wrote. A datagram's first fragment has all of it, and the others none.
  size_t payload = 0;
  // An offloaded segment stands for several packets, each with a copy of the headers.
  size_t packets = 1;

  size_t wire_bytes() const { return load + packets * headers; }
};

// `start` is the beginning of a packet of `length` bytes, which the kernel is to cut into loads of
// `segment` bytes unless that is 0.
std::optional<Packet> read_packet(Bytes start, size_t length, size_t segment);

// Sets "congestion experienced" in an IPv4 packet whose sender understands it (RFC 3168).
void mark_congested(MutableBytes packet);

}  // namespace reprise::switching
