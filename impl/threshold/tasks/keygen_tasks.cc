#include "threshold/tasks/key_folder.h"
#include "threshold/tasks/oracles.h"
#include "threshold/tasks/task_parts.h"
#include "threshold/tasks/tasks.h"

namespace reprise::threshold {
namespace {

template <class Threshold>
class KeygenJob final : public Job {
 public:
  explicit KeygenJob(Options options) : options_(std::move(options)) {}

  net::Terms load(size_t id) override {
    const auto folder = options_.file("keys");
    if (folder) {
      // Each party writes the public key, since each may have a host of its own.
      writer_.emplace(*folder, std::vector{share_file_name(id), public_file_name(kScheme)},
                      options_.flag("force"));
    }
    // A benchmark opens the key, so nobody may store it.
    return {{"mode", folder ? "keys" : "benchmark"}};
  }

  size_t memory_bytes(size_t /*id*/) const override {
    return ShamirMpc<Field>::memory_bytes(options_.count("parties"));
  }

  void run(Session& session) override {
    const size_t bits = kScheme == Scheme::kLwe ? options_.count("bits") : 0;
    std::optional<ShamirMpc<Field>> mpc;
    typename Threshold::Key key;
    session.timed("keygen", [&] {
      mpc.emplace(session.mesh(), session.isa());
      key = Threshold::generate_key(*mpc, bits);
    });
    session.untimed("output", [&] {
      if (writer_) return store(session, key, bits);
      expect_answer(ClearKey<Public>::of(key.public_key, mpc->open(key.secret)).is_consistent(),
                    "the public key does not belong to the shared secret");
      session.mark_verified();
    });
  }

 private:
  using Field = typename Threshold::Field;
  using Public = typename Threshold::Public;
  static constexpr Scheme kScheme = kSchemeOf<Public>;

  void store(Session& session, const typename Threshold::Key& key, size_t bits) {
    const KeyLabel label{key_set_of(key.public_key), static_cast<uint32_t>(session.id()),
                         static_cast<uint32_t>(session.parties())};
    write_share(*writer_, kScheme, {label, variant_of(options_), bits, encode(key.secret)});
    writer_->draft(public_file_name(kScheme), OutputFile::Access::kShared)
        .write(text_of(key.public_key));
    writer_->commit(session.mesh());
  }

  Options options_;
  std::optional<KeySetWriter> writer_;
};

Task keygen_task(Task task, Scheme scheme) {
  task.options.push_back(Option::output_file(
      "keys", "party", "The folder for " + public_file_name(scheme) + " and party-I.share"));
  task.options.push_back(force_option());
  return with_committee(std::move(task));
}

}  // namespace

std::vector<Task> keygen_tasks() {
  return {keygen_task({.name = "threshold.elgamal-keygen",
                       .summary = "Makes a shared key for additive ElGamal on secp256k1",
                       .options = {variant_option()},
                       .metrics = {},
                       .make_job = elgamal_job<KeygenJob>},
                      Scheme::kElGamal),
          keygen_task({.name = "threshold.lwe-keygen",
                       .summary = "Makes a shared key for Ring-LWE encryption",
                       .options = {bits_option(kMostPlaintextBits, "Plaintexts are modulo 2^bits")},
                       .metrics = {},
                       .make_job = job_of<KeygenJob<ThresholdLwe>>},
                      Scheme::kLwe)};
}

}  // namespace reprise::threshold
