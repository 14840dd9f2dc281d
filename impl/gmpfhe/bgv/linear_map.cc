#include "gmpfhe/bgv/linear_map.h"

namespace reprise::gmpfhe::bgv {
namespace {

void accumulate(const Evaluator& evaluator, std::optional<Ciphertext>& sum, Ciphertext term) {
  if (sum) return evaluator.add(*sum, term);
  sum = std::move(term);
}

}  // namespace

void LinearMap::apply(Evaluator& evaluator, std::span<const Ciphertext> inputs, size_t outputs,
                      const std::function<void(Ciphertext)>& on_output) const {
  std::vector<std::set<Automorphism>> babies(inputs.size());
  std::vector<std::map<Automorphism, std::vector<const Term*>>> by_giant(outputs);
  for (const Term& term : terms_) {
    if (term.input >= inputs.size() || term.output >= outputs) continue;
    babies[term.input].insert(term.baby);
    by_giant[term.output][term.giant].push_back(&term);
  }

  std::map<std::pair<size_t, Automorphism>, Ciphertext> images;
  for (size_t input = 0; input < inputs.size(); ++input) {
    const std::vector steps(babies[input].begin(), babies[input].end());
    std::vector<Ciphertext> applied = evaluator.apply_each(inputs[input], steps);
    for (size_t i = 0; i < steps.size(); ++i) {
      images.emplace(std::pair(input, steps[i]), std::move(applied[i]));
    }
  }

  const Cyclotomic& ring = evaluator.chain().ring();
  for (const auto& groups : by_giant) {
    std::optional<Ciphertext> output;
    for (const auto& [giant, terms] : groups) {
      std::optional<Ciphertext> inner;
      for (const Term* term : terms) {
        evaluator.add_product(inner, images.at({term->input, term->baby}), term->constant,
                              ring.power(giant, -1));
      }
      accumulate(evaluator, output,
                 giant == 1 ? std::move(*inner) : evaluator.apply(*inner, giant));
    }
    on_output(std::move(output.value()));
  }
}

std::vector<Ciphertext> LinearMap::apply(Evaluator& evaluator, std::span<const Ciphertext> inputs,
                                         size_t outputs) const {
  std::vector<Ciphertext> results;
  apply(evaluator, inputs, outputs,
        [&](Ciphertext output) { results.push_back(std::move(output)); });
  return results;
}

Ciphertext LinearMap::apply(Evaluator& evaluator, const Ciphertext& input) const {
  return std::move(apply(evaluator, {&input, 1}, 1)[0]);
}

Ciphertext rotate(Evaluator& evaluator, const Slots& slots, const Ciphertext& ciphertext,
                  size_t dimension, int64_t steps) {
  const Dimension& along = slots.dimensions().at(dimension);
  const auto size = static_cast<int64_t>(along.size);
  steps = (steps % size + size) % size;
  const auto moving = [&](int64_t by) { return slots.ring().power(along.generator, by); };
  if (along.wraps || steps == 0) return evaluator.apply(ciphertext, moving(steps));

  LinearMap map;
  for (const bool wraps : {false, true}) {
    std::vector<Slot> mask(slots.size());
    for (size_t i = 0; i < mask.size(); ++i) {
      if ((along.coordinate(i) + steps >= along.size) == wraps) mask[i] = kOne;
    }
    map.add({slots.constant(mask, ciphertext.plain_modulus), moving(wraps ? steps - size : steps)});
  }
  return map.apply(evaluator, ciphertext);
}

// Up a tower of subfields, one for each prime factor of the degree.
Ciphertext trace(Evaluator& evaluator, Ciphertext ciphertext) {
  const Cyclotomic& ring = evaluator.chain().ring();
  const auto degree = static_cast<int64_t>(ring.order_of_two());
  for (int64_t step = 1, factor = 2; step < degree; step *= factor) {
    while (degree / step % factor != 0) ++factor;
    std::vector<Automorphism> conjugations;
    conjugations.reserve(factor);
    for (int64_t k = 0; k < factor; ++k) conjugations.push_back(ring.power(2, k * step));
    std::optional<Ciphertext> sum;
    for (Ciphertext& image : evaluator.apply_each(ciphertext, conjugations)) {
      accumulate(evaluator, sum, std::move(image));
    }
    ciphertext = std::move(*sum);
  }
  return ciphertext;
}

}  // namespace reprise::gmpfhe::bgv
