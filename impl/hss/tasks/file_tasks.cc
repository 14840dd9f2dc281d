// The roles one at a time, on files. Without files, each task makes up what comes before it, times
// its own step, and runs the rest to check the answers.
#include "hss/scheme/messages.h"
#include "hss/scheme/two_party.h"
#include "hss/tasks/common.h"
#include "hss/tasks/evaluation.h"
#include "hss/tasks/tasks.h"
#include "task/line_files.h"

namespace reprise::hss {
namespace {

using Lines = std::vector<Integers>;
using Answers = std::vector<std::optional<Answer>>;

// With --keys, the options of a benchmark's key may only repeat what the real one is.
void check_key(const Options& options, const PublicKey& key) {
  refuse_key_file_as_output(
      options, {kPublicKeyName, kSecretKeyName, spent_pads_file_name(0), spent_pads_file_name(1)});
  const KeyShape asked = shape_of(options);
  const KeyShape& shape = key.parameters.shape();
  const auto check = [&](std::string_view name, size_t given, size_t fallback, size_t real) {
    if (given == fallback || given == real) return;
    fail(Fault::kUsage, "the key in {} was made with another --{}", options.text("keys"), name);
  };
  check("group", options.count("group"), 1536, key.parameters.group().bits());
  check("base", asked.base, KeyShape{}.base, shape.base);
  check("compress", asked.compressed, false, shape.compressed);
  check("leaked-bits", asked.leaked_bits, 0, shape.leaked_bits);
  check("key-protection", asked.hashed, false, shape.hashed);
}

size_t size_of(const std::optional<std::filesystem::path>& path) {
  std::error_code missing;
  const size_t size = path ? std::filesystem::file_size(*path, missing) : 0;
  return missing ? 0 : size;
}

void check_file_size(const InputLayout& layout, const KeyParameters& parameters, size_t lines) {
  if (lines * layout.bytes(parameters) > kLargestFile - kKiB) {
    fail(Fault::kUsage, "the ciphertexts of {} lines would exceed {} MiB; split the input", lines,
         kLargestFile / kMiB);
  }
}

CiphertextFile encrypt_lines(Encryptor encryptor, const KeyParameters& parameters,
                             const InputLayout& layout, size_t lines,
                             const std::function<Integers(size_t)>& values_of) {
  BinaryWriter body;
  for (size_t i = 0; i < lines; ++i) {
    put(body, parameters, encrypt_inputs(encryptor, layout.inputs, layout.shorts, values_of(i)));
  }
  return {layout, lines, body.data()};
}

Answers decode_lines(Session& session, const Program& program, const ShareFile& a,
                     const ShareFile& b) {
  const bool swapped = a.label.party == 1;
  Answers answers;
  for (size_t i = 0; i < a.lines.size(); ++i) {
    answers.push_back(
        decode(*a.group, program, (swapped ? b : a).lines[i], (swapped ? a : b).lines[i]));
  }
  report_flagged(session, answers);
  return answers;
}

void report_sizes(Session& session, const KeyParameters& parameters, const CiphertextFile& file) {
  const auto& shorts = file.layout.shorts;
  const bool all_short = std::find(shorts.begin(), shorts.end(), false) == shorts.end();
  const InputLayout one({Input{}}, {all_short}, file.layout.from_secret_key);
  session.report("ciphertext_bytes", static_cast<double>(one.bytes(parameters)));
  session.report("bytes_per_line", static_cast<double>(file.layout.bytes(parameters)));
}

// The whole chain in one process, on random inputs, with one step on the clock.
class Rehearsal {
 public:
  Rehearsal(const Options& options, Program program)
      : options_(options),
        parameters_(typical_parameters(group_of(options), shape_of(options))),
        pads_(options.count("pads")),
        lines_(options.declares("count") ? options.count("count") : 4),
        layout_(program, options.declares("encryption") && uses_secret_key(options)),
        program_(std::move(program)) {
    check_pads(parameters_.shape(), pads_);
    check_file_size(layout_, parameters_, lines_);
    evaluation_for(parameters_);
  }

  size_t memory_bytes(size_t threads) const {
    const Evaluation evaluation = evaluation_for(parameters_);
    return key_memory_bytes(parameters_, pads_) +
           (lines_ + threads) * layout_.memory_bytes(parameters_) +
           threads *
               ShareEvaluator::memory_bytes(parameters_, evaluation.plan, evaluation.settings);
  }

  void run(Session& session, const std::string& timed_step) const {
    std::optional<Keys> keys;
    step(session, "keygen", timed_step, [&] {
      keys = generate_keys(parameters_.group(), parameters_.shape(), pads_, session.isa());
    });
    try_out(session, keys->evaluation, &keys->secret, timed_step);
  }

  // With no timed step, this stays within the caller's phase.
  void try_out(Session& session, const std::array<EvaluationKey, 2>& keys, const SecretKey* secret,
               const std::string& timed_step) const {
    const PublicKey& public_key = keys[0].public_key;
    const KeyParameters& parameters = public_key.parameters;
    Prg prg(random_seed(), session.isa());
    Lines values(lines_);
    for (Integers& line : values) line = random_inputs(prg, program_.inputs);

    std::optional<CiphertextFile> ciphertexts;
    step(session, "encrypt", timed_step, [&] {
      ciphertexts = encrypt_lines(layout_.from_secret_key ? Encryptor(*secret, session.isa())
                                                          : Encryptor(public_key, session.isa()),
                                  parameters, layout_, lines_, [&](size_t i) { return values[i]; });
    });
    if (timed_step == "encrypt") report_sizes(session, parameters, *ciphertexts);
    const Evaluation evaluation = evaluation_for(parameters);
    if (timed_step == "evaluate") {
      session.report("pattern", static_cast<double>(evaluation.settings.precision.pattern));
    }
    std::vector<ShareFile> shares;
    for (const EvaluationKey& key : keys) {
      const bool is_own = !options_.declares("server") || options_.count("server") == key.server;
      step(session, is_own ? "evaluate" : "other-server", timed_step,
           [&] { shares.push_back(evaluation.run(session, key, *ciphertexts)); });
    }
    Answers answers;
    step(session, "decode", timed_step,
         [&] { answers = decode_lines(session, program_, shares[0], shares[1]); });
    for (size_t i = 0; i < lines_; ++i) check_answer(program_, values[i], answers[i]);
    session.mark_verified();
  }

 private:
  static void step(Session& session, const std::string& name, const std::string& timed_step,
                   const std::function<void()>& work) {
    if (timed_step.empty()) return work();
    name == timed_step ? session.timed(name, work) : session.untimed(name, work);
  }

  Evaluation evaluation_for(const KeyParameters& parameters) const {
    return {options_, program_, parameters, layout_, lines_, pads_};
  }

  Options options_;
  KeyParameters parameters_;
  size_t pads_;
  size_t lines_;
  InputLayout layout_;
  Program program_;
};

class RehearsalJob final : public Job {
 public:
  RehearsalJob(const Options& options, std::string timed_step)
      : rehearsal_(options, program_of(options, false)),
        timed_step_(std::move(timed_step)),
        threads_(options.declares("threads") ? options.count("threads") : 1) {}

  size_t memory_bytes(size_t /*id*/) const override { return rehearsal_.memory_bytes(threads_); }
  size_t threads() const override { return threads_; }
  void run(Session& session) override { rehearsal_.run(session, timed_step_); }

 private:
  Rehearsal rehearsal_;
  std::string timed_step_;
  size_t threads_;
};

class KeygenJob final : public Job {
 public:
  explicit KeygenJob(const Options& options)
      : options_(options),
        parameters_(typical_parameters(group_of(options), shape_of(options))),
        pads_(options.count("pads")) {
    check_pads(parameters_.shape(), pads_);
    if (!options.file("keys")) rehearsal_.emplace(options, example_program());
  }

  net::Terms load(size_t id) override {
    if (rehearsal_) return {{"mode", "benchmark"}};
    std::vector<std::string> names = {share_file_name(id)};
    if (id == 0) names.emplace_back(kPublicKeyName);
    if (options_.count("parties") == 1)
      names.insert(names.end(), {share_file_name(1), kSecretKeyName});
    writer_.emplace(*options_.file("keys"), names, options_.flag("force"));
    return {{"mode", "files"}};
  }

  size_t memory_bytes(size_t /*id*/) const override {
    constexpr size_t kBytesPerTransfer = 400;
    return ot::Transfers::memory_bytes(2, ot::Method::kIknp) +
           parameters_.digits() * parameters_.shape().base * kBytesPerTransfer +
           (rehearsal_ ? rehearsal_->memory_bytes(1) : key_memory_bytes(parameters_, pads_));
  }

  void run(Session& session) override {
    if (session.parties() == 2) return run_together(session);
    if (rehearsal_) return rehearsal_->run(session, "keygen");
    session.timed("keygen", [&] {
      const Keys keys =
          generate_keys(parameters_.group(), parameters_.shape(), pads_, session.isa());
      write_key(*writer_, keys.secret.public_key);
      write_key(*writer_, keys.secret);
      for (const EvaluationKey& key : keys.evaluation) write_key(*writer_, key);
      writer_->commit_alone();
    });
  }

 private:
  void run_together(Session& session) {
    std::optional<EvaluationKey> key;
    std::optional<EvaluationKey> other;
    session.timed("keygen", [&] {
      key = TwoParty(session.mesh(), session.isa())
                .generate_key(parameters_.group(), parameters_.shape(), pads_);
    });
    session.untimed(rehearsal_ ? "check" : "save", [&] {
      if (!rehearsal_) {
        if (session.id() == 0) write_key(*writer_, key->public_key);
        write_key(*writer_, *key);
        writer_->commit(session.mesh());
      } else if (session.id() == 1) {
        send(session.mesh(), {0}, [&](BinaryWriter& out) { put(out, *key); });
      } else {
        receive(session.mesh(), 1, [&](BinaryReader& in) { other = take_evaluation_key(in, 1); });
        rehearsal_->try_out(session, {*key, *other}, nullptr, "");
      }
    });
  }

  Options options_;
  KeyParameters parameters_;
  size_t pads_;
  std::optional<Rehearsal> rehearsal_;
  std::optional<KeySetWriter> writer_;
};

class EncryptJob final : public Job {
 public:
  explicit EncryptJob(const Options& options)
      : options_(options),
        program_(program_of(options, true)),
        layout_(program_, uses_secret_key(options)) {}

  net::Terms load(size_t /*id*/) override {
    if (layout_.from_secret_key) secret_key_ = read_secret_key(*options_.file("keys"));
    public_key_ = secret_key_ ? secret_key_->public_key : read_public_key(*options_.file("keys"));
    check_key(options_, *public_key_);
    files_ = LineFiles::open(options_, table_of(program_.inputs),
                             [&](const TextInput& line) { parse_inputs(line, program_.inputs); });
    check_file_size(layout_, public_key_->parameters, files_->lines());
    return {};
  }

  size_t memory_bytes(size_t /*id*/) const override {
    const KeyParameters& parameters = public_key_->parameters;
    return key_memory_bytes(parameters, 0) +
           (files_->lines() + 1) * layout_.memory_bytes(parameters);
  }

  void run(Session& session) override {
    session.timed("encrypt", [&] {
      const CiphertextFile file =
          encrypt_lines(secret_key_ ? Encryptor(*secret_key_, session.isa())
                                    : Encryptor(*public_key_, session.isa()),
                        public_key_->parameters, layout_, files_->lines(),
                        [&](size_t) { return parse_inputs(files_->next_line(), program_.inputs); });
      file.write(files_->output(), *public_key_, program_);
      files_->output().commit();
      report_sizes(session, public_key_->parameters, file);
    });
  }

 private:
  Options options_;
  Program program_;
  InputLayout layout_;
  std::optional<SecretKey> secret_key_;
  std::optional<PublicKey> public_key_;
  std::unique_ptr<LineFiles> files_;
};

class EvalJob final : public Job {
 public:
  explicit EvalJob(const Options& options)
      : options_(options), program_(program_of(options, true)) {}

  net::Terms load(size_t /*id*/) override {
    key_ = read_evaluation_key(*options_.file("keys"), options_.count("server"));
    check_key(options_, key_->public_key);
    input_ = CiphertextFile::read(*options_.file("input"), key_->public_key, program_);
    evaluation_.emplace(options_, program_, key_->public_key.parameters, input_->layout,
                        input_->lines, key_->pads.size());
    check_unspent(*options_.file("keys"), *key_, evaluation_->pads, input_->lines);
    output_.emplace(*options_.file("output"), OutputFile::Access::kOwnerOnly);
    return {};
  }

  size_t threads() const override { return options_.count("threads"); }

  size_t memory_bytes(size_t /*id*/) const override {
    const KeyParameters& parameters = key_->public_key.parameters;
    const size_t answer_bytes = program_.outputs.size() * 4 * parameters.group().bytes();
    return key_memory_bytes(parameters, key_->pads.size()) + 3 * input_->body.size() +
           input_->lines * answer_bytes +
           threads() *
               (input_->layout.memory_bytes(parameters) +
                ShareEvaluator::memory_bytes(parameters, evaluation_->plan, evaluation_->settings));
  }

  void run(Session& session) override {
    if (evaluation_->plan.method == Conversion::kMasked) {
      const size_t next =
          spend_pads(*options_.file("keys"), *key_, evaluation_->pads, input_->lines);
      session.report("next_free_pad", static_cast<double>(next));
    }
    session.timed("evaluate", [&] {
      evaluation_->run(session, *key_, *input_).write(*output_, program_);
      output_->commit();
    });
    session.report("pattern", static_cast<double>(evaluation_->settings.precision.pattern));
  }

 private:
  Options options_;
  Program program_;
  std::optional<EvaluationKey> key_;
  std::optional<CiphertextFile> input_;
  std::optional<Evaluation> evaluation_;
  std::optional<OutputFile> output_;
};

class DecodeJob final : public Job {
 public:
  explicit DecodeJob(const Options& options)
      : options_(options), program_(program_of(options, true)) {}

  net::Terms load(size_t /*id*/) override {
    const std::array paths = {*options_.file("share0"), *options_.file("share1")};
    for (const auto& path : paths) shares_.push_back(ShareFile::read(path, program_));
    check_together(shares_[0], shares_[1], paths[0].string(), paths[1].string());
    if (const auto keys = options_.file("keys")) {
      const PublicKey key = read_public_key(*keys);
      check_key(options_, key);
      if (key_set_of(key) != shares_[0].label.key_set) {
        fail(Fault::kUsage, "{} is of another key than {}", paths[0].string(), keys->string());
      }
    }
    output_.emplace(*options_.file("output"));
    return {};
  }

  size_t memory_bytes(size_t /*id*/) const override {
    constexpr size_t kBytesPerStoredByte = 256;  // a share of a bit becomes a big integer
    return kMiB + kBytesPerStoredByte * size_of(options_.file("share0"));
  }

  void run(Session& session) override {
    session.timed("decode", [&] {
      for (const auto& answer : decode_lines(session, program_, shares_[0], shares_[1])) {
        output_->write(to_line(program_, answer));
      }
      output_->commit();
    });
  }

 private:
  Options options_;
  Program program_;
  std::vector<ShareFile> shares_;
  std::optional<OutputFile> output_;
};

template <class OnFiles>
auto job_or_rehearsal(const std::vector<std::string>& files, const std::string& step) {
  return [=](const Options& options) -> std::unique_ptr<Job> {
    if (has_files(options, files)) return std::make_unique<OnFiles>(options);
    if (options.file("keys")) fail(Fault::kUsage, "--keys needs --{}", files.front());
    return std::make_unique<RehearsalJob>(options, step);
  };
}

std::vector<Option> for_a_benchmark(std::vector<Option> options) {
  for (Option& option : options) option.help = "For a benchmark. " + option.help;
  return options;
}

}  // namespace

std::vector<Task> file_tasks() {
  const Option pads =
      Option::integer("pads", 0, 0, kMostPads, "Leakage-absorbing pads, for base 2");
  const Option keys = Option::input_file("keys", "party", "The folder that hss.keygen wrote");
  const std::vector<Option> made_up = for_a_benchmark(
      joined({key_options(), {pads, Option::integer("count", 8, 1, 100'000, "Lines of inputs")}}));
  const Metric flagged = flagged_metric("Lines");
  return {
      {.name = "hss.keygen",
       .summary = "Keys for homomorphic secret sharing, from a client or from the two servers",
       .security = security_model("With --parties 2, nobody learns the secret key"),
       .most_parties = 2,
       .options =
           joined({key_options(),
                   {pads, Option::integer("parties", 1, 1, 2, "1: a client; 2: the servers"),
                    Option::output_file("keys", "party", "The folder to write"), force_option()}}),
       .metrics = {flagged},
       .make_job = job_of<KeygenJob>},
      {.name = "hss.encrypt",
       .summary = "Encrypts a program's inputs, for both servers",
       .security = security_model(),
       .options = joined({program_options(),
                          {keys, encryption_option(false),
                           Option::input_file("input", "party", "A line of values for each run"),
                           Option::output_file("output", "party", "The ciphertexts")},
                          made_up}),
       .metrics = {{"ciphertext_bytes", "B", Metric::Combine::kMax, "Of one input"},
                   {"bytes_per_line", "B", Metric::Combine::kMax, "Of all inputs, short ones too"},
                   flagged},
       .make_job = job_or_rehearsal<EncryptJob>({"keys", "input", "output"}, "encrypt")},
      {.name = "hss.eval",
       .summary = "One server's shares of a program's outputs",
       .security = security_model(),
       .options =
           joined({program_options(),
                   {keys, Option::integer("server", 0, 0, 1, "Which server this is").required(),
                    Option::input_file("input", "party", "What hss.encrypt wrote"),
                    Option::output_file("output", "party", "This server's shares"),
                    Option::integer("pad", 0, 0, kMostPads - 1, "The pad that masks every line"),
                    Option::integer("pads-from", 0, 0, kMostPads,
                                    "Or a pad for each line, from this one on")
                        .optional(),
                    Option::text("nonce", "", "With another, other lines fail")},
                   evaluation_options(),
                   made_up,
                   for_a_benchmark({encryption_option(false)})}),
       .metrics = {pattern_metric(),
                   flagged,
                   {"next_free_pad", "", Metric::Combine::kMax,
                    "The first after all that are spent"}},
       .make_job = job_or_rehearsal<EvalJob>({"keys", "input", "output"}, "evaluate")},
      {.name = "hss.decode",
       .summary = "A program's outputs, from the shares of both servers",
       .security = security_model(),
       .options = joined({program_options(),
                          {Option::input_file("share0", "party", "What server 0 wrote"),
                           Option::input_file("share1", "party", "What server 1 wrote"),
                           Option::input_file("keys", "party", "Refuse shares of another key"),
                           Option::output_file("output", "party", "The outputs, or fail")},
                          made_up}),
       .metrics = {flagged},
       .make_job = job_or_rehearsal<DecodeJob>({"share0", "share1", "output"}, "decode")},
  };
}

}  // namespace reprise::hss
