#include <ctime>
#include <set>

#include "kdc/counter_mode.h"
#include "kdc/tasks/crowd.h"
#include "task/benchmark.h"

namespace reprise::kdc {
namespace {

using namespace counter_mode;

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
    expect_answer(packet.size() == sizeof(Reply), "a login was denied");
    Reply reply = parse<Reply>(packet);
    decrypt(reply_ciphers_[reply.stamp.login % reply_ciphers_.size()], reply.reply_counter,
            reply.blocks);
    decrypt(realm_cipher_, reply.ticket_counter, std::span(reply.blocks).subspan(kTicketStart));
    const auto stamp = std::bit_cast<Block>(reply.stamp);
    const Block& session_key = reply.blocks[1];
    const std::array<Block, kReplyBlocks> expected = {stamp, session_key, session_key, stamp};
    expect_answer(reply.blocks == expected, "a reply does not decrypt");
    for (const Block& fresh : {session_key, reply.ticket_counter, reply.reply_counter}) {
      expect_answer(seen_.insert(std::bit_cast<__uint128_t>(fresh)).second,
                    "a session key or a counter came twice");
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

std::unique_ptr<Crowd> make_counter_mode_crowd(const Enrolment& enrolment, Isa isa) {
  return std::make_unique<CounterModeCrowd>(enrolment, isa);
}

}  // namespace reprise::kdc
