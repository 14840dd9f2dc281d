// A batch of real Kerberos logins. Only the verdicts, the timestamps whose MAC is right and the
// final ciphertexts are opened.
#include <ctime>

#include "kdc/enctype.h"
#include "kdc/messages.h"

namespace reprise::kdc {
namespace {

constexpr size_t kConfounder = sizeof(Block);

struct Login {
  size_t index;  // of its request
  Application application;
  Message proof{};
  Message ticket{};
  Message reply{};
};

Message plaintext_of(const SharedKeys& keys, const std::string& part, const SharedBlock& confounder,
                     const SharedBlock& session_key) {
  Message message{&keys, share_public(bytes_of(std::string(kConfounder, '\0') + part))};
  xor_into(message.text, 0, confounder, kConfounder);
  xor_into(message.text, kConfounder + Application::session_key_offset(part), session_key,
           sizeof(Block));
  return message;
}

std::vector<Message*> messages_of(std::vector<Login>& logins,
                                  std::initializer_list<Message Login::*> members) {
  std::vector<Message*> messages;
  for (Login& login : logins) {
    for (const auto member : members) messages.push_back(&(login.*member));
  }
  return messages;
}

std::vector<Packet> answer_requests(BlockEngine& engine, const Database& database,
                                    std::span<const Packet> requests, int64_t now) {
  std::vector<Packet> packets(requests.size());
  std::vector<Login> logins;
  for (size_t i = 0; i < requests.size(); ++i) {
    auto read = Application::read(database, requests[i], now);
    if (auto* application = std::get_if<Application>(&read)) {
      logins.push_back({i, std::move(*application)});
    } else {
      packets[i] = std::get<Packet>(read);
    }
  }
  // Calls objection(login) in order, and drops those that get one.
  const auto turn_away = [&](auto objection) {
    std::vector<Login> kept;
    for (Login& login : logins) {
      if (const std::optional<ErrorCode> code = objection(login)) {
        packets[login.index] = login.application.error(*code);
      } else {
        kept.push_back(std::move(login));
      }
    }
    logins = std::move(kept);
  };

  const Secrets<SharedBlock> random = engine.random_blocks(3 * logins.size());
  const SharedBlock* fresh = random.data();
  for (Login& login : logins) {
    const Application& application = login.application;
    login.proof = message_of(application.user().timestamp, bytes_of(application.proof()));
    login.ticket = plaintext_of(database.ticket, application.ticket_part(), fresh[1], fresh[0]);
    login.reply =
        plaintext_of(application.user().reply, application.reply_part(), fresh[2], fresh[0]);
    fresh += 3;
  }

  // SHA-1 takes most of the rounds, so the three MACs share theirs.
  decrypt_texts(engine, messages_of(logins, {&Login::proof}));
  add_macs(engine, messages_of(logins, {&Login::proof, &Login::ticket, &Login::reply}));
  const std::vector<bool> verdicts = macs_are_zero(engine, messages_of(logins, {&Login::proof}));
  turn_away([verdict = verdicts.begin()](const Login&) mutable {
    return *verdict++ ? std::nullopt : std::optional(ErrorCode::kPreauthFailed);
  });

  SharedBytes timestamps;
  for (const Login& login : logins) append(timestamps, login.proof.text, kConfounder);
  std::string opened = engine.open(timestamps);
  size_t taken = 0;
  const auto take = [&](size_t size) {
    return std::string_view(opened).substr((taken += size) - size, size);
  };
  turn_away([&](const Login& login) {
    return login.application.objection_to(take(login.proof.text.x.size() - kConfounder));
  });

  const std::vector<Message*> sealed = messages_of(logins, {&Login::ticket, &Login::reply});
  encrypt_texts(engine, sealed);
  SharedBytes ciphertexts;
  for (const Message* message : sealed) {
    append(ciphertexts, message->text);
    append(ciphertexts, message->mac, 0, kMacBytes);
  }
  opened = engine.open_to_first(ciphertexts);
  if (opened.empty()) return packets;
  taken = 0;
  for (const Login& login : logins) {
    const std::string_view ticket = take(login.ticket.text.x.size() + kMacBytes);
    packets[login.index] =
        login.application.reply(ticket, take(login.reply.text.x.size() + kMacBytes));
  }
  return packets;
}

std::optional<Packet> screen_request(const Database& database, std::string_view request,
                                     int64_t now) {
  auto read = Application::read(database, request, now);
  if (auto* packet = std::get_if<Packet>(&read)) return std::move(*packet);
  return std::nullopt;
}

// A client shows the text of a generic error only.
Packet refuse_request(const Database& database, Refusal refusal, const std::string& reason) {
  const auto code = refusal == Refusal::kOverloaded ? ErrorCode::kUnavailable : ErrorCode::kGeneric;
  return error_message(database, code, std::time(nullptr), reason);
}

}  // namespace

const Protocol kKerberos = {screen_request, refuse_request, answer_requests};

}  // namespace reprise::kdc
