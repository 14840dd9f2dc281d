#include "hss/scheme/evaluate.h"

namespace reprise::hss {
namespace {

using Op = Instruction::Op;

size_t table_bytes(const KeyParameters& parameters, const EvaluationPlan::InputUse& use,
                   size_t margin, size_t window) {
  return Multiplicand::bytes_for(parameters, use.is_short ? 1 : parameters.rows(),
                                 use.largest_factor, margin, window);
}

size_t window_for(const KeyParameters& parameters, const EvaluationPlan& plan, size_t input,
                  const ShareEvaluator::Settings& settings) {
  if (settings.window != 0) return settings.window;
  const EvaluationPlan::InputUse& use = plan.uses[input];
  size_t window = best_window(settings.runs * std::max<size_t>(use.products, 1));
  while (window > 1 && table_bytes(parameters, use, settings.precision.margin, window) >
                           ShareEvaluator::kTableBudget / plan.uses.size()) {
    --window;
  }
  return window;
}

}  // namespace

size_t best_window(size_t uses) {
  constexpr size_t kWidest = 8;
  const auto cost = [&](size_t window) {
    const auto digits = static_cast<double>(size_t{1} << window);
    return (digits - 1 + static_cast<double>(uses) * (1 - 1 / digits)) /
           static_cast<double>(window);
  };
  size_t window = 1;
  while (window < kWidest && cost(window + 1) < cost(window)) ++window;
  return window;
}

EncryptedInputs encrypt_inputs(Encryptor& encryptor, const std::vector<Input>& inputs,
                               const std::vector<bool>& shorts, const Integers& values) {
  EncryptedInputs ciphertexts;
  for (size_t i = 0; i < values.size(); ++i) {
    ciphertexts.push_back(inputs[i].large ? encryptor.encrypt_large(values[i])
                                          : encryptor.encrypt(values[i].get_si(), shorts[i]));
  }
  return ciphertexts;
}

class ShareEvaluator::Run {
 public:
  Run(ShareEvaluator& evaluator, const EvaluationPlan& plan, Bytes nonce)
      : evaluator_(evaluator),
        key_(*evaluator.key_),
        plan_(plan),
        server_(key_, evaluator.settings_.precision.pattern, nonce, evaluator.isa_),
        one_(key_.one),
        loaded_(plan.uses.size()),
        uses_(plan.uses) {
    if (plan.method != Conversion::kMasked) return;
    pad_ = &key_.pads.at(evaluator.settings_.pad);
    one_ = one_ - 2 * *pad_;
  }

  OutputShare outputs() {
    const Program& program = plan_.program;
    for (size_t i = 0; i < program.instructions.size(); ++i) {
      memory_.push_back(plan_.live[i] ? execute(program.instructions[i], i) : MemoryShare{});
    }
    Integers values;
    for (const Output& output : program.outputs) {
      // A masked value is the plain one up to its sign, which vanishes modulo 2.
      const MemoryShare& y = memory_[output.value];
      values.push_back(output.discloses() ? server_.disclose(table(output.input, false), y)
                                          : Integer(server_.output(y.value, output.modulus)));
    }
    Flags flags = server_.take_flags();
    if (plan_.flagging == Flagging::kSingle && !flags.empty()) flags = {0};
    return {std::move(values), std::move(flags)};
  }

 private:
  // Eval (Section 3.3): sums are local, and a product is of an input and a memory value.
  MemoryShare execute(const Instruction& step, size_t value) {
    switch (step.op) {
      case Op::kConstant: return step.constant * one_;
      case Op::kLoad: return load(step.input);
      case Op::kAdd: return memory_[step.left] + memory_[step.right];
      case Op::kSubtract: return memory_[step.left] - memory_[step.right];
      case Op::kScale: return step.constant * memory_[step.left];
      case Op::kMultiply: break;
    }
    const MemoryShare& y = memory_[step.left];
    const Purpose purpose = plan_.purpose_of(value);
    MemoryShare product;
    if (plan_.randomises(step)) {
      const MemoryShare& x = load(step.input);
      product = server_.multiply_randomised(table(step.input, flip_of(step.input)), x, y, purpose);
    } else {
      product = multiply(step.input, y, plan_.ranges[step.left], purpose);
    }
    --uses_[step.input].products;
    release(step.input);
    return product;
  }

  MemoryShare multiply(size_t input, const MemoryShare& y, Range range, Purpose purpose) {
    const Multiplicand& x = table(input, false);
    return pad_ != nullptr ? server_.multiply_masked(x, y, *pad_, purpose)
                           : server_.multiply(x, y, range, purpose);
  }

  // <x> = Mult([[x]], <1>), unless a secret-key ciphertext brings it.
  const MemoryShare& load(size_t input) {
    std::optional<MemoryShare>& share = loaded_[input];
    if (share) return *share;
    if (plan_.loads_are_free) {
      share = given_share(key_, evaluator_.inputs_->at(input));
    } else if (plan_.uses[input].randomised) {
      // The flipped tables serve here too, so that an input needs only one set.
      const bool flipped = flip_of(input);
      share = server_.multiply(table(input, flipped), one_, {1, 1}, {uses_[input].is_short});
      if (flipped) share = one_ - *share;
    } else {
      share = multiply(input, one_, {1, 1}, {uses_[input].is_short});
      release(input);
    }
    return *share;
  }

  bool flip_of(size_t input) {
    return evaluator_.flips_.try_emplace(input, server_.toss()).first->second;
  }

  const Multiplicand& table(size_t input, bool flipped) {
    const Multiplicand::Use use{plan_.program.inputs[input].range, uses_[input].largest_factor,
                                flipped, uses_[input].is_short};
    auto& tables = evaluator_.tables_;
    const TableName name = {input, flipped};
    if (tables.contains(name) && tables.at(name).use().covers(use)) return tables.at(name);
    tables.erase(name);
    const Settings& settings = evaluator_.settings_;
    const size_t window = window_for(key_.public_key.parameters, plan_, input, settings);
    return tables
        .try_emplace(name, key_.public_key, evaluator_.inputs_->at(input).encryption, use,
                     settings.precision.margin, window, evaluator_.isa_)
        .first->second;
  }

  void release(size_t input) {
    if (evaluator_.settings_.runs > 1 || uses_[input].products > 0) return;
    for (const bool flipped : {false, true}) evaluator_.tables_.erase({input, flipped});
  }

  ShareEvaluator& evaluator_;
  const EvaluationKey& key_;
  const EvaluationPlan& plan_;
  Server server_;
  MemoryShare one_;
  const MemoryShare* pad_ = nullptr;
  std::vector<MemoryShare> memory_;
  std::vector<std::optional<MemoryShare>> loaded_;
  std::vector<EvaluationPlan::InputUse> uses_;  // counting down
};

ShareEvaluator::ShareEvaluator(const EvaluationKey& key, const EncryptedInputs& inputs,
                               Settings settings, Isa isa)
    : key_(&key), inputs_(&inputs), settings_(settings), isa_(isa) {}

size_t ShareEvaluator::memory_bytes(const KeyParameters& parameters, const EvaluationPlan& plan,
                                    Settings settings) {
  size_t bytes = plan.ranges.size() * (parameters.keys() + 1) * (parameters.share_bits() / 8 + 64);
  for (size_t input = 0; input < plan.uses.size(); ++input) {
    // A second set of tables, or the rounding to huge pages.
    bytes += 2 * table_bytes(parameters, plan.uses[input], settings.precision.margin,
                             window_for(parameters, plan, input, settings));
  }
  return bytes;
}

OutputShare ShareEvaluator::run(const EvaluationPlan& plan, Bytes nonce) {
  return Run(*this, plan, nonce).outputs();
}

// output = share_0 + share_1, or share_0 / share_1 for a disclosure.
std::optional<Answer> decode(const Group& group, const Program& program, const OutputShare& first,
                             const OutputShare& second) {
  if (have_common_step(first.flags, second.flags)) return std::nullopt;
  Answer answer;
  for (size_t i = 0; i < program.outputs.size(); ++i) {
    const Output& output = program.outputs[i];
    if (!output.discloses()) {
      answer.emplace_back(residue(first.values[i] + second.values[i], output.modulus));
      continue;
    }
    const Integer element = group.divide({first.values[i]}, {second.values[i]})[0];
    answer.push_back(large_value_of(element));
    if (!answer.back() && element != 1) {
      fail(Fault::kUsage, "the shares of output {} do not belong together", i + 1);
    }
  }
  return answer;
}

Answer answer_in_the_clear(const Program& program, const Integers& inputs) {
  std::vector<int64_t> small;
  small.reserve(inputs.size());
  for (const Integer& input : inputs) small.push_back(input.get_si());
  const std::vector<int64_t> memory = run_in_the_clear(program, small);
  Answer answer;
  for (const Output& output : program.outputs) {
    const int64_t value = memory[output.value];
    if (output.discloses()) {
      answer.push_back(value == 1 ? std::optional(inputs[output.input]) : std::nullopt);
    } else {
      answer.emplace_back(residue(value, output.modulus));
    }
  }
  return answer;
}

}  // namespace reprise::hss
