#include "araki/kernels/gates.h"

#include "simd/vector.h"

namespace reprise::araki::kernels {
namespace {

using circuit::Op;
using circuit::Step;

// Calls body<V>(step, index, offset) for every vector of every step.
template <class Body>
void for_each_step(Isa isa, std::span<const Step> steps, Body body) {
  simd::dispatch(isa, [steps, body]<class V>() {
    const Body local = body;  // stores of slices cannot alias a local's captures
    size_t index = 0;
    for (const Step step : steps) {
      for (size_t offset = 0; offset < sizeof(Slice); offset += V::kBytes) {
        local.template operator()<V>(step, index, offset);
      }
      ++index;
    }
  });
}

}  // namespace

void run_linear(Isa isa, std::span<const Step> steps, const Slots& slots) {
  for_each_step(isa, steps, [x = slots.x, a = slots.a]<class V>(Step step, size_t, size_t at) {
    Share<V> result{x[step.left].load<V>(at), a[step.left].load<V>(at)};
    if (step.op == Op::kXor) {
      result = {result.x ^ x[step.right].load<V>(at), result.a ^ a[step.right].load<V>(at)};
    } else if (step.op == Op::kNot) {
      result.a = ~result.a;
    } else {
      result = Share<V>{V{}, V{}};
    }
    x[step.out].store(at, result.x);
    a[step.out].store(at, result.a);
  });
}

void add_products(Isa isa, std::span<const Step> ands, const Slots& slots, Slice* r) {
  for_each_step(isa, ands, [x = slots.x, a = slots.a, r]<class V>(Step step, size_t i, size_t at) {
    r[i].store(at, r[i].load<V>(at) ^ (x[step.left].load<V>(at) & x[step.right].load<V>(at)) ^
                       (a[step.left].load<V>(at) & a[step.right].load<V>(at)));
  });
}

void store_products(Isa isa, std::span<const Step> ands, AndResults products, const Slots& slots) {
  for_each_step(isa, ands, [slots, products]<class V>(Step step, size_t i, size_t at) {
    const V own = products.own[i].load<V>(at);
    slots.x[step.out].store(at, own ^ products.previous[i].load<V>(at));
    slots.a[step.out].store(at, own);
  });
}

}  // namespace reprise::araki::kernels
