#include "leviosa/evaluation.h"
#include "leviosa/tasks/party_input.h"
#include "leviosa/tasks/party_output.h"
#include "leviosa/tasks/tasks.h"
#include "leviosa/tasks/timed_servers.h"

namespace reprise::leviosa {
namespace {

constexpr size_t kSegmentValues = size_t{1} << 20;
constexpr size_t kMostInstances = PartyInput::kMostInstances;

// The oracle: one instance, in the clear.
void evaluate_plainly(const ArithmeticCircuit& circuit, uint64_t p, Vector values) {
  values[0] = 1;
  for (const ArithmeticCircuit::Layer& layer : circuit.layers) {
    for (const ArithmeticCircuit::Product& gate : layer.products) {
      values[gate.out] = plain_affine(values[gate.left], values[gate.right], 0, p);
    }
    for (const ArithmeticCircuit::Sum& gate : layer.sums) {
      values[gate.out] = plain_affine(gate.left_factor, values[gate.left],
                                      plain_affine(gate.right_factor, values[gate.right], 0, p), p);
    }
  }
}

// The first layer multiplies the parties' inputs, and each later one neighbours of the one before.
ArithmeticCircuit layered_circuit(size_t gates, size_t depth) {
  ArithmeticCircuit circuit;
  for (auto& inputs : circuit.inputs) {
    while (inputs.size() < gates) inputs.push_back(circuit.values++);
  }
  auto [left, right] = circuit.inputs;
  while (circuit.layers.size() <= depth) {
    auto& products = circuit.layers.emplace_back().products;
    for (size_t i = 0; i < gates; ++i) products.push_back({circuit.values++, left[i], right[i]});
    for (size_t i = 0; i < gates; ++i) left[i] = right[(i + 1) % gates] = products[i].out;
  }
  circuit.outputs[0] = left;
  return circuit;
}

struct CircuitOptions : Options {
  FileOption circuit = input_file("circuit", "public", "The circuit, as text");
  std::optional<size_t> gates =
      optional_integer("gates", 1, 1 << 16,
                       "In place of --circuit: a made-up one, with so many products in a layer");
  size_t depth = integer("depth", 1, 1, 64, "The layers of that one");
  InputOptions inputs = {
      input_file("input-0", "party-0", "Party 0's inputs, an instance per line, in decimal"),
      input_file("input-1", "party-1", "Party 1's inputs, likewise")};
  size_t instances = integer("instances", 1, 1, kMostInstances, "Instances in a benchmark");
  RunRequest run{*this, field_option(*this, {"25", "64"}), backend_option(*this)};
  OutputOptions output{*this, "its outputs, an instance per line"};
};

ArithmeticCircuit circuit_of(const CircuitOptions& options, const Field& field) {
  if (options.circuit.has_value() == options.gates.has_value()) {
    fail(Fault::kUsage, "either --circuit or --gates is required, and not both");
  }
  if (options.gates) return layered_circuit(*options.gates, options.depth);
  if (options.depth != 1) fail(Fault::kUsage, "--depth goes with --gates");
  return read_circuit(*options.circuit, field);
}

class CircuitJob final : public Job {
 public:
  explicit CircuitJob(const CircuitOptions& options)
      : options_(options),
        field_(options.run.field()),
        circuit_(circuit_of(options, field_)),
        has_files_(options.inputs[0] || options.inputs[1] || options.output.folder),
        segment_(std::max<size_t>(kSegmentValues / size(), 1)) {
    plan_for(1);  // refuses what cannot reach the security
  }

  net::Terms load(size_t id) override {
    net::Terms terms = mode_terms(has_files_);
    terms["circuit"] = circuit_.fingerprint();
    if (has_files_) {
      open_inputs(id);
      output_.emplace(options_.output, id, !circuit_.outputs[id].empty());
    } else {
      instances_ = options_.instances;
    }
    if (instances_) terms["instances"] = std::to_string(*instances_);
    return terms;
  }

  // A party without inputs learns the number of instances only from its peer.
  size_t memory_bytes(size_t /*id*/) const override {
    constexpr size_t kBytesPerValue = 160;  // reading it, and its wires and inputs in a segment
    const RunSizes plan = plan_for(instances_.value_or(kMostInstances));
    const size_t segment = std::min(segment_, instances_.value_or(kMostInstances));
    const Outer::Capacity capacity = capacity_for(circuit_, segment, plan.parameters.width);
    return RandomOles::memory_bytes(plan.parameters, plan.oles_at_once(capacity.products)) +
           Outer::memory_bytes(field_, plan.parameters, capacity) +
           kBytesPerValue * size() * segment;
  }

  void run(Session& session) override {
    const size_t id = session.id();
    const size_t instances = session.announced("instances");
    if (instances == 0 || instances > kMostInstances) {
      fail(Fault::kProtocol, "the peer announced {} instances", instances);
    }
    const RunSizes plan = plan_for(instances);
    const size_t width = plan.parameters.width;
    const auto timed = TimedServers::start(session, plan, Who::kBoth);
    Outer outer(timed->servers(), capacity_for(circuit_, std::min(segment_, instances), width));

    for (size_t done = 0; done < instances; done += segment_) {
      const size_t count = std::min(segment_, instances - done);
      const Buffer<Element> inputs(circuit_.inputs[id].size() * count);
      session.untimed("input", [&] {
        input_ ? input_->read(inputs) : Coins(field_, session.prg().seed()).draw(inputs);
      });
      Buffer<Element> outputs;
      timed->online(capacity_for(circuit_, count, width).products,
                    [&] { outputs = evaluate(outer, circuit_, count, inputs); });
      session.untimed(has_files_ ? "output" : "check", [&] {
        has_files_ ? output_->write_lines(outputs, circuit_.outputs[id].size())
                   : check(session, count, inputs, outputs);
      });
    }
    has_files_ ? output_->commit(session) : session.mark_verified();

    timed->report();
    const double products =
        static_cast<double>(circuit_.products()) * static_cast<double>(instances);
    session.report("multiplications_per_second", products / session.timed_cost().seconds);
    session.report(
        "bytes_per_multiplication",
        static_cast<double>(session.timed_cost().traffic.bytes_sent) / std::max(products, 1.0));
    session.report("oles_per_multiplication",
                   2 * static_cast<double>(plan.oles_per_server * plan.parameters.length) /
                       std::max(products, 1.0));
  }

 private:
  size_t size() const {
    return circuit_.values + circuit_.outputs[0].size() + circuit_.outputs[1].size();
  }

  RunSizes plan_for(size_t instances) const {
    return {options_.run, [&](size_t width) {
              return instances / segment_ * capacity_for(circuit_, segment_, width).products +
                     capacity_for(circuit_, instances % segment_, width).products;
            }};
  }

  void open_inputs(size_t id) {
    if (!circuit_.inputs[id].empty()) {
      instances_ =
          input_.emplace(options_.inputs, id, field_, circuit_.inputs[id].size()).instances();
    } else if (options_.inputs[id]) {
      fail(Fault::kUsage, "party {0} has no inputs here, so leave out --input-{0}", id);
    }
  }

  void check(Session& session, size_t count, ConstVector own, Vector outputs) const {
    submit_answer(outputs);
    const size_t id = session.id();
    std::vector<Element> peer(circuit_.inputs[1 - id].size() * count);
    open_to_peer(session, bytes_of(own), mutable_bytes_of(peer));
    std::vector<Element> values(circuit_.values);
    auto next_own = own.begin();
    auto next_peer = peer.begin();
    auto next_output = outputs.begin();
    for (size_t instance = 0; instance < count; ++instance) {
      for (const ArithmeticCircuit::Value input : circuit_.inputs[id]) values[input] = *next_own++;
      for (const ArithmeticCircuit::Value input : circuit_.inputs[1 - id])
        values[input] = *next_peer++;
      evaluate_plainly(circuit_, field_.prime(), values);
      for (const ArithmeticCircuit::Value output : circuit_.outputs[id]) {
        expect_answer(values[output] == *next_output++, "an output differs from plain evaluation");
      }
    }
  }

  CircuitOptions options_;
  Field field_;
  ArithmeticCircuit circuit_;
  bool has_files_;
  size_t segment_;  // in instances
  std::optional<size_t> instances_;
  std::optional<PartyInput> input_;
  std::optional<PartyOutput> output_;
};

}  // namespace

Task circuit_task() {
  using enum Metric::Combine;
  return with_two_parties({
      .name = "leviosa.circuit",
      .summary = "Any arithmetic circuit, on two parties' private inputs",
      .metrics = {{"multiplications_per_second", "1/s", kMin, "Offline and online"},
                  {"bytes_per_multiplication", "B", kSum, "Both directions, offline and online"},
                  {"oles_per_multiplication", "", kMax, "Passive OLEs used for each"}},
      .make_job = job_of<CircuitJob, CircuitOptions>,
  });
}

}  // namespace reprise::leviosa
