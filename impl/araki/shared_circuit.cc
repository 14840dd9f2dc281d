#include "araki/shared_circuit.h"

#include "araki/kernels/gates.h"

namespace reprise::araki {

SharedCircuit::SharedCircuit(BooleanServer& server, const circuit::Schedule& schedule,
                             size_t most_instances)
    : server_(server),
      schedule_(schedule),
      slots_(memory_bytes(schedule, most_instances) / sizeof(Slice)) {
  for (const circuit::Layer& layer : schedule.layers) and_gates_ += layer.ands.size();
}

size_t SharedCircuit::memory_bytes(const circuit::Schedule& schedule, size_t most_instances) {
  return divide_up(most_instances, kChunk) * kComponents.size() * schedule.slots * sizeof(Slice);
}

Share<std::span<Slice>> SharedCircuit::slots(size_t chunk) const {
  const size_t count = schedule_.slots;
  return {slots_.subspan(2 * chunk * count, count), slots_.subspan((2 * chunk + 1) * count, count)};
}

void SharedCircuit::evaluate(size_t instances) {
  server_.begin(instances, and_gates_, schedule_.and_depth());
  for (size_t layer = 0; layer < schedule_.and_depth(); ++layer) {
    const std::vector<circuit::Step>& ands = schedule_.layers[layer].ands;
    server_.and_layer(ands.size(), [&](size_t chunk, Slice* r) {
      run_local_gates(layer, chunk);
      kernels::add_products(server_.isa(), ands, slots(chunk), r);
    });
  }
  for (size_t chunk = 0; chunk < server_.chunks(); ++chunk) {
    run_local_gates(schedule_.and_depth(), chunk);
  }
}

// The last layer's ANDs become (r_i ^ r_(i-1), r_i). Then XOR is (x ^ y, a ^ b), and NOT is (x,
// ~a).
void SharedCircuit::run_local_gates(size_t layer, size_t chunk) {
  if (layer > 0) {
    kernels::store_products(server_.isa(), schedule_.layers[layer - 1].ands,
                            server_.products(chunk), slots(chunk));
  }
  kernels::run_linear(server_.isa(), schedule_.layers[layer].linear, slots(chunk));
}

}  // namespace reprise::araki
