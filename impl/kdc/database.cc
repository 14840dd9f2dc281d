#include "kdc/database.h"

#include <algorithm>

#include "araki/rings.h"
#include "core/binary.h"

namespace reprise::kdc {
namespace {

template <class T>
Share<Secrets<T>> receive_shares(net::Mesh& mesh, size_t count) {
  Share<Secrets<T>> shares{Secrets<T>(count), Secrets<T>(count)};
  receive_from_client<T>(mesh, {shares.x, shares.a});
  return shares;
}

constexpr size_t kUsersAtOnce = 512;

}  // namespace

void put_name(BinaryWriter& writer, std::string_view name) {
  writer.put(static_cast<uint8_t>(name.size()));
  writer.put_bytes(bytes_of(name));
}

std::string take_name(BinaryReader& reader) {
  const Bytes name = reader.take_bytes(reader.take<uint8_t>());
  return {name.begin(), name.end()};
}

std::optional<Database> agree_on_edition(net::Mesh& mesh, std::vector<Database> editions) {
  const std::array<Digest, 2> own = {editions.front().edition, editions.back().edition};
  std::array<Digest, 2> passed = own;
  for (size_t step = 1; step < kServers; ++step) {
    const std::array<Digest, 2> sent = passed;
    pass_around(mesh, bytes_of(sent), mutable_bytes_of(passed));
    std::erase_if(editions, [&](const Database& database) {
      return database.edition != passed[0] && database.edition != passed[1];
    });
  }
  if (editions.empty()) return std::nullopt;
  return std::move(editions.front());
}

// Server i adds (z_i, z_{i-1}), a share of zero, where z_0 ^ z_1 ^ z_2 = 0. Two of the z give the
// third, so one seed serves all three servers. Each has a part in it, and the client has none.
void refresh_shares(net::Mesh& mesh, Prg& prg, Database& database) {
  const Buffer<Seed> parts(kServers);
  parts[0] = prg.seed();
  for (size_t i = 1; i < kServers; ++i) pass_around(mesh, parts[i - 1], parts[i]);
  for (size_t i = 0; i < sizeof(Seed); ++i) parts[0][i] ^= parts[1][i] ^ parts[2][i];
  Prg stream(parts[0], prg.isa());

  const Buffer<std::array<uint8_t, sizeof(UsageKeys)>> z(kServers);
  const auto refresh = [&]<class T>(Share<T>& share) {
    stream.fill(mutable_bytes_of(z.first(2)));
    const MutableBytes x = mutable_bytes_of(std::span(&share.x, 1));
    const MutableBytes a = mutable_bytes_of(std::span(&share.a, 1));
    for (size_t i = 0; i < sizeof(T); ++i) {
      z[2][i] = z[0][i] ^ z[1][i];
      x[i] ^= z[mesh.id()][i];
      a[i] ^= z[previous_of(mesh.id())][i];
    }
  };
  refresh(database.realm_key);
  refresh(database.ticket);
  for (auto& [name, user] : database.users) {
    refresh(user.timestamp);
    refresh(user.reply);
  }
}

void deal_enrolment(net::Mesh& mesh, Prg& prg, const Enrolment& enrolment) {
  Digest edition;
  prg.fill(edition);
  BinaryWriter header;
  header.put(edition);
  header.put(static_cast<uint8_t>(enrolment.realm_key.has_value()));
  for (const std::string& name : enrolment.names) put_name(header, name);
  for (size_t server = 0; server < kServers; ++server) mesh.send(server, bytes_of(header.data()));

  Client client(mesh, prg);
  const Isa isa = prg.isa();
  if (enrolment.realm_key) {
    const Block& key = *enrolment.realm_key;
    client.deal(Z2{}, bytes_of(Secrets<RealmKeys>{{key, derive_keys(key, Usage::kTicket, isa)}}));
  }
  for (size_t first = 0; first < enrolment.keys.size(); first += kUsersAtOnce) {
    Secrets<UserKeys> keys(std::min(kUsersAtOnce, enrolment.keys.size() - first));
    for (size_t i = 0; i < keys.size(); ++i)
      keys[i] = derive_user_keys(enrolment.keys[first + i], isa);
    client.deal(Z2{}, bytes_of(keys));
  }
}

void receive_enrolment(net::Mesh& mesh, Database& database, bool with_realm_key) {
  const std::vector<uint8_t> header =
      mesh.receive_at_most(kClient, (kMostUsers + 1) * (kLongestName + 1));
  BinaryReader reader(header, "the client's list of users");
  database.edition = reader.take<Digest>();
  if ((reader.take<uint8_t>() != 0) != with_realm_key) {
    fail(Fault::kProtocol, "the client departs from what it proposed for the krbtgt key");
  }
  if (with_realm_key) {
    const auto keys = receive_shares<RealmKeys>(mesh, 1);
    database.realm_key = {keys.x[0].key, keys.a[0].key};
    database.ticket = {keys.x[0].ticket, keys.a[0].ticket};
  }
  while (reader.left() > 0) {
    std::vector<std::string> names;
    while (names.size() < kUsersAtOnce && reader.left() > 0) names.push_back(take_name(reader));
    const auto keys = receive_shares<UserKeys>(mesh, names.size());
    for (size_t i = 0; i < names.size(); ++i) {
      database.users[names[i]] = {{keys.x[i].timestamp, keys.a[i].timestamp},
                                  {keys.x[i].reply, keys.a[i].reply}};
    }
  }
  if (database.users.size() > kMostUsers) fail(Fault::kUsage, "a realm holds {} users", kMostUsers);
}

Enrolment random_enrolment(Prg& prg, size_t users) {
  Enrolment enrolment{prg.seed(), {}, Secrets<Block>(users)};
  prg.fill(mutable_bytes_of(enrolment.keys));
  for (size_t user = 0; user < users; ++user)
    enrolment.names.push_back(fmt::format("user{}", user));
  return enrolment;
}

}  // namespace reprise::kdc
