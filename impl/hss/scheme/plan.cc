#include "hss/scheme/plan.h"

#include <cmath>

#include "hss/kernels/scan.h"
#include "hss/rms/bounds.h"

namespace reprise::hss {
namespace {

using Op = Instruction::Op;

// A failed cut is not masked by the pad, so it must all but never happen.
constexpr size_t kMaskedMargin = 64;

void trace_uses(EvaluationPlan& plan) {
  const Program& program = plan.program;
  for (const Output& output : program.outputs) {
    plan.live[output.value] = true;
    if (output.modulus != plan.common_modulus) plan.common_modulus = 0;
    if (!output.discloses()) continue;
    plan.multiplied[output.value] = true;
    ++plan.uses[output.input].products;
  }
  for (size_t i = program.instructions.size(); i-- > 0;) {
    const Instruction& step = program.instructions[i];
    if (!plan.live[i] || step.op == Op::kConstant) continue;
    if (step.op == Op::kLoad || step.op == Op::kMultiply) {
      EvaluationPlan::InputUse& use = plan.uses[step.input];
      const bool needs_share = step.op == Op::kLoad || plan.randomises(step);
      use.loaded |= needs_share;
      if (plan.multiplied[i] && (step.op == Op::kMultiply || !plan.loads_are_free)) {
        use.is_short = false;
      }
      if (step.op == Op::kLoad) continue;
      ++use.products;
      use.randomised |= needs_share;
      use.largest_factor = std::max(use.largest_factor, plan.ranges[step.left].magnitude());
    }
    const auto feeds = [&](size_t value) {
      plan.live[value] = true;
      if (plan.multiplied[i] || step.op == Op::kMultiply) plan.multiplied[value] = true;
    };
    feeds(step.left);
    if (step.op == Op::kAdd || step.op == Op::kSubtract) feeds(step.right);
  }
}

void check_maskable(const EvaluationPlan& plan) {
  const Program& program = plan.program;
  bool only_bits = plan.common_modulus == 2;
  for (const Input& input : program.inputs) only_bits &= input.range.within_bit();
  for (const Instruction& step : program.instructions) {
    if (step.op == Op::kMultiply) only_bits &= plan.ranges[step.left].within_bit();
  }
  if (!only_bits) {
    fail(Fault::kUsage, "a pad cannot mask {}: inputs and factors must be bits, and outputs mod 2",
         program.source);
  }
}

}  // namespace

EvaluationPlan::EvaluationPlan(Program source, Conversion chosen, bool shares_given, Flagging flags)
    : program(std::move(source)),
      method(chosen),
      flagging(flags),
      loads_are_free(shares_given && chosen != Conversion::kMasked),
      ranges(derive_bounds(program)),
      live(ranges.size()),
      multiplied(ranges.size()),
      uses(program.inputs.size()),
      common_modulus(program.outputs.at(0).modulus) {
  trace_uses(*this);
  if (method == Conversion::kMasked) check_maskable(*this);
}

bool EvaluationPlan::randomises(const Instruction& product) const {
  return method == Conversion::kRandomised && program.inputs[product.input].range == kBit &&
         ranges[product.left].within_bit();
}

Purpose EvaluationPlan::purpose_of(size_t value) const {
  return multiplied[value] ? Purpose{} : Purpose{true, common_modulus};
}

size_t EvaluationPlan::multiplications(bool terminal) const {
  size_t count = 0;
  for (size_t i = 0; i < live.size(); ++i) {
    if (live[i] && program.instructions[i].op == Op::kMultiply && multiplied[i] != terminal)
      ++count;
  }
  for (const InputUse& use : uses) {
    if (use.loaded && !loads_are_free && use.is_short == terminal) ++count;
  }
  return count;
}

// A conversion fails with probability at most its payload's width over 2^(d+1). The paper averages
// over the key's digits and the flip of x; but a key lasts and tables are kept, so neither is here.
//
// Each server flags it with that same probability, even if the payload is zero. Single flags also
// fail if the two flag different steps, which adds the square of the sum. Corollary 4.8 has that
// term, but takes each width as 1.
double EvaluationPlan::failure_bound(const KeyParameters& parameters, Precision precision) const {
  double widths = 0;
  double failing_widths = 0;
  double cuts = 0;
  const auto charge = [&](Range product, bool terminal, double share_nonzero) {
    if (method == Conversion::kMasked) product = kBit;
    const Range by_digit = product * Range{0, parameters.shape().base - 1};
    const size_t digits = terminal ? 0 : parameters.digits();
    const double width = static_cast<double>(product.width()) +
                         static_cast<double>(digits) * static_cast<double>(by_digit.width());
    widths += width;
    failing_widths += share_nonzero * width;
    cuts += static_cast<double>((terminal ? 2 : 1 + parameters.keys()) +
                                (method == Conversion::kMasked ? 1 : 0));
  };
  for (size_t i = 0; i < live.size(); ++i) {
    const Instruction& step = program.instructions[i];
    if (!live[i] || step.op != Op::kMultiply) continue;
    if (randomises(step)) {
      charge(kBit, !multiplied[i], 0.5);
    } else {
      charge(program.inputs[step.input].range * ranges[step.left], !multiplied[i], 1);
    }
  }
  for (size_t i = 0; i < uses.size(); ++i) {
    if (uses[i].loaded && !loads_are_free) charge(program.inputs[i].range, uses[i].is_short, 1);
  }
  for (const Output& output : program.outputs) cuts += output.discloses() ? 2 : 0;
  const auto probability = [&](double width) {
    return std::ldexp(width, -1 - static_cast<int>(precision.pattern)) +
           std::ldexp(cuts, 1 - static_cast<int>(precision.margin));
  };
  return probability(failing_widths) +
         (flagging == Flagging::kSingle ? std::pow(probability(widths), 2) : 0);
}

Precision EvaluationPlan::precision_for(const KeyParameters& parameters, double failure) const {
  double bound = 1;
  for (size_t pattern = 2; pattern <= kLongestPattern; ++pattern) {
    Precision precision = Precision::of_pattern(pattern);
    if (method == Conversion::kMasked) precision.margin = kMaskedMargin;
    bound = failure_bound(parameters, precision);
    if (bound <= failure) return precision;
  }
  fail(Fault::kUsage,
       "{} cannot keep failures within {}: the longest pattern gives {:.2g}. Allow more, or use a "
       "smaller base or smaller ranges",
       program.source, failure, bound);
}

std::vector<bool> short_inputs(const Program& program) {
  std::vector<bool> shorts;
  for (const EvaluationPlan::InputUse& use :
       EvaluationPlan(program, Conversion::kPlain, false).uses) {
    shorts.push_back(use.is_short);
  }
  return shorts;
}

}  // namespace reprise::hss
