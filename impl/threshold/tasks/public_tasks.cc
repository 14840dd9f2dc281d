// Encryption and addition: one role, and no secret key.
#include <fmt/format.h>

#include "threshold/tasks/committee.h"
#include "threshold/tasks/key_folder.h"
#include "threshold/tasks/oracles.h"
#include "threshold/tasks/row_files.h"
#include "threshold/tasks/tasks.h"

namespace reprise::threshold {
namespace {

constexpr size_t kMemoryBytes = 32 * kMiB;

template <class Public>
typename Public::PublicKey public_key_at(std::filesystem::path path) {
  std::error_code unreadable;
  if (is_directory(path, unreadable)) path /= public_file_name(kSchemeOf<Public>);
  typename Public::PublicKey key;
  read_public_key(path, key);
  return key;
}

void submit_row(ElGamal::Row& row) { submit_answer(std::span(&row.front().d, 1)); }
void submit_row(Lwe::Row& row) { submit_answer(row.v); }

template <class Public>
FileOption public_key_option(const Options& options) {
  return options.input_file("keys", "public",
                            public_file_name(kSchemeOf<Public>) + ", or its folder");
}

size_t ciphertext_count_option(const Options& options) {
  return options.integer("count", 100, 1, 1'000'000'000, "Ciphertexts in a benchmark");
}

template <class Public>
struct EncryptOptions : Options {
  // A Ring-LWE key has its own.
  size_t bits =
      std::is_same_v<Public, Lwe>
          ? 0
          : bits_option(*this, kMostPlaintextBits, "Refuse a plaintext of more bits than this");
  FileOption keys = public_key_option<Public>(*this);
  FileOption input = input_file(
      "input", "party", fmt::format("Up to {} decimal plaintexts a line", Public::kWidestRow));
  FileOption output = output_file("output", "public", "Each line, encrypted");
  size_t count = ciphertext_count_option(*this);
};

template <class Public>
struct AddOptions : Options {
  FileOption keys = public_key_option<Public>(*this);
  FileOption input = input_file("input", "public", "Lines of ciphertexts");
  FileOption output = output_file("output", "public", "One line: the sum of all lines");
  size_t count = ciphertext_count_option(*this);
};

template <class Public>
class EncryptJob final : public Job {
 public:
  explicit EncryptJob(EncryptOptions<Public> options) : options_(std::move(options)) {}

  net::Terms load(size_t /*id*/) override {
    if (!runs_on_files({options_.keys, options_.input, options_.output})) return {};
    protect_key_files(options_.output, options_.keys);
    key_ = public_key_at<Public>(*options_.keys);
    files_ = LineFiles::open(options_.input, options_.output, {TextFormat::Kind::kOpenTable},
                             [&](const TextInput& line) { plaintexts_on(line); });
    return {};
  }

  size_t memory_bytes(size_t /*id*/) const override { return kMemoryBytes; }

  void run(Session& session) override {
    Prg& prg = session.prg();
    files_ ? encrypt_file(session, prg) : benchmark(session, prg);
    session.report("ciphertext_bytes", Public::kCiphertextBytes);
  }

 private:
  size_t bits() const {
    if constexpr (std::is_same_v<Public, Lwe>) {
      return key_.bits;
    } else {
      return options_.bits;
    }
  }

  Values<uint64_t> plaintexts_on(const TextInput& line) const {
    if (line.fields().size() > Public::kWidestRow) {
      line.refuse("a line holds at most {} plaintexts, and this has {}", Public::kWidestRow,
                  line.fields().size());
    }
    Values<uint64_t> plaintexts;
    for (const std::string_view field : line.fields()) {
      const std::optional<uint64_t> plaintext = parse_unsigned(field);
      if (!plaintext || *plaintext >> bits() != 0) {
        line.refuse("field {} is not a decimal number from 0 to {} ({} bits)",
                    plaintexts.size() + 1, (uint64_t{1} << bits()) - 1, bits());
      }
      plaintexts.push_back(*plaintext);
    }
    return plaintexts;
  }

  void encrypt_file(Session& session, Prg& prg) {
    for (size_t line = 0; line < files_->lines(); ++line) {
      const Values<uint64_t> plaintexts = plaintexts_on(files_->next_line());
      typename Public::Row row;
      session.timed("encrypt", [&] { row = Public::encrypt(key_, plaintexts, prg); });
      files_->output().write(text_of(row));
    }
    files_->output().commit();
  }

  void benchmark(Session& session, Prg& prg) {
    const auto key = ClearKey<Public>::generate(kMostPlaintextBits, prg);
    key_ = key.public_key;
    for (size_t done = 0; done < options_.count; ++done) {
      const auto plaintexts = random_plaintexts(prg, Public::kPlaintextsPerCiphertext, bits());
      typename Public::Row row;
      session.timed("encrypt", [&] { row = Public::encrypt(key_, plaintexts, prg); });
      submit_row(row);
      expect_answer(key.decrypts(row, plaintexts), "a ciphertext does not hold its plaintext");
    }
    session.mark_verified();
  }

  EncryptOptions<Public> options_;
  typename Public::PublicKey key_;
  std::unique_ptr<LineFiles> files_;
};

template <class Public>
class AddJob final : public Job {
 public:
  explicit AddJob(AddOptions<Public> options) : options_(std::move(options)) {}

  net::Terms load(size_t /*id*/) override {
    // The key tells only how much noise a sum may have. Without it, the least is assumed.
    size_t bits = kMostPlaintextBits;
    if (options_.keys && runs_on_files({options_.keys, options_.input, options_.output})) {
      [[maybe_unused]] const auto key = public_key_at<Public>(*options_.keys);
      if constexpr (std::is_same_v<Public, Lwe>) bits = key.bits;
    }
    protect_key_files(options_.output, options_.keys);
    if (options_.input || options_.output) files_.emplace(options_.input, options_.output, true);
    check_addends<Public>(count(), bits);
    return {};
  }

  size_t memory_bytes(size_t /*id*/) const override { return kMemoryBytes; }

  void run(Session& session) override {
    if (!files_) return benchmark(session);
    files_->output().write(text_of(sum(session, [&] { return files_->next(); })));
    files_->output().commit();
  }

 private:
  using Row = typename Public::Row;

  size_t count() const { return files_ ? files_->lines() : options_.count; }

  Row sum(Session& session, const std::function<Row()>& next) const {
    Row total;
    for (size_t done = 0; done < count(); ++done) {
      const Row addend = next();
      session.timed("add", [&] { done == 0 ? void(total = addend) : Public::add(total, addend); });
    }
    return total;
  }

  void benchmark(Session& session) const {
    Prg& prg = session.prg();
    const auto key = ClearKey<Public>::generate(kMostPlaintextBits, prg);
    const size_t bits = kMostPlaintextBits - std::bit_width(count());
    std::vector<uint64_t> totals(Public::kPlaintextsPerCiphertext);
    Row total = sum(session, [&] {
      const std::vector<uint64_t> plaintexts = random_plaintexts(prg, totals.size(), bits);
      for (size_t i = 0; i < totals.size(); ++i) totals[i] += plaintexts[i];
      return Public::encrypt(key.public_key, plaintexts, prg);
    });
    submit_row(total);
    expect_answer(key.decrypts(total, totals), "the sum does not hold the plaintexts' sum");
    session.mark_verified();
  }

  AddOptions<Public> options_;
  std::optional<RowFiles<Public>> files_;
};

constexpr const char* kPublicSecurity =
    "Needs no secret key. The scheme is CPA-secure only, and anyone can alter a sum.";

template <class Public>
Task encrypt_task(const char* name, const char* summary) {
  return {.name = name,
          .summary = summary,
          .security = kPublicSecurity,
          .metrics = {ciphertext_bytes_metric()},
          .make_job = job_of<EncryptJob<Public>, EncryptOptions<Public>>};
}

template <class Public>
Task add_task(const char* name, const char* summary) {
  return {.name = name,
          .summary = summary,
          .security = kPublicSecurity,
          .make_job = job_of<AddJob<Public>, AddOptions<Public>>};
}

}  // namespace

std::vector<Task> public_tasks() {
  return {
      encrypt_task<ElGamal>("threshold.elgamal-encrypt",
                            "Encrypts numbers under an ElGamal public key"),
      encrypt_task<Lwe>("threshold.lwe-encrypt", "Encrypts numbers under a Ring-LWE public key"),
      add_task<ElGamal>("threshold.elgamal-add", "Sums ElGamal ciphertexts"),
      add_task<Lwe>("threshold.lwe-add", "Sums Ring-LWE ciphertexts")};
}

}  // namespace reprise::threshold
