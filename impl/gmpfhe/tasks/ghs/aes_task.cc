#include "core/hex.h"
#include "gmpfhe/bgv/scheme.h"
#include "gmpfhe/ghs/aes_circuit.h"
#include "gmpfhe/tasks/ghs/party.h"
#include "gmpfhe/tasks/ghs/tasks.h"
#include "task/aes_line.h"
#include "task/line_files.h"

namespace reprise::gmpfhe::ghs {
namespace {

// Unless --levels says otherwise, a bootstrapped chain is the shortest that needs no more.
constexpr size_t kUsualRecryptions = 2;

class AesJob final : public Job {
 public:
  explicit AesJob(const Options& options)
      : options_(options),
        layout_(static_cast<int64_t>(options.count("m"))),
        circuit_(std::in_place, layout_, options.flag("bootstrap")),
        plan_(make_plan({layout_.slots().ring().m(), options.count("levels"),
                         options.flag("bootstrap") ? bgv::Recryption::kPlainModulus : 2},
                        select_isa(),
                        [&](bgv::Evaluator& evaluator) { return rehearse(evaluator); })) {
    ThresholdParty::check(options);
  }

  net::Terms load(size_t id) override {
    net::Terms terms = ThresholdParty::terms(plan_);
    if (id != 0) return terms;
    files_ = LineFiles::open(options_, aes_lines(), [](const TextInput& line) {
      Block key;
      Block block;
      read_aes_line(line, key, block);
    });
    const size_t asked = options_.count("blocks");
    terms["block count"] = std::to_string(files_ ? files_->lines() : asked > 0 ? asked : batch());
    terms["benchmark"] = std::to_string(files_ ? 0 : 1);
    return terms;
  }

  size_t memory_bytes(size_t id) const override {
    return ThresholdParty::memory_bytes(options_, plan_, id,
                                        circuit_->lanes() * AesCircuit::kInputsPerLane);
  }

  void run(Session& session) override {
    const size_t blocks = session.announced("block count");
    // Nobody opens a key that protected files, whatever the others were told.
    const bool is_benchmark = session.announced("benchmark") != 0 && !options_.file("input");
    ThresholdParty party(session, options_, plan_);
    // The constants were encoded for planning, but that is the evaluator's work too.
    session.timed("evaluate", [&] {
      if (party.evaluates()) circuit_.emplace(layout_, options_.flag("bootstrap"));
    });
    for (size_t done = 0; done < blocks; done += batch()) {
      run_batch(session, party, std::min(batch(), blocks - done));
    }
    if (is_benchmark) party.report_noise();
    session.report("recryptions",
                   static_cast<double>(divide_up(blocks, batch()) * schedule_.size()));
    if (session.id() == 0) files_ ? files_->output().commit() : session.mark_verified();
  }

 private:
  size_t batch() const { return circuit_->lanes() * layout_.blocks(); }

  bool rehearse(bgv::Evaluator& evaluator) {
    schedule_ = circuit_->schedule(evaluator);
    for (size_t lanes = 1; lanes < circuit_->lanes(); ++lanes) {  // for a last, smaller batch
      const std::vector inputs(lanes * AesCircuit::kInputsPerLane,
                               bgv::fresh_outline(evaluator.chain()));
      evaluator.smallest(circuit_->evaluate(evaluator, inputs, schedule_));
    }
    return schedule_.size() <= kUsualRecryptions;
  }

  void run_batch(Session& session, ThresholdParty& party, size_t count) {
    const Buffer<Block> keys(count);
    const Buffer<Block> blocks(count);
    if (files_) {
      for (size_t i = 0; i < count; ++i) read_aes_line(files_->next_line(), keys[i], blocks[i]);
    } else {
      system_random(mutable_bytes_of(keys));
      system_random(mutable_bytes_of(blocks));
    }

    const size_t width = layout_.blocks();
    const auto input = [&](size_t index) {
      const size_t first = index / AesCircuit::kInputsPerLane * width;
      const size_t which = index % AesCircuit::kInputsPerLane;
      const Buffer<Block> values(std::min(width, count - first));
      for (size_t i = 0; i < values.size(); ++i) {
        values[i] = (which == 0 ? blocks : keys)[first + i];
        for (size_t round = 1; round < which; ++round) values[i] = next_round_key(values[i], round);
      }
      return layout_.slots().encode(layout_.spread(values));
    };
    const bgv::Plaintext plaintext =
        party.compute(divide_up(count, width) * AesCircuit::kInputsPerLane, input,
                      [&](bgv::Evaluator& evaluator, auto inputs) {
                        return circuit_->evaluate(evaluator, inputs, schedule_);
                      });

    std::vector<Block> results;
    session.timed("decrypt", [&] {
      if (session.id() != 0) return;
      const std::vector<bgv::Slot> slots = layout_.slots().decode(plaintext);
      for (size_t lane = 0; results.size() < count; ++lane) {
        for (const Block& block : layout_.gather(slots, lane)) results.push_back(block);
      }
      results.resize(count);
    });
    session.untimed(files_ ? "output" : "check", [&] {
      for (size_t i = 0; i < results.size(); ++i) deliver(keys[i], blocks[i], results[i]);
    });
  }

  void deliver(const Block& key, Block block, const Block& result) {
    if (files_) return files_->output().write(to_hex(result) + '\n');
    Aes128(key).encrypt({&block, 1});
    if (block != result) fail(Fault::kWrongAnswer, "wrong answer: a block differs from OpenSSL's");
  }

  Options options_;
  AesLayout layout_;
  std::optional<AesCircuit> circuit_;
  AesCircuit::Schedule schedule_;
  KeyPlan plan_;
  std::unique_ptr<LineFiles> files_;
};

}  // namespace

Task aes_task() {
  return ThresholdParty::declare({
      .name = "gmpfhe.ghs-aes",
      .summary =
          "Homomorphic AES-128 on party 0's keys and blocks, under GHS keys from generic MPC",
      .options = {ring_option(53'261), Option::flag("bootstrap", "Recrypt, with a shorter modulus"),
                  Option::input_file("input", "party-0", "Party 0's lines of KEY BLOCK, in hex"),
                  Option::output_file("output", "party-0",
                                      "Gets one ciphertext per line, at party 0"),
                  Option::integer("blocks", 0, 0, 1'000'000'000,
                                  "Blocks in a benchmark; 0 fills the slots once")},
      .metrics = {{"recryptions", "", Metric::Combine::kMax, "Ciphertexts recrypted"}},
      .make_job = job_of<AesJob>,
  });
}

}  // namespace reprise::gmpfhe::ghs
