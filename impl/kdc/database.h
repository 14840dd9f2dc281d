// One server's share of a realm's keys, and its file.
//
// An enrolment makes a new edition. While the three files are replaced, each server keeps the old
// edition beside the new one, so that an interruption leaves one that all three have.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "araki/client.h"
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

// What a server finds in its folder: the newest edition first. Before the first enrolment, that is
// one empty database.
std::vector<Database> read_editions(const std::filesystem::path& folder, size_t server);

// The newest that all three servers have, if there is one.
std::optional<Database> agree_on_edition(net::Mesh& mesh, std::vector<Database> editions);
[[noreturn]] void refuse_mixed_editions(const std::filesystem::path& folder);

// Gives every key a new sharing, so that shares of different editions do not combine.
void refresh_shares(net::Mesh& mesh, Isa isa, Database& database);

// Every role calls this, the client with no databases.
void replace_edition(net::Mesh& mesh, const std::filesystem::path& folder, const Database* old,
                     const Database* fresh);

// What the client knows for the length of an enrolment.
struct Enrolment {
  std::optional<Block> realm_key;
  std::vector<std::string> names;
  Secrets<Block> keys;
};

// Derives each key's parts and shares them. The servers add them to their database.
void deal_enrolment(net::Mesh& mesh, Isa isa, const Enrolment& enrolment);
void receive_enrolment(net::Mesh& mesh, Database& database, bool with_realm_key);

// For a benchmark: the users "user0", "user1", ... with random keys.
constexpr std::string_view kBenchmarkRealm = "REPRISE.TEST";
Enrolment random_enrolment(size_t users);

}  // namespace reprise::kdc
