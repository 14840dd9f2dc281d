// Section 5.2.3: private information retrieval. A public formula relates the client's secret bits
// to a record's attributes, and each server sends one short answer for the whole database.
#include <cmath>

#include "core/hex.h"
#include "hss/apps/matching.h"
#include "hss/apps/sketch.h"
#include "hss/rms/formula.h"
#include "hss/scheme/messages.h"
#include "hss/tasks/answers.h"
#include "hss/tasks/key_options.h"
#include "hss/tasks/lines.h"
#include "hss/tasks/outsourcing.h"
#include "hss/tasks/server_options.h"
#include "hss/tasks/tasks.h"
#include "task/key_set.h"

namespace reprise::hss {
namespace {

// A byte for each attribute, and then the content. The attributes come along so that the client
// can drop the records that only a flag selected.
using Entry = std::vector<uint8_t>;

constexpr size_t kMostRecords = 100'000;
constexpr size_t kLongestContent = 1024;
constexpr size_t kDrawsPerLevel = 3;

struct RetrievalOptions : Options {
  std::string formula = text("formula", "(a ^ A) & (b ^ B) & (c ^ C) & (d ^ D) & (e ^ E) & (f ^ F)",
                             "Over secret bits, and attributes that start with a capital");
  bool bounded = choice<bool>("matches", {{"bounded", true}, {"unknown", false}},
                              "Beyond --bound, retrieve nothing or a sample of the matches");
  size_t bound = integer("bound", 16, 1, 1024, "Matches that are all retrieved");
  FileOption database = input_file("database", "party", "Lines of attribute bits and hex content");
  FileOption input = input_file("input", "client", "One line: the secret bits");
  FileOption output = output_file("output", "client", "Each match's number and content");
  size_t records = integer("records", 256, 1, kMostRecords, "Random ones, without --database");
  size_t record_bytes = integer("record-bytes", 64, 1, kLongestContent, "The content of each");
  double failure = failure_option(*this, 0.002, "each record");
  KeyOptions key{*this};
};

class RetrievalJob final : public Job {
 public:
  explicit RetrievalJob(const RetrievalOptions& options)
      : options_(options),
        formula_(options.formula, "--formula"),
        parameters_(options.key.typical()),
        layout_({}, {}, true) {
    for (const std::string& name : formula_.variables()) {
      (std::isupper(name[0]) != 0 ? attributes_ : layout_.inputs).push_back({name});
    }
    if (layout_.inputs.empty()) fail(Fault::kUsage, "--formula has no variable in lower case");
    layout_.shorts.resize(layout_.inputs.size());
    records_ = options_.records;
    entry_bytes_ = attributes_.size() + options_.record_bytes;
  }

  net::Terms load(size_t id) override {
    const bool is_client = id == Outsourcing::kClient;
    const bool on_files = is_client ? runs_on_files({options_.input, options_.output})
                                    : options_.database.has_value();
    net::Terms terms = mode_terms(on_files);
    if (on_files && is_client) {
      query_ = read_only_line(*options_.input, layout_.inputs);
      output_.emplace(*options_.output);
      return terms;
    }
    if (on_files) terms["database"] = name_of_key_set(read_database());
    if (sketch_bytes() > kLongestMessage) fail(Fault::kUsage, "the answer would be too long");
    terms["records"] = std::to_string(records_);
    terms["bytes"] = std::to_string(entry_bytes_);
    return terms;
  }

  size_t memory_bytes(size_t id) const override {
    constexpr size_t kForUnknownDatabase = 256 * kMiB;
    return key_memory_bytes(parameters_, 0) + layout_.memory_bytes(parameters_) +
           4 * (sketch_bytes() + records_ * entry_bytes_) + (output_ ? kForUnknownDatabase : 0) +
           (id == Outsourcing::kClient
                ? records_ * kKiB
                : matching_memory_bytes(parameters_, layout_.inputs.size(), records_));
  }

  void run(Session& session) override {
    records_ = session.announced("records");
    entry_bytes_ = session.announced("bytes");
    if (records_ > kMostRecords || entry_bytes_ - attributes_.size() > kLongestContent ||
        sketch_bytes() > kLongestMessage) {
      fail(Fault::kProtocol, "the database that was announced is too large");
    }
    if (!output_ && database_.empty()) session.untimed("setup", [&] { make_up(session); });
    Outsourcing roles(session);
    roles.deal_keys(parameters_.group(), parameters_.shape(), 0);
    const auto query = roles.submit(layout_, 1, std::vector(roles.is_client() ? 1 : 0, query_));

    allow_for(session, records_ * formula_.variables().size());
    std::vector<Sketch> sketches(sketch_count(), Sketch(capacity(), entry_bytes_));
    session.timed("evaluate", [&] {
      if (roles.is_server()) answer(roles.key(), query[0], sketches, session.prg());
    });
    session.timed("answer", [&] {
      if (roles.is_client()) return recover(session.mesh(), sketches);
      send(session.mesh(), {Outsourcing::kClient}, [&](BinaryWriter& out) {
        for (const Sketch& sketch : sketches) sketch.put(out);
      });
    });
    if (roles.is_client()) {
      output_ ? write_output() : check(session);
      session.report("retrieved", static_cast<double>(found_.size()));
      session.report("complete", complete_ ? 1 : 0);
    } else {
      session.report("records_per_second",
                     static_cast<double>(records_) / session.cost_of("evaluate").seconds);
      session.report("answer_bytes", static_cast<double>(sketch_bytes()));
    }
  }

 private:
  // One server alone flags up to twice as often as both do.
  size_t capacity() const {
    const double flagged = 4 * options_.failure * static_cast<double>(records_);
    const auto room = static_cast<size_t>(flagged + 5 * std::sqrt(flagged) + 3);
    return std::min(options_.bound + room, records_);
  }

  // The first keeps every record. The others keep one in 2, 4, 8, ...
  size_t sketch_count() const {
    return options_.bounded ? 1 : 1 + kDrawsPerLevel * std::bit_width(records_);
  }
  size_t sketch_bytes() const { return sketch_count() * Sketch::bytes(capacity(), entry_bytes_); }

  Formula::Assignment attributes_of(const Entry& entry) const {
    Formula::Assignment values;
    for (size_t i = 0; i < attributes_.size(); ++i) values[attributes_[i].name] = entry[i] != 0;
    return values;
  }

  bool matches(const Entry& entry) const {
    Formula::Assignment values = attributes_of(entry);
    for (size_t i = 0; i < query_.size(); ++i) values[layout_.inputs[i].name] = query_[i] != 0;
    return formula_.holds_for(values);
  }

  Digest read_database() {
    database_.clear();
    BinaryWriter all;
    TextFormat format = table_of(attributes_);
    format.names.emplace_back("content");
    TextInput text(*options_.database, format);
    while (text.next()) {
      if (database_.size() == kMostRecords) text.refuse("more than {} records", kMostRecords);
      std::vector<std::string_view> fields = text.fields();
      const auto digits = hex_digits(fields.back());
      if (!digits || digits->size() % 2 != 0 || digits->size() > 2 * kLongestContent) {
        text.refuse("the last field must be 1 to {} bytes in hexadecimal", kLongestContent);
      }
      fields.pop_back();
      Entry entry;
      for (const Integer& bit : parse_inputs(text, fields, attributes_))
        entry.push_back(bit.get_ui());
      entry.resize(attributes_.size() + digits->size() / 2);
      decode_hex(*digits, MutableBytes(entry).subspan(attributes_.size()));
      if (!database_.empty() && entry.size() != entry_bytes_) {
        text.refuse("the content is not as long as the first record's");
      }
      entry_bytes_ = entry.size();
      all.put_bytes(entry);
      database_.push_back(std::move(entry));
    }
    if (database_.empty()) text.refuse("the file is empty, or has only comments");
    records_ = database_.size();
    return sha256(bytes_of(all.data()));
  }

  void make_up(Session& session) {
    Prg everyone = public_stream(session);
    database_.assign(records_, Entry(entry_bytes_));
    for (Entry& entry : database_) {
      everyone.fill(entry);
      for (size_t i = 0; i < attributes_.size(); ++i) entry[i] &= 1;
    }
    Prg own = session.prg().fork();
    if (session.id() == Outsourcing::kClient) query_ = random_inputs(own, layout_.inputs);
  }

  // A flagged share becomes random, so a failure selects its record instead of losing it.
  void answer(const EvaluationKey& key, const EncryptedInputs& query, std::vector<Sketch>& sketches,
              Prg& prg) const {
    const Isa isa = prg.isa();
    const auto program_of = [&](size_t i) {
      Program program = formula_.compile(attributes_of(database_[i]));
      program.outputs[0].modulus = Sketch::kPrime;
      return program;
    };
    const Matches found = match_records(key, query, records_, program_of, options_.failure, isa);
    Prg own = prg.fork();
    Prg common = derive_stream(key.common_key, query[0].seed.value(), isa);
    for (size_t i = 0; i < records_; ++i) {
      const OutputShare& share = found.shares[i];
      const Integer selected =
          share.flags.empty() ? share.values[0] : random_below(own, Sketch::kPrime);
      const uint64_t weight =
          residue(selected * (1 + random_below(common, Sketch::kPrime - 1)), Sketch::kPrime);
      for (size_t s = 0; s < sketches.size(); ++s) {
        const size_t level = divide_up(s, kDrawsPerLevel);
        if (random_bits(common, level) == 0) sketches[s].add(i, weight, database_[i]);
      }
    }
  }

  void recover(net::Mesh& mesh, std::vector<Sketch>& sketches) {
    for (const size_t server : {0, 1}) {
      receive(mesh, server, [&](BinaryReader& in) {
        for (Sketch& sketch : sketches) sketch.add_from(in);
      });
    }
    for (size_t s = 0; s < sketches.size() && !complete_; ++s) {
      const std::optional<Sketch::Records> selected = sketches[s].recover(records_);
      if (!selected) continue;
      complete_ = s == 0;
      for (const auto& record : *selected) {
        if (matches(record.second)) found_.insert(record);
      }
    }
  }

  void write_output() {
    for (const auto& [position, entry] : found_) {
      output_->write(
          fmt::format("{} {}\n", position + 1, to_hex(Bytes(entry).subspan(attributes_.size()))));
    }
    if (!complete_) output_->write("incomplete\n");
    output_->commit();
  }

  void check(Session& session) {
    for (auto& [position, entry] : found_) submit_answer(entry);
    Sketch::Records expected;
    for (size_t i = 0; i < records_; ++i) {
      if (matches(database_[i])) expected[i] = database_[i];
    }
    const bool right =
        complete_ ? found_ == expected
                  : std::includes(expected.begin(), expected.end(), found_.begin(), found_.end());
    expect_answer(right, "the records differ from a plain search");
    session.mark_verified();
    session.report("matching", static_cast<double>(expected.size()));
  }

  RetrievalOptions options_;
  Formula formula_;
  KeyParameters parameters_;
  InputLayout layout_;
  std::vector<Input> attributes_;
  size_t records_ = 0;
  size_t entry_bytes_ = 0;
  std::vector<Entry> database_;
  Integers query_;
  Sketch::Records found_;
  bool complete_ = false;
  std::optional<OutputFile> output_;
};

}  // namespace

Task retrieval_task() {
  using Combine = Metric::Combine;
  return {
      .name = "hss.pir",
      .summary = "Private information retrieval of the records that satisfy a formula",
      .security = security_model("The client may also get records that do not match"),
      .parties = 2,
      .other_roles = {"client"},
      .metrics = {{"records_per_second", "1/s", Combine::kMin, "Searched by a server"},
                  {"answer_bytes", "B", Combine::kMax, "From a server"},
                  {"retrieved", "count", Combine::kMax, "Matching records that the client got"},
                  {"matching", "count", Combine::kMax, "All that match, in a benchmark"},
                  {"complete", "count", Combine::kMax, "1 if the client knows that it has all"}},
      .make_job = job_of<RetrievalJob, RetrievalOptions>};
}

}  // namespace reprise::hss
