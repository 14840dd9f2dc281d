// One server's share of a realm's keys, and the enrolment that fills it.
//
// The client sees the keys that it deals. One server's share is uniform, and two servers together
// learn every key. The client calls deal_enrolment() while the servers call receive_enrolment().
#pragma once

#include <map>
#include <optional>

#include "araki/client.h"
#include "core/binary.h"
#include "core/hash.h"
#include "kdc/block_engine.h"

namespace reprise::kdc {

constexpr size_t kMostUsers = 1'000'000;
constexpr size_t kLongestName = 128;  // of a user or a realm

struct User {
  SharedKeys timestamp;
  SharedKeys reply;
};

struct Database {
  Digest edition{};  // zero before the first enrolment
  std::string realm;
  SharedBlock realm_key{};
  SharedKeys ticket{};
  std::map<std::string, User, std::less<>, Wiping<std::pair<const std::string, User>>> users;
};

// A name in a message or a file: its length in a byte, and then itself.
void put_name(BinaryWriter& writer, std::string_view name);
std::string take_name(BinaryReader& reader);

// The newest that all three servers have, if there is one.
std::optional<Database> agree_on_edition(net::Mesh& mesh, std::vector<Database> editions);

// Gives every key a new sharing, so that shares of different editions do not combine.
void refresh_shares(net::Mesh& mesh, Prg& prg, Database& database);

// What the client knows for the length of an enrolment.
struct Enrolment {
  std::optional<Block> realm_key;
  std::vector<std::string> names;
  Secrets<Block> keys;
};

// Derives each key's parts and shares them. The servers add them to their database.
void deal_enrolment(net::Mesh& mesh, Prg& prg, const Enrolment& enrolment);
void receive_enrolment(net::Mesh& mesh, Database& database, bool with_realm_key);

// For a benchmark: the users "user0", "user1", ... with random keys.
constexpr std::string_view kBenchmarkRealm = "REPRISE.TEST";
Enrolment random_enrolment(Prg& prg, size_t users);

}  // namespace reprise::kdc
