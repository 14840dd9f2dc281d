// The login of Section 5.3: 33 AES blocks, all of which can run at once.
#include "kdc/counter_mode.h"

#include <algorithm>
#include <utility>

namespace reprise::kdc {
namespace {

using namespace counter_mode;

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

}  // namespace

const Protocol kCounterMode = {screen, refuse, answer};

}  // namespace reprise::kdc
