#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <sstream>

#include "araki/rings.h"
#include "araki/tasks/segments.h"
#include "core/hex.h"
#include "kdc/changes.h"
#include "kdc/enctype.h"
#include "kdc/krb5_library.h"
#include "kdc/tasks/database_files.h"
#include "kdc/tasks/password_file.h"
#include "kdc/tasks/tasks.h"
#include "task/benchmark.h"
#include "task/key_set.h"

namespace reprise::kdc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTestText = "enrolled in full";
constexpr size_t kTestBytes = 2 * sizeof(Block);  // with the confounder

struct EnrollOptions : AesServerOptions {
  std::string realm = text("realm", "", "Such as EXAMPLE.ORG");
  FileOption input = input_file("input", "client", "Lines of NAME PASSWORD");
  FileOption keys = output_file("keys", "party", "The folder with each server's share");
  FileOption export_krbtgt =
      output_file("export-krbtgt", "client", "Gets a keytab with the krbtgt key");
  bool allow_export =
      consent("allow-export", "This server lets the stored krbtgt key be exported or replaced");
  std::optional<std::string> remove = optional_text("remove", "Users to remove, parted by commas");
  bool refresh = flag("refresh", "Make a new edition although no user changes");
  bool force = flag("force", "Replace the keytab if it exists");
  size_t users = integer("users", 100, 1, kMostUsers, "Users in a benchmark");
};

// So that two enrolments cannot undo one another.
Descriptor lock_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  Descriptor lock(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail(Fault::kUsage, "another enrolment is using {}", folder.string());
  }
  return lock;
}

std::vector<std::string> names_to_remove(const EnrollOptions& options, const std::string& realm) {
  std::vector<std::string> names;
  if (!options.remove || options.remove->empty()) return names;
  std::istringstream list(*options.remove + ",");  // or getline would drop an empty last name
  for (std::string part; std::getline(list, part, ',');) {
    const std::string_view name = without_realm(part, realm);
    if (!is_plain_name(name)) fail(Fault::kUsage, "--remove needs names, parted by commas");
    if (name == "krbtgt/" + realm) fail(Fault::kUsage, "--remove cannot take the krbtgt key");
    names.emplace_back(name);
  }
  return names;
}

class EnrollJob final : public Job {
 public:
  explicit EnrollJob(const EnrollOptions& options)
      : options_(options),
        folder_(options.keys),
        keytab_(options.export_krbtgt),
        realm_(folder_ ? options.realm : kBenchmarkRealm),
        removed_(names_to_remove(options, realm_)) {
    if (!folder_ && has_work()) fail(Fault::kUsage, "--keys DIR is needed");
    if (!is_plain_name(realm_) || realm_.find('/') != std::string::npos) {
      fail(Fault::kUsage, "--realm needs a name such as EXAMPLE.ORG");
    }
  }

  net::Terms load(size_t id) override {
    if (id == kClient) {
      load_client();
    } else if (folder_) {
      const KeySetWriter writable(*folder_, {}, true);
      const std::string realm = read_editions(*folder_, id).front().realm;
      if (!realm.empty() && realm != realm_) {
        fail(Fault::kUsage, "{} holds the realm {}, not {}", folder_->string(), printable(realm),
             realm_);
      }
    }
    return mode_terms(folder_.has_value());
  }

  size_t memory_bytes(size_t /*id*/) const override {
    return BlockEngine::memory_bytes(kChunk) +
           (folder_ ? accounts_.size() : options_.users) * 8 * kKiB;
  }

  void run(Session& session) override {
    session.id() == kClient ? run_client(session) : run_server(session);
  }

 private:
  bool has_work() const {
    return keytab_ || options_.input || !removed_.empty() || options_.refresh;
  }

  void load_client() {
    if (!folder_) {
      krb5();

      return;
    }
    if (!has_work()) {
      fail(Fault::kUsage, "--keys needs --input, --remove, --refresh or --export-krbtgt");
    }
    if (options_.input) accounts_ = read_accounts(*options_.input, realm_);
    for (const std::string& name : removed_) {
      if (std::ranges::count(accounts_, name, &Account::name) == 0) continue;
      fail(Fault::kUsage, "{} is both in --input and in --remove", name);
    }
    if (keytab_) {
      keytab_writer_.emplace(fs::absolute(*keytab_).parent_path(),
                             std::vector{keytab_->filename().string()}, options_.force);
    }
  }

  void make_up_accounts(Prg& prg) {
    for (std::string& name : random_enrolment(prg, options_.users).names) {
      const std::string password = to_hex(prg.seed());
      accounts_.push_back({std::move(name), {password.begin(), password.end()}});
    }
  }

  void run_client(Session& session) {
    net::Mesh& mesh = session.mesh();
    Enrolment enrolment;
    if (!folder_) make_up_accounts(session.prg());
    session.timed("derive", [&] { derive_keys_of_accounts(mesh, enrolment); });
    session.timed("share", [&] {
      const Changes changes =
          propose(mesh, {keytab_.has_value(), enrolment.realm_key.has_value(), removed_});
      if (changes.makes_realm && !enrolment.realm_key) enrolment.realm_key = session.prg().seed();
      deal_enrolment(mesh, session.prg(), enrolment);
      if (keytab_) {
        const Buffer<Block> key(1);
        Client(mesh, session.prg()).open(Z2{}, MutableBytes(key[0]));
        keytab_writer_->draft(keytab_->filename(), OutputFile::Access::kOwnerOnly)
            .write(keytab_of(realm_, key[0]));
      }
      if (folder_) replace_edition(mesh, *folder_, nullptr, nullptr);
      if (keytab_) keytab_writer_->commit_alone();
    });
    session.report("users_per_second",
                   static_cast<double>(accounts_.size()) / session.timed_cost().seconds);
    if (!folder_) session.untimed("check", [&] { send_tests(mesh); });
  }

  // PBKDF2 is slow, so the servers are told now and then that the client is still at work.
  void derive_keys_of_accounts(net::Mesh& mesh, Enrolment& enrolment) const {
    const auto tell = [&](uint8_t more) {
      for (size_t server = 0; server < kServers; ++server) mesh.send(server, {&more, 1});
    };
    for (const Account& account : accounts_) {
      const Block key = key_from_password(realm_, account.name,
                                          {account.password.data(), account.password.size()});
      if (account.name == "krbtgt/" + realm_) {
        enrolment.realm_key = key;
        continue;
      }
      enrolment.names.push_back(account.name);
      enrolment.keys.push_back(key);
      if (enrolment.keys.size() % 256 == 0) tell(1);
    }
    tell(0);
  }

  void run_server(Session& session) {
    net::Mesh& mesh = session.mesh();
    const Descriptor lock = folder_ && session.id() == 0 ? lock_folder(*folder_) : Descriptor();
    session.timed("derive", [&] {
      for (std::array<uint8_t, 1> more = {1}; more[0] != 0;) mesh.receive(kClient, more);
    });
    Database fresh;
    session.timed("share", [&] {
      const auto old =
          folder_ ? agree_on_edition(mesh, read_editions(*folder_, session.id())) : Database();
      if (!old) refuse_mixed_editions(*folder_);
      const Changes changes =
          consider_proposal(mesh, *old, removed_, keytab_ || options_.allow_export);
      if (changes.makes_realm && options_.refresh) {
        fail(Fault::kUsage, "{} holds no realm to refresh", folder_->string());
      }
      fresh = *old;
      fresh.realm = realm_;
      for (const std::string& name : changes.removed) fresh.users.erase(name);
      receive_enrolment(mesh, fresh, changes.makes_realm || changes.sets_realm_key);
      // Before the refresh, so that the client sees no share of the new edition.
      if (changes.exports_realm_key) {
        send_to_client<uint8_t>(mesh, {fresh.realm_key.x, fresh.realm_key.a});
      }
      refresh_shares(mesh, session.prg(), fresh);
      if (folder_) replace_edition(mesh, *folder_, &*old, &fresh);
    });
    if (!folder_) session.untimed("check", [&] { check_tests(session, fresh); });
  }

  // libkrb5 encrypts under each password, for both usages, and the shares must decrypt that.
  void send_tests(net::Mesh& mesh) const {
    for (const Account& account : accounts_) {
      const Block key =
          oracle_key({account.password.data(), account.password.size()}, realm_ + account.name);
      const std::string tests = oracle_encrypt(key, Usage::kTimestamp, kTestText) +
                                oracle_encrypt(key, Usage::kReply, kTestText);
      for (size_t server = 0; server < kServers; ++server) mesh.send(server, bytes_of(tests));
    }
  }

  static void check_tests(Session& session, Database& database) {
    submit_answer(database.users.at("user0").reply.a.round_keys);
    std::vector<Message> messages;
    for (size_t index = 0; index < database.users.size(); ++index) {
      const User& user = database.users.at(fmt::format("user{}", index));
      std::array<std::array<uint8_t, kTestBytes + kMacBytes>, 2> tests;
      session.mesh().receive(kClient, mutable_bytes_of(tests));
      messages.push_back(message_of(user.timestamp, tests[0]));
      messages.push_back(message_of(user.reply, tests[1]));
    }
    std::vector<Message*> all;
    all.reserve(messages.size());
    for (Message& message : messages) all.push_back(&message);
    BlockEngine engine(session.mesh(), session.prg(), kChunk);
    engine.set_up_randomness(Randomness::kPrf);
    decrypt_texts(engine, all);
    add_macs(engine, all);
    for (const bool valid : macs_are_zero(engine, all))
      expect_answer(valid, "a user's shares do not match libkrb5's key");
    session.mark_verified();
  }

  EnrollOptions options_;
  std::optional<fs::path> folder_;
  std::optional<fs::path> keytab_;
  std::string realm_;
  std::vector<std::string> removed_;
  std::vector<Account> accounts_;
  std::optional<KeySetWriter> keytab_writer_;
};

}  // namespace

Task enroll_task() {
  return with_three_servers({
      .name = "araki.kdc-enroll",
      .summary = "Adds users to a KDC's shared database, changes their passwords or removes them",
      .security = "The client sees the passwords and keys, and keeps none. Each server gets a "
                  "share that is "
                  "uniform by itself; two servers together learn every key. A stored krbtgt key is "
                  "exported or "
                  "replaced only if all three servers allow it.",
      .metrics = {{"users_per_second", "1/s", Metric::Combine::kMin, "Users enrolled per second"}},
      .make_job = job_of<EnrollJob, EnrollOptions>,
  });
}

}  // namespace reprise::kdc
