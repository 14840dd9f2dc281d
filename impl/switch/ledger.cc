#include "switch/ledger.h"

namespace reprise::switching {

void Ledger::add(size_t from, size_t to, const Packet& packet) {
  const bool is_tcp = packet.kind == Packet::Kind::kTcp;
  payload_[from][to] += is_tcp ? new_bytes(from, to, packet) : packet.payload;
  wire_bytes_ += packet.wire_bytes();
  packets_ += packet.packets;
}

// A stream has no holes, so all that it has carried lies below its highest sequence number.
size_t Ledger::new_bytes(size_t from, size_t to, const Packet& packet) {
  if (packet.payload == 0 && !packet.opens) return 0;
  const uint32_t start = packet.sequence + (packet.opens ? 1 : 0);
  const Stream fresh = {start, start};
  Stream& stream =
      streams_.try_emplace({from, to, packet.from_port, packet.to_port}, fresh).first->second;
  if (packet.opens && stream.first != start) stream = fresh;  // The ports are used again.

  const uint32_t end = start + static_cast<uint32_t>(packet.payload);
  const auto gain = static_cast<int32_t>(end - stream.next);  // The numbers wrap around.
  if (gain <= 0) return 0;
  stream.next = end;
  return static_cast<size_t>(gain);
}

}  // namespace reprise::switching
