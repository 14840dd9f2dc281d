// Section 5.2.1: a file's key is disclosed to a user whose public attributes meet a hidden policy.
// The policy is a set of attributes that a user must all have.
#include <openssl/evp.h>

#include "core/hash.h"
#include "core/openssl.h"
#include "hss/apps/matching.h"
#include "hss/scheme/messages.h"
#include "hss/tasks/answers.h"
#include "hss/tasks/key_options.h"
#include "hss/tasks/outsourcing.h"
#include "hss/tasks/server_options.h"
#include "hss/tasks/tasks.h"

namespace reprise::hss {
namespace {

using Content = std::vector<uint8_t>;

constexpr size_t kOwner = Outsourcing::kClient;
constexpr size_t kUser = 3;
constexpr size_t kFileBytes = 4096;
constexpr int kTagBytes = 16;

// AES-256-GCM in place, with the tag at the end. A key seals one file, so the nonce is zero.
bool run_cipher(const Integer& secret, bool sealing, Content& file) {
  std::array<uint8_t, kLargeInputBits / 8> bytes;
  to_bytes(secret, bytes);
  const Digest key = sha256(bytes);
  const std::array<uint8_t, 12> nonce{};
  const Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context(EVP_CIPHER_CTX_new());
  uint8_t* tag = &file[kFileBytes];
  int written = 0;
  require_openssl(context &&
                  EVP_CipherInit_ex(context.get(), EVP_aes_256_gcm(), nullptr, key.data(),
                                    nonce.data(), sealing ? 1 : 0) == 1 &&
                  EVP_CipherUpdate(context.get(), file.data(), &written, file.data(), kFileBytes) ==
                      1);
  const auto move_tag = [&](int direction) {
    return EVP_CIPHER_CTX_ctrl(context.get(), direction, kTagBytes, tag) == 1;
  };
  return (sealing || move_tag(EVP_CTRL_GCM_SET_TAG)) &&
         EVP_CipherFinal_ex(context.get(), tag, &written) == 1 &&
         (!sealing || move_tag(EVP_CTRL_GCM_GET_TAG));
}

Program access_program(const Tags& attributes) {
  Program program = subset_program(attributes);
  program.outputs[0] = {program.outputs[0].value, 0, program.inputs.size()};
  program.inputs.push_back({.name = "key", .large = true});
  return program;
}

struct FileSystemOptions : Options {
  size_t attributes = integer("attributes", 16, 1, 1024, "That a user may have");
  size_t count = integer("count", 16, 1, 100'000, "Requests, by random users");
  double failure = failure_option(*this, 0.01, "each request");
  KeyOptions key{*this};
};

class FileSystemJob final : public Job {
 public:
  explicit FileSystemJob(const FileSystemOptions& options)
      : attributes_(options.attributes),
        requests_(options.count),
        failure_(options.failure),
        parameters_(options.key.typical()),
        hardest_(access_program(Tags(attributes_)), Conversion::kRandomised, true),
        layout_(hardest_.program.inputs, Tags(attributes_), true) {
    layout_.shorts.push_back(true);
    hardest_.precision_for(parameters_, failure_);
  }

  size_t memory_bytes(size_t id) const override {
    return key_memory_bytes(parameters_, 0) + layout_.memory_bytes(parameters_) +
           requests_ * 4 * kKiB +
           (id < kOwner ? matching_memory_bytes(parameters_, attributes_ + 1, requests_) : 0);
  }

  void run(Session& session) override {
    Outsourcing roles(session);
    roles.deal_keys(parameters_.group(), parameters_.shape(), 0);
    publish(session);
    const std::vector<EncryptedInputs> stored =
        roles.submit(layout_, 1, std::vector(session.id() == kOwner ? 1 : 0, secrets_));
    request(session);
    allow_for(session, requests_ * attributes_);
    std::vector<OutputShare> shares;
    session.timed("evaluate", [&] {
      if (!roles.is_server()) return;
      const auto program = [&](size_t i) { return access_program(users_[i]); };
      shares =
          match_records(roles.key(), stored[0], requests_, program, failure_, session.isa()).shares;
    });
    const auto answers = roles.collect(hardest_.program, requests_, shares, kUser);
    std::vector<std::optional<Content>> opened(answers.size());
    session.timed("decode", [&] {
      for (size_t i = 0; i < answers.size(); ++i) {
        Content file = sealed_;
        if (answers[i] && answers[i]->front() && run_cipher(*answers[i]->front(), false, file)) {
          opened[i] = file;
        }
      }
    });
    session.untimed("check", [&] { check(session, answers, opened); });
    if (roles.is_server()) {
      session.report("seconds_per_request",
                     session.cost_of("evaluate").seconds / static_cast<double>(requests_));
    }
  }

 private:
  // The policy asks for two attributes at most, so that random users often meet it.
  void publish(Session& session) {
    session.timed("encrypt", [&] {
      if (session.id() == kUser) session.mesh().receive(kOwner, sealed_);
      if (session.id() != kOwner) return;
      Prg prg = session.prg().fork();
      secrets_.resize(attributes_);
      for (int i = 0; i < 2; ++i) secrets_[random_below(prg, attributes_).get_ui()] = 1;
      secrets_.push_back(random_bits(prg, kLargeInputBits));
      prg.fill(content_);
      std::copy(content_.begin(), content_.end(), sealed_.begin());
      require_openssl(run_cipher(secrets_.back(), true, sealed_));
      session.mesh().send(kUser, sealed_);
    });
  }

  void request(Session& session) {
    session.timed("request", [&] {
      if (session.id() == kOwner) return;
      std::vector<uint8_t> flags(requests_ * attributes_);
      if (session.id() == kUser) {
        session.prg().fill(flags);
        for (const size_t server : {0, 1}) session.mesh().send(server, flags);
      } else {
        session.mesh().receive(kUser, flags);
      }
      users_.assign(requests_, Tags(attributes_));
      for (size_t i = 0; i < flags.size(); ++i) {
        users_[i / attributes_][i % attributes_] = flags[i] % 2 == 1;
      }
    });
  }

  void check(Session& session, const std::vector<std::optional<Answer>>& answers,
             const std::vector<std::optional<Content>>& opened) {
    if (session.id() == kOwner) {
      send(session.mesh(), {kUser}, [&](BinaryWriter& out) {
        for (size_t i = 0; i < attributes_; ++i) out.put<uint8_t>(secrets_[i].get_ui());
        out.put_bytes(content_);
      });
    }
    if (session.id() != kUser) return;
    receive(session.mesh(), kOwner, [&](BinaryReader& in) {
      while (secrets_.size() < attributes_) secrets_.emplace_back(in.take<uint8_t>());
      for (uint8_t& byte : content_) byte = in.take<uint8_t>();
    });
    double granted = 0;
    for (size_t i = 0; i < requests_; ++i) {
      if (!answers[i]) continue;
      const bool allowed = is_subset(secrets_, users_[i]);
      std::array<bool, 1> read = {opened[i] &&
                                  std::equal(content_.begin(), content_.end(), opened[i]->begin())};
      submit_answer(read);
      expect_answer(read[0] == allowed && answers[i]->front().has_value() == allowed,
                    "request {} was not decided by the policy", i);
      granted += allowed ? 1 : 0;
    }
    session.mark_verified();
    session.report("granted", granted);
    report_flagged(session, answers);
  }

  size_t attributes_;
  size_t requests_;
  double failure_;
  KeyParameters parameters_;
  EvaluationPlan hardest_;
  InputLayout layout_;
  Integers secrets_;  // the policy's bits, and then what the file's key comes from
  Content content_ = Content(kFileBytes);
  Content sealed_ = Content(kFileBytes + kTagBytes);
  std::vector<Tags> users_;
};

}  // namespace

Task file_system_task() {
  return {
      .name = "hss.file-system",
      .summary = "Two servers disclose a file's key to users who meet an encrypted policy",
      .security = security_model("Users' attributes are public, and taken on trust"),
      .parties = 2,
      .other_roles = {"owner", "user"},
      .metrics = {{"seconds_per_request", "s", Metric::Combine::kMax, "On a server, with tables"},
                  {"granted", "count", Metric::Combine::kMax, "Requests that opened the file"},
                  flagged_metric("Requests")},
      .make_job = job_of<FileSystemJob, FileSystemOptions>};
}

}  // namespace reprise::hss
