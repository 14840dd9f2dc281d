#include "leviosa/evaluation.h"

namespace reprise::leviosa {
namespace {

using Value = ArithmeticCircuit::Value;

class Evaluation {
 public:
  Evaluation(Outer& outer, const ArithmeticCircuit& circuit, size_t instances)
      : outer_(outer),
        width_(outer.party().parameters().width),
        instances_(instances),
        wires_(circuit.values * instances, Outer::kOne) {}

  void input(Who owner, const std::vector<Value>& values, ConstVector own) {
    const size_t count = values.size() * instances_;
    const bool owns = includes(owner, outer_.party().id());
    std::vector<Outer::BlockId> blocks;
    for (size_t first = 0; first < count; first += width_) {
      const size_t size = std::min(width_, count - first);
      blocks.push_back(outer_.input(owner, owns ? own.subspan(first, size) : ConstVector()));
    }
    if (count > 0) assign(values, blocks[0]);
  }

  void multiply(const std::vector<ArithmeticCircuit::Product>& gates) {
    std::vector<Value> left;
    std::vector<Value> right;
    std::vector<Value> out;
    for (const ArithmeticCircuit::Product& gate : gates) {
      left.push_back(gate.left);
      right.push_back(gate.right);
      out.push_back(gate.out);
    }
    const std::vector<Outer::BlockId> left_blocks = wire_up(left);
    const std::vector<Outer::BlockId> right_blocks = wire_up(right);
    std::vector<Outer::Product> products;
    products.reserve(left_blocks.size());
    for (size_t i = 0; i < left_blocks.size(); ++i) {
      products.push_back({left_blocks[i], right_blocks[i]});
    }
    assign(out, outer_.multiply(products));
  }

  void add(const ArithmeticCircuit::Sum& gate) {
    for (size_t instance = 0; instance < instances_; ++instance) {
      wire(gate.out, instance) = outer_.combine({wire(gate.left, instance), gate.left_factor},
                                                {wire(gate.right, instance), gate.right_factor});
    }
  }

  std::vector<Outer::BlockId> wire_up(const std::vector<Value>& values) {
    std::vector<Outer::Wire> sources;
    for (size_t instance = 0; instance < instances_; ++instance) {
      for (const Value value : values) sources.push_back(wire(value, instance));
    }
    std::vector<Outer::BlockId> blocks;
    for (size_t first = 0; first < sources.size(); first += width_) {
      blocks.push_back(outer_.wire_up({&sources[first], std::min(width_, sources.size() - first)}));
    }
    return blocks;
  }

 private:
  Outer::Wire& wire(Value value, size_t instance) { return wires_[value * instances_ + instance]; }

  // The values fill the blocks from `first` on.
  void assign(const std::vector<Value>& values, Outer::BlockId first) {
    Outer::Wire next = outer_.slot(first, 0);
    for (size_t instance = 0; instance < instances_; ++instance) {
      for (const Value value : values) wire(value, instance) = next++;
    }
  }

  Outer& outer_;
  size_t width_;
  size_t instances_;
  std::vector<Outer::Wire> wires_;
};

}  // namespace

Outer::Capacity capacity_for(const ArithmeticCircuit& circuit, size_t instances, size_t width) {
  const auto blocks_of = [&](const auto& list) {
    return divide_up(list.size() * instances, width);
  };
  Outer::Capacity capacity{0, 0, 0};
  for (const size_t party : {0, 1}) {
    capacity.blocks += blocks_of(circuit.inputs[party]) + blocks_of(circuit.outputs[party]);
  }
  for (const ArithmeticCircuit::Layer& layer : circuit.layers) {
    capacity.products += blocks_of(layer.products);
    capacity.combinations += layer.sums.size() * instances;
  }
  capacity.blocks += 3 * capacity.products;
  return capacity;
}

Buffer<Element> evaluate(Outer& outer, const ArithmeticCircuit& circuit, size_t instances,
                         ConstVector inputs) {
  constexpr std::array kParties{Who::kParty0, Who::kParty1};
  Evaluation evaluation(outer, circuit, instances);
  for (const size_t id : {0, 1}) evaluation.input(kParties[id], circuit.inputs[id], inputs);
  for (const ArithmeticCircuit::Layer& layer : circuit.layers) {
    if (!layer.products.empty()) evaluation.multiply(layer.products);
    for (const ArithmeticCircuit::Sum& gate : layer.sums) evaluation.add(gate);
  }
  std::array<std::vector<Outer::Output>, 2> outputs;
  for (const size_t id : {0, 1}) {
    for (const Outer::BlockId block : evaluation.wire_up(circuit.outputs[id])) {
      outputs[id].push_back({block});
    }
  }
  outer.test();

  const size_t own = outer.party().id();
  const Buffer<Element> padded(outputs[own].size() * outer.party().parameters().width);
  for (const size_t id : {0, 1}) outer.output(kParties[id], outputs[id], padded);
  outer.keep_first(0);
  Buffer<Element> values(circuit.outputs[own].size() * instances);
  std::copy_n(padded.begin(), values.size(), values.begin());
  return values;
}

}  // namespace reprise::leviosa
