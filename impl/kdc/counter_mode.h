// The packets of the login of Section 5.3. It is a benchmark and not a secure protocol, since
// counter mode has no integrity.
#pragma once

#include "core/binary.h"
#include "kdc/protocol.h"

namespace reprise::kdc::counter_mode {

constexpr size_t kTicketBlocks = 15;
constexpr size_t kReplyBlocks = 17;

// The user's key encrypts this. It also goes in the clear, so that only a verdict is opened.
struct Stamp {
  int64_t time;
  uint32_t user;
  uint32_t login;
};

struct Request {
  Stamp stamp;
  Block encrypted_stamp;
};

// Under the user's key: the stamp, the session key and the ticket. In the ticket, under the realm's
// key: the session key, the stamp, and room for more.
struct Reply {
  Stamp stamp;
  Block ticket_counter;
  Block reply_counter;
  std::array<Block, kReplyBlocks> blocks;
};
constexpr size_t kTicketStart = kReplyBlocks - kTicketBlocks;

constexpr std::string_view kDenied = "denied";
constexpr std::string_view kShed = "busy";

template <class T>
Packet packet_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
T parse(std::string_view packet) {
  return BinaryReader(bytes_of(packet), "a packet").take<T>();
}

inline Block plus(const Block& counter, size_t step) {
  return std::bit_cast<Block>(std::bit_cast<__uint128_t>(counter) + step);
}

}  // namespace reprise::kdc::counter_mode
