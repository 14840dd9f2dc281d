// Section 5.2.2 and Figure 4: a client learns which new records have all the tags that it wants.
#include "hss/apps/matching.h"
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

constexpr size_t kMostFeedRecords = 100'000;

// A bit for each record, and the flags of the few that have any.
void put_digest(BinaryWriter& out, const std::vector<OutputShare>& shares) {
  std::vector<uint8_t> bits(divide_up(shares.size(), 8));
  Flags flagged;
  for (uint32_t i = 0; i < shares.size(); ++i) {
    bits[i / 8] |= shares[i].values[0].get_ui() << i % 8;
    if (!shares[i].flags.empty()) flagged.push_back(i);
  }
  out.put_bytes(bits);
  put(out, flagged);
  for (const uint32_t record : flagged) put(out, shares[record].flags);
}

std::vector<OutputShare> take_digest(BinaryReader& in, size_t records) {
  const Bytes bits = in.take_bytes(divide_up(records, 8));
  std::vector<OutputShare> shares(records);
  for (size_t i = 0; i < records; ++i) shares[i].values = {bits[i / 8] >> i % 8 & 1};
  for (const uint32_t record : take_flags(in)) {
    if (record >= records) fail(Fault::kUsage, "{} flags a record too many", in.source());
    shares[record].flags = take_flags(in);
  }
  return shares;
}

struct FeedOptions : Options {
  size_t tags = integer("tags", 64, 1, 1024, "Bits of a record, and of the query");
  FileOption feed = input_file("feed", "party", "A line of tag bits for each record");
  FileOption input = input_file("input", "client", "One line: 1 for each tag that is wanted");
  FileOption output = output_file("output", "client", "0, 1 or fail for each record");
  size_t count = integer("count", 20, 1, kMostFeedRecords, "Random records, without --feed");
  size_t multiplications =
      integer("multiplications", 50, 0, 1022, "Non-terminal, for each of those");
  double failure = failure_option(*this, 0.01, "each record");
  KeyOptions key{*this};
};

class FeedJob final : public Job {
 public:
  explicit FeedJob(const FeedOptions& options)
      : options_(options),
        tags_(options.tags),
        parameters_(options.key.typical()),
        program_(subset_program(Tags(tags_))),
        layout_(program_.inputs, Tags(tags_), true) {}

  net::Terms load(size_t id) override {
    const bool on_files = id == Outsourcing::kClient
                              ? runs_on_files({options_.input, options_.output})
                              : options_.feed.has_value();
    net::Terms terms = mode_terms(on_files);
    if (!on_files) {
      if (absent_tags() > tags_)
        fail(Fault::kUsage, "--tags must be --multiplications + 2 or more");
      terms["records"] = std::to_string(options_.count);
    } else if (id == Outsourcing::kClient) {
      wanted_ = read_only_line(*options_.input, layout_.inputs);
      output_.emplace(*options_.output);
    } else {
      terms["feed"] = name_of_key_set(read_feed());
      terms["records"] = std::to_string(feed_.size());
    }
    return terms;
  }

  size_t memory_bytes(size_t id) const override {
    const size_t records = output_ ? kMostFeedRecords : std::max(feed_.size(), options_.count);
    return key_memory_bytes(parameters_, 0) + layout_.memory_bytes(parameters_) +
           (id == Outsourcing::kClient ? records * kKiB
                                       : matching_memory_bytes(parameters_, tags_, records));
  }

  void run(Session& session) override {
    const size_t records = session.announced("records");
    if (records > kMostFeedRecords) fail(Fault::kProtocol, "too many records were announced");
    if (!output_ && feed_.empty()) session.untimed("setup", [&] { make_up(session, records); });
    Outsourcing roles(session);
    roles.deal_keys(parameters_.group(), parameters_.shape(), 0);
    const auto query = roles.submit(layout_, 1, std::vector(roles.is_client() ? 1 : 0, wanted_));

    allow_for(session, records * tags_);
    Matches matches{};
    session.timed("evaluate", [&] {
      if (!roles.is_server()) return;
      const auto program = [&](size_t i) { return subset_program(feed_[i]); };
      matches =
          match_records(roles.key(), query[0], records, program, options_.failure, session.isa());
    });
    std::vector<std::optional<Answer>> answers;
    session.timed("digest", [&] { answers = deliver(session, records, matches.shares); });
    if (roles.is_client()) return conclude(session, answers);

    const auto count = static_cast<double>(records);
    session.report("seconds_per_record", session.cost_of("evaluate").seconds / count);
    session.report("digest_bits_per_record",
                   static_cast<double>(8 * session.cost_of("digest").traffic.bytes_sent) / count);
    session.report("pattern", static_cast<double>(matches.pattern));
    session.report("most_multiplications", static_cast<double>(matches.most_multiplications));
  }

 private:
  // One absent tag is loaded, and one is multiplied last.
  size_t absent_tags() const { return options_.multiplications + 2; }

  Digest read_feed() {
    feed_.clear();
    std::vector<uint8_t> all;
    TextInput text(*options_.feed, table_of(layout_.inputs));
    while (text.next()) {
      if (feed_.size() == kMostFeedRecords) text.refuse("more than {} records", kMostFeedRecords);
      Tags& tags = feed_.emplace_back();
      for (const Integer& bit : parse_inputs(text, layout_.inputs)) tags.push_back(bit != 0);
      all.insert(all.end(), tags.begin(), tags.end());
    }
    if (feed_.empty()) text.refuse("the file is empty, or has only comments");
    return sha256(all);
  }

  void make_up(Session& session, size_t records) {
    Prg everyone = public_stream(session);
    for (size_t i = 0; i < records; ++i) {
      Tags& tags = feed_.emplace_back(tags_, true);
      for (size_t absent = 0; absent < absent_tags();) {
        const size_t tag = random_below(everyone, tags_).get_ui();
        if (tags[tag]) ++absent;
        tags[tag] = false;
      }
    }
    if (session.id() != Outsourcing::kClient) return;
    Prg own = session.prg().fork();
    wanted_.resize(tags_);
    wanted_[random_below(own, tags_).get_ui()] = 1;
  }

  std::vector<std::optional<Answer>> deliver(Session& session, size_t records,
                                             const std::vector<OutputShare>& shares) const {
    if (session.id() != Outsourcing::kClient) {
      send(session.mesh(), {Outsourcing::kClient},
           [&](BinaryWriter& out) { put_digest(out, shares); });
      return {};
    }
    std::array<std::vector<OutputShare>, 2> digests;
    for (const size_t server : {0, 1}) {
      receive(session.mesh(), server,
              [&](BinaryReader& in) { digests[server] = take_digest(in, records); });
    }
    std::vector<std::optional<Answer>> answers(records);
    for (size_t i = 0; i < records; ++i) {
      answers[i] = decode(parameters_.group(), program_, digests[0][i], digests[1][i]);
    }
    return answers;
  }

  void conclude(Session& session, const std::vector<std::optional<Answer>>& answers) {
    for (size_t i = 0; i < answers.size(); ++i) {
      if (output_) {
        output_->write(to_line(program_, answers[i]));
      } else if (const auto answer = submitted(answers[i])) {
        expect_answer(answer->front() == Integer(is_subset(wanted_, feed_[i]) ? 1 : 0),
                      "record {} was matched wrongly, with no flag", i);
      }
    }
    output_ ? output_->commit() : session.mark_verified();
    report_flagged(session, answers);
  }

  FeedOptions options_;
  size_t tags_;
  KeyParameters parameters_;
  Program program_;  // of a record without tags
  InputLayout layout_;
  std::vector<Tags> feed_;
  Integers wanted_;
  std::optional<OutputFile> output_;
};

}  // namespace

Task feed_task() {
  using Combine = Metric::Combine;
  return {
      .name = "hss.rss",
      .summary = "A private RSS feed: which records have all of a client's secret tags",
      .security = security_model(),
      .parties = 2,
      .other_roles = {"client"},
      .metrics = {{"seconds_per_record", "s", Combine::kMax, "On a server, with the tables"},
                  {"digest_bits_per_record", "bit", Combine::kMax, "From a server, with framing"},
                  {"most_multiplications", "count", Combine::kMax, "Non-terminal, for a record"},
                  pattern_metric(),
                  flagged_metric("Records")},
      .make_job = job_of<FeedJob, FeedOptions>};
}

}  // namespace reprise::hss
