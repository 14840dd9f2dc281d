// The login of Section 5.3: 33 AES blocks, all of which can run at once. It is a benchmark and not
// a secure protocol, since counter mode has no integrity.
#include <algorithm>
#include <ctime>
#include <set>
#include <utility>

#include "core/binary.h"
#include "kdc/protocol.h"

namespace reprise::kdc {
namespace {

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

Block plus(const Block& counter, size_t step) {
  return std::bit_cast<Block>(std::bit_cast<__uint128_t>(counter) + step);
}

const User* user_of(const Database& database, const Stamp& stamp) {
  const auto found = database.users.find(fmt::format("user{}", stamp.user));
  return found == database.users.end() ? nullptr : &found->second;
}

std::optional<Packet> screen(const Database& database, std::string_view request, int64_t now) {
  if (request.size() != sizeof(Request)) return Packet();
  const Stamp stamp = parse<Request>(request).stamp;
  const bool fresh = now - kClockSkewSeconds <= stamp.time && stamp.time <= now + kClockSkewSeconds;
  if (!fresh || user_of(database, stamp) == nullptr) return Packet(kDenied);
  return std::nullopt;
}

Packet refuse(const Database& /*database*/, Refusal refusal, const std::string& /*reason*/) {
  return Packet(refusal == Refusal::kOverloaded ? kShed : kDenied);
}

std::vector<Packet> answer(BlockEngine& engine, const Database& database,
                           std::span<const Packet> requests, int64_t /*now*/) {
  // Steps 1, 3 and 4 for the stamps.
  const size_t count = requests.size();
  std::vector<Request> parsed;
  std::vector<const User*> users;
  Secrets<Cipher> stamps;
  for (const Packet& request : requests) {
    users.push_back(user_of(database, parsed.emplace_back(parse<Request>(request)).stamp));
    if (users.back() == nullptr) fail(Fault::kProtocol, "party 0 passed on an unknown user");
    stamps.push_back({&users.back()->timestamp, {{}, parsed.back().encrypted_stamp}});
  }
  engine.decrypt(stamps);
  Secrets<SharedBlock> differences;
  for (size_t i = 0; i < count; ++i) {
    differences.push_back(
        {stamps[i].block.x, stamps[i].block.a ^ std::bit_cast<Block>(parsed[i].stamp)});
  }
  const std::vector<bool> valid = engine.are_zero(differences);

  // Step 2. No server chooses a counter, since a repeated one would let one ticket open another.
  const Secrets<SharedBlock> session_keys = engine.random_blocks(count);
  SharedBytes shared_counters;
  for (const SharedBlock& counter : engine.random_blocks(2 * count))
    append(shared_counters, counter);
  const std::string counters = engine.open(shared_counters);

  // Steps 3, 5 and 6, a cache's worth of logins at a time.
  constexpr size_t kAtOnce = 400;
  SharedBytes replies;
  Secrets<Cipher> pads;
  for (size_t first = 0; first < count; first += kAtOnce) {
    const size_t end = std::min(first + kAtOnce, count);
    const auto counter = [&](size_t i, size_t which) {
      return parse<Block>(std::string_view(counters).substr((2 * i + which) * sizeof(Block)));
    };
    pads.clear();
    for (size_t i = first; i < end; ++i) {
      const std::array starts = {counter(i, 0), counter(i, 1)};
      for (size_t k = 1; k <= kReplyBlocks; ++k)
        pads.push_back({&users[i]->reply, {{}, plus(starts[1], k)}});
      for (size_t k = 1; k <= kTicketBlocks; ++k)
        pads.push_back({&database.ticket, {{}, plus(starts[0], k)}});
    }
    engine.encrypt(pads);
    for (size_t i = first; i < end; ++i) {
      if (!valid[i]) continue;
      Cipher* own = &pads[(i - first) * (kReplyBlocks + kTicketBlocks)];
      const SharedBlock stamp{{}, std::bit_cast<Block>(parsed[i].stamp)};
      const auto add = [&](size_t block, const SharedBlock& more) {
        xor_into(own[block].block, 0, more, sizeof(Block));
      };
      add(0, stamp);
      add(1, session_keys[i]);
      add(kTicketStart, session_keys[i]);
      add(kTicketStart + 1, stamp);
      for (size_t k = 0; k < kTicketBlocks; ++k) add(kTicketStart + k, own[kReplyBlocks + k].block);
      for (const Block& known : {stamp.a, counter(i, 0), counter(i, 1)})
        append(replies, SharedBlock{{}, known});
      for (size_t k = 0; k < kReplyBlocks; ++k) append(replies, own[k].block);
    }
  }

  // Step 7.
  const std::string opened = engine.open_to_first(replies);
  std::vector<Packet> packets(count, Packet(kDenied));
  for (size_t i = 0, at = 0; at < opened.size(); ++i) {
    if (valid[i]) packets[i] = opened.substr(std::exchange(at, at + sizeof(Reply)), sizeof(Reply));
  }
  return packets;
}

// It decrypts with OpenSSL.
class CounterModeCrowd final : public Crowd {
 public:
  CounterModeCrowd(const Enrolment& enrolment, Isa isa)
      : realm_cipher_(derive_keys(*enrolment.realm_key, Usage::kTicket, isa).round_keys[0]) {
    for (const Block& key : enrolment.keys) {
      const UserKeys keys = derive_user_keys(key, isa);
      stamp_ciphers_.emplace_back(keys.timestamp.round_keys[0]);
      reply_ciphers_.emplace_back(keys.reply.round_keys[0]);
    }
  }

  Packet request(uint32_t login) override {
    const Stamp stamp{std::time(nullptr), static_cast<uint32_t>(login % stamp_ciphers_.size()),
                      login};
    Request request{stamp, std::bit_cast<Block>(stamp)};
    stamp_ciphers_[stamp.user].encrypt({&request.encrypted_stamp, 1});
    return packet_of(request);
  }

  std::optional<uint32_t> check(std::string_view packet) override {
    if (packet == kShed) return std::nullopt;
    if (packet.size() != sizeof(Reply))
      fail(Fault::kWrongAnswer, "wrong answer: a login was denied");
    Reply reply = parse<Reply>(packet);
    decrypt(reply_ciphers_[reply.stamp.login % reply_ciphers_.size()], reply.reply_counter,
            reply.blocks);
    decrypt(realm_cipher_, reply.ticket_counter, std::span(reply.blocks).subspan(kTicketStart));
    const auto stamp = std::bit_cast<Block>(reply.stamp);
    const Block& session_key = reply.blocks[1];
    const std::array<Block, kReplyBlocks> expected = {stamp, session_key, session_key, stamp};
    if (reply.blocks != expected)
      fail(Fault::kWrongAnswer, "wrong answer: a reply does not decrypt");
    for (const Block& fresh : {session_key, reply.ticket_counter, reply.reply_counter}) {
      if (!seen_.insert(std::bit_cast<__uint128_t>(fresh)).second) {
        fail(Fault::kWrongAnswer, "wrong answer: a session key or a counter came twice");
      }
    }
    return reply.stamp.login;
  }

 private:
  static void decrypt(Aes128& cipher, const Block& counter, std::span<Block> blocks) {
    std::array<Block, kReplyBlocks> pads;
    for (size_t k = 0; k < blocks.size(); ++k) pads[k] = plus(counter, k + 1);
    cipher.encrypt(std::span(pads).first(blocks.size()));
    for (size_t k = 0; k < blocks.size(); ++k) blocks[k] = blocks[k] ^ pads[k];
  }

  Aes128 realm_cipher_;
  std::vector<Aes128> stamp_ciphers_;
  std::vector<Aes128> reply_ciphers_;
  std::set<__uint128_t> seen_;
};

}  // namespace

const Protocol kCounterMode = {screen, refuse, answer, make_crowd<CounterModeCrowd>};

}  // namespace reprise::kdc
