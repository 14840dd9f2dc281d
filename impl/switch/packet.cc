#include "switch/packet.h"

#include <arpa/inet.h>

#include <algorithm>

#include "core/error.h"

namespace reprise::switching {
namespace {

constexpr size_t kIpv4Header = 20;
constexpr size_t kIpv6Header = 40;
constexpr size_t kFragmentHeader = 8;
constexpr size_t kTcpHeader = 20;
constexpr size_t kUdpHeader = 8;

uint32_t big_endian(Bytes bytes, size_t at, size_t width) {
  uint32_t value = 0;
  for (const uint8_t byte : bytes.subspan(at, width)) value = value << 8 | byte;
  return value;
}

// Gives the protocol of what follows, or IPPROTO_NONE in a fragment that is not the first.
std::optional<int> read_ip(Bytes ip, Packet& packet) {
  if (ip.size() >= kIpv4Header && ip[0] >> 4 == 4) {
    std::ranges::copy(ip.subspan(12, 4), packet.from.begin());
    std::ranges::copy(ip.subspan(16, 4), packet.to.begin());
    packet.headers = 4 * size_t{ip[0] & 15U};
    return (big_endian(ip, 6, 2) & 0x1FFF) == 0 ? int{ip[9]} : IPPROTO_NONE;
  }
  if (ip.size() < kIpv6Header + kFragmentHeader || ip[0] >> 4 != 6) return {};
  std::ranges::copy(ip.subspan(8, 16), packet.from.begin());
  std::ranges::copy(ip.subspan(24, 16), packet.to.begin());
  packet.headers = kIpv6Header;
  if (ip[6] != IPPROTO_FRAGMENT) return ip[6];
  packet.headers += kFragmentHeader;
  return big_endian(ip, kIpv6Header + 2, 2) >> 3 == 0 ? int{ip[kIpv6Header]} : IPPROTO_NONE;
}

}  // namespace

Address address_of(const std::string& text) {
  Address address{};
  const int family = text.find(':') == std::string::npos ? AF_INET : AF_INET6;
  if (inet_pton(family, text.c_str(), address.data()) != 1) {
    fail(Fault::kUsage, "{} is not an IP address", printable(text));
  }
  return address;
}

std::optional<Packet> read_packet(Bytes start, size_t length, size_t segment) {
  Packet packet;
  const std::optional<int> protocol = read_ip(start, packet);
  if (!protocol || packet.headers > start.size()) return {};
  const Bytes transport = start.subspan(packet.headers);
  if (protocol == IPPROTO_TCP && transport.size() >= kTcpHeader) {
    packet.kind = Packet::Kind::kTcp;
    packet.headers += 4 * (size_t{transport[12]} >> 4);
  } else if (protocol == IPPROTO_UDP && transport.size() >= kUdpHeader) {
    packet.kind = Packet::Kind::kUdp;
    packet.headers += kUdpHeader;
  }
  if (packet.headers > length) return {};
  packet.load = length - packet.headers;
  if (segment != 0) packet.packets = std::max<size_t>(divide_up(packet.load, segment), 1);
  if (packet.kind == Packet::Kind::kOther) return packet;

  packet.from_port = static_cast<uint16_t>(big_endian(transport, 0, 2));
  packet.to_port = static_cast<uint16_t>(big_endian(transport, 2, 2));
  if (packet.kind == Packet::Kind::kUdp) {
    packet.payload = std::max(size_t{big_endian(transport, 4, 2)}, kUdpHeader) - kUdpHeader;
    return packet;
  }
  constexpr uint8_t kFin = 1;
  constexpr uint8_t kSyn = 2;
  constexpr uint8_t kReset = 4;
  packet.payload = packet.load;
  packet.sequence = big_endian(transport, 4, 4);
  packet.opens = (transport[13] & kSyn) != 0;
  packet.only_acknowledges = packet.load == 0 && (transport[13] & (kFin | kSyn | kReset)) == 0;
  return packet;
}

void mark_congested(MutableBytes packet) {
  constexpr uint8_t kCongested = 3;
  if ((packet[1] & kCongested) == 0) return;
  // RFC 1624: the checksum, a ones' complement sum, loses what the field gains.
  uint32_t sum = (big_endian(packet, 10, 2) ^ 0xFFFF) + kCongested - (packet[1] & kCongested);
  sum = ((sum & 0xFFFF) + (sum >> 16)) ^ 0xFFFF;
  packet[1] |= kCongested;
  packet[10] = static_cast<uint8_t>(sum >> 8);
  packet[11] = static_cast<uint8_t>(sum);
}

}  // namespace reprise::switching
