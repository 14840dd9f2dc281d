// Section 5.1: voters encrypt under a key that the servers made together, and the servers count.
#include <cmath>

#include "hss/rms/formula.h"
#include "hss/scheme/two_party.h"
#include "hss/tasks/answers.h"
#include "hss/tasks/key_options.h"
#include "hss/tasks/outsourcing.h"
#include "hss/tasks/tasks.h"

namespace reprise::hss {
namespace {

constexpr size_t kPads = 100;

Program majority_program(size_t voters) {
  std::string text = "majority(vote1";
  for (size_t i = 2; i <= voters; ++i) text += fmt::format(", vote{}", i);
  return Formula(text + ")", "the majority").compile();
}

struct MajorityOptions : Options {
  size_t inputs = integer("inputs", 5, 1, 101, "Voters");
  double leakage =
      number("leakage", 1e-4, 1e-12, 0.25, "The most that the probability of a leak may be");
  bool pads = flag("pads", "Base 2 with 100 pads, instead of base 16 compressed");
  size_t count = integer("count", 1, 1, 1'000'000, "Votes");
  const Group* group = group_option(*this);
};

class MajorityJob final : public Job {
 public:
  explicit MajorityJob(const MajorityOptions& options)
      : masked_(options.pads),
        count_(options.count),
        parameters_(typical_parameters(*options.group, masked_ ? KeyShape{2} : KeyShape{16, true})),
        plan_(majority_program(options.inputs),
              masked_ ? Conversion::kMasked : Conversion::kRandomised, false),
        layout_(plan_.program, false),
        // With a pad, it takes two failures to leak.
        settings_{plan_.precision_for(parameters_,
                                      masked_ ? std::sqrt(options.leakage) : options.leakage)} {}

  size_t memory_bytes(size_t id) const override {
    return key_memory_bytes(parameters_, kPads) + layout_.memory_bytes(parameters_) +
           ot::Transfers::memory_bytes(2, ot::Method::kIknp) +
           (id == Outsourcing::kClient
                ? 0
                : ShareEvaluator::memory_bytes(parameters_, plan_, settings_));
  }

  void run(Session& session) override {
    Outsourcing roles(session);
    roles.generate_keys_together(parameters_.group(), parameters_.shape(), masked_ ? kPads : 0);
    // Each multiplication's conversions take longer as there are more of them.
    allow_for(session, plan_.multiplications(false) * plan_.multiplications(false));
    for (size_t i = 0; i < count_; ++i) vote(session, roles);
    if (roles.is_server()) {
      session.report("pads_spent", static_cast<double>(settings_.pad));
      session.report("recounts", static_cast<double>(recounts_));
      return session.report("seconds_per_vote",
                            session.cost_of("evaluate").seconds / static_cast<double>(count_));
    }
    session.mark_verified();
    session.report("flagged", static_cast<double>(flagged_));
    session.report("pattern", static_cast<double>(settings_.precision.pattern));
    session.report("multiplications", static_cast<double>(plan_.multiplications(false)));
  }

 private:
  void vote(Session& session, Outsourcing& roles) {
    Prg prg = session.prg().fork();
    std::vector<Integers> votes;
    if (roles.is_client()) votes.push_back(random_inputs(prg, layout_.inputs));
    const std::vector<EncryptedInputs> ballots = roles.submit(layout_, 1, votes);
    for (bool again = true; again;) {
      std::vector<OutputShare> shares;
      session.timed("evaluate", [&] {
        if (!roles.is_server()) return;
        shares.push_back(ShareEvaluator(roles.key(), ballots[0], settings_, session.isa())
                             .run(plan_, bytes_of(nonce_of({evaluations_++}))));
      });
      const auto answers = roles.collect(plan_.program, 1, shares);
      if (roles.is_client()) check(votes[0], answers[0]);
      again = masked_ && tell_servers(session, roles.is_client() && !answers[0]);
    }
  }

  void check(const Integers& votes, const std::optional<Answer>& answer) {
    if (!answer) {
      ++flagged_;
      return;
    }
    const size_t ayes = std::count(votes.begin(), votes.end(), 1);
    expect_answer(submitted(answer)->front() == Integer(2 * ayes > votes.size() ? 1 : 0),
                  "a result without a flag differs from the count");
  }

  // After a failure they count again. Either verdict spends its pad: a server that flagged learns
  // a masked bit from success too. While only the last pad is left they hear nothing.
  bool tell_servers(Session& session, bool failed) {
    if (settings_.pad + 1 == kPads) return false;
    std::array<uint8_t, 1> verdict = {failed};
    session.timed("decode", [&] {
      if (session.id() != Outsourcing::kClient) {
        return session.mesh().receive(Outsourcing::kClient, verdict);
      }
      for (const size_t server : {0, 1}) session.mesh().send(server, verdict);
    });
    ++settings_.pad;
    recounts_ += verdict[0];
    return verdict[0] != 0;
  }

  bool masked_;
  size_t count_;
  KeyParameters parameters_;
  EvaluationPlan plan_;
  InputLayout layout_;
  ShareEvaluator::Settings settings_;
  uint64_t evaluations_ = 0;
  size_t flagged_ = 0;
  size_t recounts_ = 0;
};

}  // namespace

Task majority_task() {
  return {.name = "hss.majority",
          .summary = "A majority vote on two servers, with or without leakage-absorbing pads",
          .security = security_model("One client plays all voters, and has only the public key"),
          .parties = 2,
          .other_roles = {"client"},
          .metrics = {{"seconds_per_vote", "s", Metric::Combine::kMax,
                       "A server's evaluation, with tables and recounts"},
                      {"multiplications", "count", Metric::Combine::kMax,
                       "Non-terminal, loads included"},
                      {"pads_spent", "count", Metric::Combine::kMax, "One for each verdict"},
                      {"recounts", "count", Metric::Combine::kMax, "After a failure, with --pads"},
                      pattern_metric(),
                      flagged_metric("Counts")},
          .make_job = job_of<MajorityJob, MajorityOptions>};
}

}  // namespace reprise::hss
