// Counts what each host sends to each other. A byte that TCP sends again counts once.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "switch/packet.h"

namespace reprise::switching {

class Ledger {
 public:
  explicit Ledger(size_t hosts) : payload_(hosts, std::vector<uint64_t>(hosts)) {}

  void add(size_t from, size_t to, const Packet& packet);

  // Of TCP and UDP, by sender and then by receiver.
  const std::vector<std::vector<uint64_t>>& payload() const { return payload_; }
  // Whole IP packets, each time that they were sent.
  uint64_t wire_bytes() const { return wire_bytes_; }
  uint64_t packets() const { return packets_; }

 private:
  // One direction of a TCP connection: the sequence numbers of its first byte and its next new one.
  struct Stream {
    uint32_t first;
    uint32_t next;
  };

  size_t new_bytes(size_t from, size_t to, const Packet& packet);

  std::map<std::tuple<size_t, size_t, uint16_t, uint16_t>, Stream> streams_;
  std::vector<std::vector<uint64_t>> payload_;
  uint64_t wire_bytes_ = 0;
  uint64_t packets_ = 0;
};

}  // namespace reprise::switching
