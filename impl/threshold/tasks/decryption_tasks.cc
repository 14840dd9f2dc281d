// Two things to do with decrypted shares: open them, or compute on and open only the outcome.
#include <fmt/ranges.h>

#include <algorithm>

#include "threshold/tally.h"
#include "threshold/tasks/key_holder.h"
#include "threshold/tasks/oracles.h"
#include "threshold/tasks/tasks.h"

namespace reprise::threshold {
namespace {

size_t count_option(const Options& options, int64_t fallback) {
  return options.integer("count", fallback, 1, 1'000'000'000, "Plaintexts in a benchmark");
}

struct ElGamalDecryptOptions : Options {
  KeyHolderOptions holder{*this, "The points c and d on each line, in SEC1 hex",
                          "Each line's plaintext, in decimal"};
  std::string variant = variant_option(*this);
  size_t bits = bits_option(*this, 10, "Plaintexts are below 2^bits");
  size_t count = count_option(*this, 1);
};

struct LweDecryptOptions : Options {
  KeyHolderOptions holder{*this, "A JSON object with u and v on each line",
                          "Each line's 2,048 plaintexts, in decimal"};
  std::string variant = "paper";
  size_t bits = bits_option(*this, kMostPlaintextBits,
                            "Plaintexts are modulo 2^bits; with --keys, as the key says");
  size_t count = count_option(*this, Lwe::kDegree);
};

template <class Threshold>
class DecryptJob final : public Job {
 public:
  template <class Fields>
  explicit DecryptJob(const Fields& options)
      : holder_(options.holder, options.variant, options.bits),
        input_(options.holder.input.value_or("")),
        count_(options.count) {}

  net::Terms load(size_t id) override {
    net::Terms terms = holder_.load(id, false);
    if (holder_.files()) count_ = holder_.files()->plaintexts();
    return terms;
  }

  size_t memory_bytes(size_t /*id*/) const override { return holder_.memory_bytes(count_); }

  void run(Session& session) override {
    holder_.start(session, count_);
    for (size_t done = 0; done < count_;) {
      Batch batch;
      session.untimed("input", [&] { batch = next_batch(count_ - done); });
      const auto shares =
          holder_.decrypt(session, batch.rows, [&](size_t place) { return name_of(batch, place); });
      std::vector<uint64_t> plaintexts;
      session.timed("open", [&] { plaintexts = low_words(holder_.mpc().open(shares)); });
      if (holder_.files()) {
        write(batch, plaintexts);
      } else {
        submit_answer(plaintexts);
        expect_answer(plaintexts == batch.expected, "a plaintext is not the one encrypted");
      }
      done += plaintexts.size();
    }
    holder_.files() ? holder_.files()->output().commit() : session.mark_verified();
    session.report("ciphertext_bytes", Threshold::kCiphertextBytes);
    session.report("plaintexts_per_second",
                   static_cast<double>(count_) / session.timed_cost().seconds);
  }

 private:
  struct Batch {
    std::vector<typename Threshold::Row> rows;
    std::vector<size_t> line_numbers;  // for each plaintext of a file
    std::vector<uint64_t> expected;    // for each of a benchmark
  };

  Batch next_batch(size_t left) {
    Batch batch;
    for (size_t size = 0; size < std::min(left, Threshold::kBatch);
         size += batch.rows.back().size()) {
      if (auto* files = holder_.files()) {
        batch.rows.push_back(files->next());
        batch.line_numbers.resize(size + batch.rows.back().size(), files->line_number());
      } else {
        const std::vector<uint64_t> plaintexts =
            random_plaintexts(holder_.common_stream(),
                              std::min(left, Threshold::kPlaintextsPerCiphertext), holder_.bits());
        batch.rows.push_back(holder_.encrypt(plaintexts));
        batch.expected.insert(batch.expected.end(), plaintexts.begin(), plaintexts.end());
      }
    }
    return batch;
  }

  std::string name_of(const Batch& batch, size_t place) const {
    if (batch.line_numbers.empty()) return "a plaintext";
    return fmt::format("{}, line {}: a plaintext", input_.string(), batch.line_numbers[place]);
  }

  void write(const Batch& batch, std::span<const uint64_t> plaintexts) {
    for (const auto& row : batch.rows) {
      holder_.files()->output().write(
          fmt::format("{}\n", fmt::join(plaintexts.first(row.size()), " ")));
      plaintexts = plaintexts.subspan(row.size());
    }
  }

  KeyHolder<Threshold> holder_;
  std::filesystem::path input_;
  size_t count_;
};

// What a tally shows: the winner's place, or the totals that pass.
using Outcome = std::vector<std::optional<uint64_t>>;

std::string line_of(const Outcome& outcome) {
  std::string line;
  for (const auto& shown : outcome) line += (shown ? std::to_string(*shown) : "-") + ' ';
  line.back() = '\n';
  return line;
}

struct TallyOptions : Options {
  KeyHolderOptions holder{*this, "One encrypted ballot on each line",
                          "One line: the winner, or the totals with - for those not shown"};
  Scheme scheme = choice<Scheme>("scheme", {{"elgamal", Scheme::kElGamal}, {"lwe", Scheme::kLwe}},
                                 "With --keys, that of the key");
  std::string variant = variant_option(*this);
  size_t bits = bits_option(*this, 10, "Totals are below 2^bits; a Ring-LWE key fixes this");
  bool shows_winner = choice<bool>("reveal", {{"winner", true}, {"total", false}},
                                   "The winner's place from 0, or each total above --threshold");
  size_t threshold = integer("threshold", 0, 0, UINT32_MAX, "What a total must exceed");
  size_t candidates = integer("candidates", 0, 0, Lwe::kDegree,
                              "A ballot's first so many count. 0: all, or 4 in a benchmark");
  size_t ballots = integer("ballots", 100, 1, 1'000'000'000, "Ballots in a benchmark");
};

template <class Threshold>
class TallyJob final : public Job {
 public:
  explicit TallyJob(const TallyOptions& options)
      : holder_(options.holder, options.variant, options.bits),
        shows_winner_(options.shows_winner),
        threshold_(options.threshold),
        candidates_(options.candidates),
        ballots_(options.ballots) {}

  net::Terms load(size_t id) override {
    net::Terms terms = holder_.load(id, true);
    const auto* files = holder_.files();
    const size_t width = files ? files->width() : Threshold::kWidestRow;
    if (candidates_ == 0) candidates_ = files ? width : kBenchmarkCandidates;
    if (candidates_ > width) {
      fail(Fault::kUsage, "--candidates is {}, but a ballot holds {}", candidates_, width);
    }
    if (shows_winner_ && threshold_ != 0) fail(Fault::kUsage, "--threshold needs --reveal total");
    if (files) {
      ballots_ = files->lines();
    } else if (ballots_ >> holder_.bits() != 0) {
      fail(Fault::kUsage, "a total of {} --ballots does not fit --bits {}", ballots_,
           holder_.bits());
    }
    check_addends<Threshold>(ballots_, holder_.bits());
    return terms;
  }

  size_t memory_bytes(size_t /*id*/) const override { return holder_.memory_bytes(candidates_); }

  void run(Session& session) override {
    holder_.start(session, candidates_);
    const Row sum = sum_ballots(session);
    const auto totals = holder_.decrypt(session, {&sum, 1}, [](size_t place) {
      return fmt::format("the total of candidate {}", place);
    });
    Outcome outcome;
    session.timed("reveal", [&] {
      const size_t width = std::max<size_t>(holder_.bits(), std::bit_width(threshold_));
      outcome = shows_winner_ ? Outcome{open_winner(holder_.mpc(), totals, width)}
                              : open_totals_above(holder_.mpc(), totals, threshold_, width);
    });
    if (auto* files = holder_.files()) {
      files->output().write(line_of(outcome));
      return files->output().commit();
    }
    if (outcome[0]) submit_answer(std::span(&*outcome[0], 1));
    expect_answer(outcome == expected_outcome(), "the tally is not that of the plain votes");
    session.mark_verified();
  }

 private:
  using Row = typename Threshold::Row;
  static constexpr size_t kBenchmarkCandidates = 4;
  static constexpr size_t kBallotsPerSegment = 64;

  Row sum_ballots(Session& session) {
    std::optional<Row> sum;
    for (size_t done = 0; done < ballots_; done += kBallotsPerSegment) {
      std::vector<Row> ballots(std::min(kBallotsPerSegment, ballots_ - done));
      session.untimed("input", [&] {
        for (Row& ballot : ballots) ballot = holder_.files() ? holder_.files()->next() : vote();
      });
      session.timed("sum", [&] {
        for (Row& ballot : ballots) {
          ballot.resize(candidates_);
          sum ? Threshold::add(*sum, ballot) : void(sum = ballot);
        }
      });
    }
    return *sum;
  }

  Row vote() {
    const size_t choice = random_plaintexts(holder_.common_stream(), 1, 32).front() % candidates_;
    std::vector<uint64_t> ballot(candidates_);
    ballot[choice] = 1;
    votes_.resize(candidates_);
    ++votes_[choice];
    return holder_.encrypt(ballot);
  }

  Outcome expected_outcome() const {
    if (shows_winner_) return {std::max_element(votes_.begin(), votes_.end()) - votes_.begin()};
    Outcome outcome(votes_.size());
    for (size_t i = 0; i < votes_.size(); ++i) {
      if (votes_[i] > threshold_) outcome[i] = votes_[i];
    }
    return outcome;
  }

  KeyHolder<Threshold> holder_;
  bool shows_winner_;
  uint64_t threshold_;
  size_t candidates_;
  size_t ballots_;
  std::vector<uint64_t> votes_;  // of a benchmark
};

std::unique_ptr<Job> make_tally_job(const TallyOptions& options) {
  if (options.scheme == Scheme::kElGamal) return elgamal_job<TallyJob>(options);
  if (options.variant != "paper") fail(Fault::kUsage, "Ring-LWE has only --variant paper");
  return job_of<TallyJob<ThresholdLwe>>(options);
}

}  // namespace

std::vector<Task> decryption_tasks() {
  const std::vector<Metric> metrics = {
      ciphertext_bytes_metric(),
      {"plaintexts_per_second", "1/s", Metric::Combine::kMin, "Plaintexts decrypted per second"}};
  const std::string security = committee_security(
      "The schemes are CPA-secure only: a crafted ciphertext can give away another plaintext or "
      "the key, so decrypt only those of trusted senders.");
  const auto implied_by_keys = [](std::optional<Scheme> scheme) {
    return [scheme](const GivenOptions& given) { return options_of_keys(given, scheme); };
  };
  return {
      {.name = "threshold.elgamal-decrypt",
       .summary = "Decrypts ElGamal ciphertexts into shares, then opens those",
       .security = security,
       .metrics = metrics,
       .make_job = elgamal_job<DecryptJob, ElGamalDecryptOptions>,
       .implied_options = implied_by_keys(Scheme::kElGamal)},
      {.name = "threshold.lwe-decrypt",
       .summary = "Decrypts Ring-LWE ciphertexts into shares, then opens those",
       .security = security,
       .metrics = metrics,
       .make_job = job_of<DecryptJob<ThresholdLwe>, LweDecryptOptions>,
       .implied_options = implied_by_keys(Scheme::kLwe)},
      {.name = "threshold.tally",
       .summary = "Sums encrypted ballots, and reveals only the winner or the totals that pass",
       .security = security,
       .make_job = make_tally_job,
       .implied_options = implied_by_keys(std::nullopt)},
  };
}

}  // namespace reprise::threshold
