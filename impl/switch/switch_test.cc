#include <gtest/gtest.h>
#include <netinet/in.h>

#include <array>

#include "switch/lane.h"
#include "switch/ledger.h"

namespace reprise::switching {
namespace {

// A widely printed example of an IPv4 header with its checksum, and a UDP header after it.
constexpr std::array<uint8_t, 28> kDatagram = {
    0x45, 0x00, 0x00, 0x73, 0x00, 0x00, 0x40, 0x00, 0x40, 0x11, 0xB8, 0x61, 0xC0, 0xA8,
    0x00, 0x01, 0xC0, 0xA8, 0x00, 0xC7, 0x00, 0x35, 0xE9, 0x7C, 0x00, 0x5F, 0x27, 0x9F};

uint32_t ones_complement_sum(Bytes header) {
  uint32_t sum = 0;
  for (size_t i = 0; i < header.size(); i += 2) sum += header[i] * 256U + header[i + 1];
  return sum % 0xFFFF;
}

Packet segment(uint32_t sequence, size_t payload, bool opens = false) {
  Packet packet;
  packet.kind = Packet::Kind::kTcp;
  packet.sequence = sequence;
  packet.opens = opens;
  packet.load = packet.payload = payload;
  return packet;
}

TEST(Packet, OfUdpCountsItsWholePayloadInTheFirstFragment) {
  const Packet whole = *read_packet(kDatagram, 0x73, 0);
  EXPECT_EQ(whole.to, address_of("192.168.0.199"));
  EXPECT_EQ(std::tuple(whole.from_port, whole.payload, whole.wire_bytes()),
            std::tuple(53, 87, 115));
  EXPECT_EQ(read_packet(kDatagram, 60, 0)->payload, 87U);
  auto later = kDatagram;
  later[7] = 5;
  EXPECT_EQ(read_packet(later, 75, 0)->payload, 0U);
}

TEST(Packet, ThatIsOffloadedCountsAsThoseThatItStandsFor) {
  std::array<uint8_t, 72> start = {0x60};
  start[6] = IPPROTO_TCP;
  start[40 + 12] = 8 << 4;
  const Packet packet = *read_packet(start, 72 + 3000, 1428);
  EXPECT_EQ(std::tuple(packet.packets, packet.payload, packet.wire_bytes()),
            std::tuple(3, 3000, 3 * 72 + 3000));
}

TEST(Packet, OfAnyBytesIsReadWithinThem) {
  std::mt19937_64 dice(1);  // NOLINT(bugprone-random-generator-seed)
  for (size_t trial = 0; trial < 20'000; ++trial) {
    std::vector<uint8_t> bytes(1 + dice() % 90);
    for (uint8_t& byte : bytes) byte = std::array<uint8_t, 6>{0, 6, 17, 44, 0x4F, 0xF0}[dice() % 6];
    bytes[0] = std::array<uint8_t, 4>{0x40, 0x45, 0x4F, 0x60}[dice() % 4];
    if (const auto packet = read_packet(bytes, bytes.size(), 0)) {
      EXPECT_EQ(packet->wire_bytes(), bytes.size());
    }
  }
}

TEST(Packet, KeepsItsChecksumWhenMarked) {
  for (uint8_t field = 0; field < 4; ++field) {
    auto packet = kDatagram;
    packet[1] += field;
    packet[11] -= field;
    mark_congested(packet);
    EXPECT_EQ(packet[1], field == 0 ? 0 : 3);
    EXPECT_EQ(ones_complement_sum(std::span(packet).first(20)), 0U);
  }
}

TEST(Ledger, CountsEachByteOfAStreamOnce) {
  Ledger ledger(2);
  const uint32_t first = UINT32_MAX - 150;
  for (const Packet& packet :
       {segment(first - 1, 0, true), segment(first, 100), segment(first - 1, 0, true),
        segment(first + 200, 100), segment(first, 100), segment(first + 250, 100)}) {
    ledger.add(0, 1, packet);
  }
  EXPECT_EQ(ledger.payload()[0][1], 350U);
  ledger.add(0, 1, segment(first - 9000, 0, true));
  ledger.add(0, 1, segment(first - 8999, 7));
  EXPECT_EQ(ledger.payload(), (std::vector<std::vector<uint64_t>>{{0, 357}, {0, 0}}));
  EXPECT_EQ(ledger.wire_bytes(), 407U);
}

TEST(Lane, PaysItsDelayOnceAndLetsAcknowledgementsPass) {
  std::mt19937_64 dice(1);  // NOLINT(bugprone-random-generator-seed)
  Lane lane(Seconds(0.02), 8e6, 0);
  const Clock::time_point start = Clock::now();
  const auto passage = [&](const Packet& packet) {
    const auto [arrival, is_congested] = *lane.carry(packet, start, dice);
    return std::pair(std::lround(Seconds(arrival - start).count() * 1e3), is_congested);
  };
  EXPECT_EQ(passage(segment(0, 64)), std::pair(20L, false));
  EXPECT_EQ(passage(segment(0, 50'000)), std::pair(70L, false));
  EXPECT_EQ(passage(segment(0, 50'000)), std::pair(120L, true));
  Packet acknowledgement;
  acknowledgement.only_acknowledges = true;
  EXPECT_EQ(passage(acknowledgement), std::pair(20L, false));
}

TEST(Lane, DropsSinglePacketsAsOftenAsAsked) {
  std::mt19937_64 dice(1);  // NOLINT(bugprone-random-generator-seed)
  Lane lane(Seconds(0), 1e9, 0.1);
  int dropped = 0;
  for (int i = 0; i < 10'000; ++i) dropped += lane.carry(segment(0, 1), {}, dice) ? 0 : 1;
  EXPECT_NEAR(dropped, 1000, 150);
  EXPECT_EQ(lane.largest_burst(), 1U);
}

}  // namespace
}  // namespace reprise::switching
