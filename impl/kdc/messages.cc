#include "kdc/messages.h"

#include <algorithm>

namespace reprise::kdc {
namespace {

using namespace std::literals;

constexpr int64_t kLongestLife = 10 * 3600;
constexpr int64_t kLongestRenewal = 7 * 24 * 3600;
// A long ticket or timestamp would add rounds to everybody's batch.
constexpr size_t kMostAddresses = 8;
constexpr size_t kLongestAddress = 16;
constexpr size_t kLongestProof = 64;
constexpr char kTicketRequestTag = 0x6c;
constexpr Block kNoKey{};

// ETYPE-INFO2 with one entry: enctype 17, and the default salt.
constexpr std::string_view kEnctypeInfo = "\x30\x07\x30\x05\xa0\x03\x02\x01\x11"sv;

// libkrb5 keeps times in 32 bits, which it reads as unsigned.
int64_t seconds_of(krb5_timestamp time) { return static_cast<uint32_t>(time); }

template <class T>
std::span<T*> list_of(T** items) {
  size_t count = 0;
  while (items != nullptr && items[count] != nullptr) ++count;
  return {items, count};
}

// Empty if the realm is another, or if a slash would make the name ambiguous.
std::string name_in(std::string_view realm, const krb5_principal_data& principal) {
  std::string name;
  for (const krb5_data& component : std::span(principal.data, principal.length)) {
    if (component.length == 0 || text_of(component).find('/') != std::string::npos) return {};
    name.append(name.empty() ? "" : "/").append(text_of(component));
  }
  return text_of(principal.realm) == realm ? name : std::string();
}

Packet encode_error(ErrorCode code, int64_t now, krb5_principal client, krb5_principal server,
                    const std::string& text) {
  std::string methods;
  if (code == ErrorCode::kPreauthRequired || code == ErrorCode::kPreauthFailed) {
    krb5_pa_data timestamp = padata_of(KRB5_PADATA_ENC_TIMESTAMP, {});
    krb5_pa_data info = padata_of(KRB5_PADATA_ETYPE_INFO2, kEnctypeInfo);
    const std::array<krb5_pa_data*, 3> list = {&timestamp, &info, nullptr};
    methods = krb5().methods.encode(list[0]);
  }
  krb5_error error{};
  error.stime = static_cast<krb5_timestamp>(now);
  error.error = static_cast<krb5_ui_4>(code);
  error.client = client;
  error.server = server;
  error.text = data_of(text);
  error.e_data = data_of(methods);
  return krb5().error.encode(error);
}

}  // namespace

Packet error_message(const Database& database, ErrorCode code, int64_t now,
                     const std::string& text) {
  return encode_error(code, now, nullptr, Principal(database.realm, "krbtgt", database.realm).get(),
                      text);
}

Application::Application(Codec<krb5_kdc_req>::Decoded request, int64_t now)
    : request_(std::move(request)), proof_(nullptr, {}), now_(now) {}

std::variant<Application, Packet> Application::read(const Database& database,
                                                    std::string_view packet, int64_t now) {
  // MIT's clients then go on to the realm's next KDC, which can be the stock one.
  if (packet.starts_with(kTicketRequestTag) && krb5().ticket_request.decode(packet)) {
    return error_message(database, ErrorCode::kUnavailable, now,
                         "this KDC gives only first tickets");
  }
  auto request = krb5().request.decode(packet);
  if (!request || request->client == nullptr || request->server == nullptr) return Packet();
  Application application(std::move(request), now);
  if (const auto objection = application.examine(database)) return application.error(*objection);
  return application;
}

std::optional<ErrorCode> Application::examine(const Database& database) {
  const krb5_kdc_req& request = *request_;
  const auto found = database.users.find(name_in(database.realm, *request.client));
  if (found == database.users.end()) return ErrorCode::kUnknownClient;
  user_ = &found->second;
  if (name_in(database.realm, *request.server) != "krbtgt/" + database.realm) {
    return ErrorCode::kUnknownServer;
  }
  if (std::count(request.ktype, request.ktype + request.nktypes, kEnctype) == 0) {
    return ErrorCode::kUnsupportedEnctype;
  }
  if ((request.kdc_options & KDC_OPT_POSTDATED) != 0) return ErrorCode::kCannotPostdate;
  if ((request.kdc_options & (KDC_OPT_FORWARDED | KDC_OPT_PROXY | KDC_OPT_ENC_TKT_IN_SKEY |
                              KDC_OPT_RENEW | KDC_OPT_VALIDATE)) != 0) {
    return ErrorCode::kBadOption;
  }
  const auto addresses = list_of(request.addresses);
  const auto is_long = [](const krb5_address* address) {
    return address->length > kLongestAddress;
  };
  if (addresses.size() > kMostAddresses ||
      std::any_of(addresses.begin(), addresses.end(), is_long)) {
    return ErrorCode::kPolicy;
  }
  for (const krb5_pa_data* method : list_of(request.padata)) {
    if (method->pa_type != KRB5_PADATA_ENC_TIMESTAMP) continue;
    proof_ =
        krb5().encrypted.decode({reinterpret_cast<const char*>(method->contents), method->length});
    if (proof_ && proof_->enctype != kEnctype) return ErrorCode::kUnsupportedEnctype;
    const size_t size = proof_ ? proof().size() : 0;
    if (size <= sizeof(Block) + kMacBytes || size > kLongestProof) return ErrorCode::kPreauthFailed;
    return std::nullopt;
  }
  return ErrorCode::kPreauthRequired;
}

krb5_flags Application::flags() const {
  static_assert(KDC_OPT_FORWARDABLE == TKT_FLG_FORWARDABLE &&
                KDC_OPT_PROXIABLE == TKT_FLG_PROXIABLE && KDC_OPT_RENEWABLE == TKT_FLG_RENEWABLE);
  // Java's client takes a ticket without a flag that it asked for as forged.
  return TKT_FLG_INITIAL | TKT_FLG_PRE_AUTH |
         (request_->kdc_options & (KDC_OPT_FORWARDABLE | KDC_OPT_PROXIABLE | KDC_OPT_RENEWABLE));
}

krb5_ticket_times Application::times() const {
  const auto granted = [&](krb5_timestamp asked, int64_t longest) {
    return static_cast<krb5_timestamp>(
        std::min(asked == 0 ? INT64_MAX : seconds_of(asked), now_ + longest));
  };
  const bool renewable = (flags() & TKT_FLG_RENEWABLE) != 0;
  return {static_cast<krb5_timestamp>(now_), 0, granted(request_->till, kLongestLife),
          renewable ? granted(request_->rtime, kLongestRenewal) : 0};
}

std::string Application::ticket_part() const {
  krb5_keyblock session = keyblock_of(kNoKey);
  krb5_enc_tkt_part part{};
  part.flags = flags();
  part.session = &session;
  part.client = request_->client;
  part.transited.tr_type = KRB5_DOMAIN_X500_COMPRESS;
  part.times = times();
  part.caddrs = request_->addresses;
  return krb5().ticket_part.encode(part);
}

std::string Application::reply_part() const {
  krb5_keyblock session = keyblock_of(kNoKey);
  krb5_last_req_entry nothing_known{};
  std::array<krb5_last_req_entry*, 2> last_requests = {&nothing_known, nullptr};
  krb5_enc_kdc_rep_part part{};
  part.session = &session;
  part.last_req = last_requests.data();
  part.nonce = request_->nonce;
  part.flags = flags();
  part.times = times();
  part.server = request_->server;
  part.caddrs = request_->addresses;
  return krb5().reply_part.encode(part);
}

// In both parts the key is the first string, before any that a client chooses.
size_t Application::session_key_offset(std::string_view part) {
  constexpr std::string_view kKeyHeader = "\xa1\x12\x04\x10";
  return part.find(kKeyHeader) + kKeyHeader.size();
}

std::optional<ErrorCode> Application::objection_to(std::string_view timestamp) const {
  const auto stamp = krb5().timestamp.decode(timestamp);
  if (!stamp) return ErrorCode::kPreauthFailed;
  if (std::abs(seconds_of(stamp->seconds) - now_) > kClockSkewSeconds) return ErrorCode::kClockSkew;
  if (seconds_of(times().endtime) <= now_) return ErrorCode::kNeverValid;
  return std::nullopt;
}

Packet Application::error(ErrorCode code) const {
  return encode_error(code, now_, request_->client, request_->server, {});
}

// The ticket names no key version, so a stock KDC tries its newest.
Packet Application::reply(std::string_view encrypted_ticket,
                          std::string_view encrypted_reply) const {
  krb5_ticket ticket{KV5M_TICKET, request_->server, encrypted_data_of(encrypted_ticket), nullptr};
  return krb5().reply.encode({KV5M_KDC_REP, KRB5_AS_REP, nullptr, request_->client, &ticket,
                              encrypted_data_of(encrypted_reply), nullptr});
}

}  // namespace reprise::kdc
